"""intents.json, nlp.js, Watson and Dialogflow CX, and the formats that are refused by name."""

import shutil

import pytest

from framevec.data import DataError, Dictionary
from framevec.formats import read

GREET = {"tag": "greet", "patterns": ["hi", "hello"], "responses": ["Hi!"]}
NLPJS = {
    "locale": "en-US",
    "data": [
        {
            "intent": "on",
            "utterances": ["start @device", "mail a@b.c", "wait %number%"],
            "tests": ["lamp on"],
        }
    ],
    "entities": {"device": {"options": {"V1": ["lamp"]}}, "code": "/ab\\d+/gi"},
}
WATSON = {
    "language": "en",
    "intents": [
        {"intent": "empty", "examples": []},
        {
            "intent": "order",
            "examples": [
                {"text": "a big one", "mentions": [{"entity": "size", "location": [2, 5]}]},
                {"text": "one @size:(very big) please"},
                {"text": "ask @someone"},
            ],
        },
    ],
    "entities": [
        {"entity": "size", "values": [{"value": "large", "synonyms": ["big"]}]},
        {"entity": "zip", "values": [{"type": "patterns", "value": "US", "patterns": [r"\d{5}"]}]},
        {"entity": "sys-currency", "values": []},
    ],
    "counterexamples": [{"text": "nice weather"}],
}
CX = {
    "agent.json": '{"key": "secret", broken',
    "webhooks/shop.json": "broken",
    "intents/go%2c now/go%2c now.json": {
        "displayName": "go, now",
        "parameters": [
            {"id": "to", "entityType": "@City"},
            {"id": "on", "entityType": "@sys.date"},
        ],
    },
    "intents/go%2c now/trainingPhrases/en.json": {
        "trainingPhrases": [{"parts": [{"text": "to "}, {"text": "Rome", "parameterId": "to"}]}]
    },
    "intents/no/no.json": {"displayName": "Default Negative Intent", "isFallback": True},
    "intents/no/trainingPhrases/en.json": {"trainingPhrases": [{"parts": [{"text": "nice day"}]}]},
    "entityTypes/City/City.json": {"displayName": "City", "kind": "KIND_MAP"},
    "entityTypes/City/entities/en.json": {"entities": [{"value": "Rome", "synonyms": ["Roma"]}]},
    "entityTypes/Zip/Zip.json": {"displayName": "Zip", "kind": "KIND_REGEXP"},
    "entityTypes/Zip/entities/en.json": {"entities": [{"value": r"\d{5}"}]},
    "flows/Start/pages/Ask.json": {
        "form": {"parameters": [{"displayName": "code", "entityType": "@Zip"}]}
    },
}


@pytest.mark.parametrize(
    "content",
    [
        {"intents": [GREET]},
        {"version": 2, "ourIntents": [GREET]},
        [GREET],
        {"intents": [{"Intent": "greet", "category": "small talk", "text": ["hi", "hello"]}]},
        {"intents": [{"name": "greet", "examples": ["hi", "hello"]}]},
        {"intents": [GREET | {"tag": ["greet"]}]},
        {"intents": {"greet": {"patterns": ["hi", "hello"]}}},
        {"intents": {"greet": {"utterances": ["hi", "hello"]}}},
        {"greet": ["hi", "hello"]},
    ],
)
def test_the_layouts_of_intents_json(files, shown, content):
    data = files.read("intents.json", content)
    assert (data.format, data.notices) == ("intents-json", [])
    assert shown(data) == ["greet: hi", "greet: hello"]


def test_intents_json_names_what_it_leaves_out(files, shown):
    intents = [{"tag": "noanswer", "patterns": []}, {"patterns": ["a"]}, {"tag": "b"}, GREET]
    data = files.read("bot.json", {"intents": [*intents, {"tag": "c", "patterns": "see you"}]})
    assert shown(data) == ["greet: hi", "greet: hello", "c: see you"]
    assert [notice.reason for notice in data.notices] == [
        "the intent has no 'tag'",
        "the intent 'b' has no 'patterns'",
    ]


def test_lists_by_name_are_not_intents_unless_something_says_so(files):
    for content in ({"city": ["Rome"]}, {"tasks": [{"name": "build", "command": ["make"]}]}):
        assert "is not known" in files.error("values.json", content)


