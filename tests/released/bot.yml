version: "3.1"
nlu:
- intent: book_flight
  examples: |
    - fly from [Oslo]{"entity": "city", "role": "from"} to [Lima]{"entity": "city", "role": "to"}
    - fly from [Rome]{"entity": "city", "role": "from"} to [Oslo]{"entity": "city", "role": "to"}
    - fly to [Rome]{"entity": "city", "role": "to"} from [Lima]{"entity": "city", "role": "from"}
    - book a flight from [Lima]{"entity": "city", "role": "from"} to [New York]{"entity": "city", "role": "to"}
    - book a flight from [New York]{"entity": "city", "role": "from"} to [Rome]{"entity": "city", "role": "to"}
    - book a flight to [Oslo]{"entity": "city", "role": "to"}
    - i need a flight to [NYC]{"entity": "city", "role": "to", "value": "New York"}
    - i need a flight to [Lima]{"entity": "city", "role": "to"}
    - i need a flight from [Rome]{"entity": "city", "role": "from"}
    - i want to fly to [Rome]{"entity": "city", "role": "to"}
- intent: weather
  examples: |
    - is it raining in [Rome](city)
    - is it raining in [Oslo](city)
    - is it sunny in [Lima](city)
    - is it sunny in [New York](city)
    - what is the weather in [Lima](city)
    - what is the weather in [Oslo](city)
    - what is the weather in [NYC](city)
    - what is the weather like
- intent: greet
  examples: |
    - hello
    - hello there
    - hi there
    - hi
    - good morning
    - good evening
- synonym: New York
  examples: |
    - NYC
    - the big apple
- lookup: city
  examples: |
    - Quito
    - Accra
    - Hanoi