@pytest.mark.parametrize("content", [NLPJS, {"domains": [NLPJS]}])
def test_nlpjs(files, shown, content):
    data = files.read("corpus.json", content)
    assert (data.format, data[0].language, data[3].split) == ("nlpjs", "en-US", "test")
    assert shown(data.for_training())[:2] == [
        'on: start [lamp]{"entity": "device", "value": "V1"}',
        "on: mail a@b.c",
    ]
    assert data.dictionary == Dictionary(
        {"device": ["lamp"]},
        {"code": [r"(?i)ab\d+"]},
        {"device": {"lamp": "V1"}},
        {"number": "number"},
    )


@pytest.mark.parametrize("content", [WATSON, {"workspace": WATSON}])
def test_watson_skill(files, shown, content):
    data = files.read("skill.json", content)
    assert data.format == "watson"
    assert shown(data.for_training()) == [
        "order: a [big](size) one",
        "order: one [very big](size) please",
        "order: ask @someone",
        "out_of_scope: nice weather",
    ]
    assert data.dictionary == Dictionary(
        {"size": ["large", "big"]},
        {"zip": [r"\d{5}"]},
        {"size": {"big": "large"}},
        {"sys-currency": "money"},
    )


def test_watson_csv_files(files, shown):
    data = files.read_folder(
        {
            "1_intents.csv": 'hi,greet\n"well, hello",greet\n\nsee you,#bye\n',
            "1_entities.csv": "size,large,big,\nzip,US,/\\d{5}/,\n",
        }
    )
    assert (data.format, shown(data)) == (
        "watson",
        ["greet: hi", "greet: well, hello", "bye: see you"],
    )
    assert data.dictionary == Dictionary(
        {"size": ["large", "big"]}, {"zip": [r"\d{5}"]}, {"size": {"big": "large"}}
    )


@pytest.mark.parametrize(
    "content",
    [
        "Frage,Absicht\nguten Tag,gruss\nhallo du,gruss\n",
        "What the user says,Meaning\ngood day,greet\nhi you,greet\n",
        "greet,hello\ngreet,hi\nbye,hello\n",
    ],
)
def test_a_table_with_an_unknown_header_or_order_is_not_taken_for_watsons(files, content):
    assert "--text-column" in files.error("a.csv", content)


@pytest.mark.parametrize("zipped", [False, True])
def test_dialogflow_cx(files, shown, zipped):
    for name, content in CX.items():
        files.put(f"agent/{name}", content)
    path = files.folder / "agent"
    data = read(shutil.make_archive(path, "zip", path) if zipped else path)
    assert data.format == "dialogflow-cx"
    assert shown(data) == ["go, now: to [Rome](to)", "out_of_scope: nice day"]
    assert data.dictionary == Dictionary(
        {"to": ["Rome", "Roma"]}, {"code": [r"\d{5}"]}, {"to": {"Roma": "Rome"}}, {"on": "date"}
    )


def test_dialogflow_cx_phrases_alone_are_named_by_their_folder(files, shown):
    name = "intents/go%2c now/trainingPhrases/en.json"
    assert shown(files.read(name, CX[name])) == ["go, now: to [Rome](to)"]


@pytest.mark.parametrize(
    ("name", "content", "called"),
    [
        ("u.json", {"utterances": [{"text": "hi", "entities": [], "traits": []}]}, "Wit.ai"),
        ("expressions.json", {"data": [{"text": "hi", "entities": []}]}, "Wit.ai"),
        ("bot.json", {"metadata": {"importType": "LEX"}, "resource": {}}, "Amazon Lex V1"),
        ("go.json", {"name": "go", "sampleUtterances": ["to {city}"]}, "Amazon Lex V1"),
        ("app.lu", "# greet\n- hi\n", "LUIS .lu"),
        ("train.spacy", b"x\x9c\x00\xff", "spaCy"),
        ("train.json", [["to Rome", {"entities": [[3, 7, "city"]]}]], "spaCy"),
        (
            "on.yaml",
            "intents:\n  On:\n    data:\n      - sentences:\n        - hi\n",
            "Home Assistant",
        ),
    ],
)
def test_other_formats_are_refused_by_name(files, name, content, called):
    assert f"{name}: this looks like {called} data" in files.error(name, content)
    with pytest.raises(DataError, match=called):
        read(files.folder)
    assert len(files.read_folder({"intents.json": {"intents": [GREET]}})) == 2
