"""A small assistant's tools as pydantic writes them, and model-written logs of calls to them."""

import json
from datetime import date, datetime, timedelta
from random import Random
from typing import Literal

import pytest
from pydantic import BaseModel, Field

import framevec


class Weather(BaseModel):
    """Get the weather forecast for a city."""

    city: str
    day: date | None = None
    unit: Literal["celsius", "fahrenheit"] = "celsius"


class Timer(BaseModel):
    """Start a countdown timer."""

    seconds: int = Field(gt=0, le=86_400)


class Pizza(BaseModel):
    """Order a pizza."""

    toppings: list[Literal["ham", "olives", "onions", "mushrooms"]]
    vegan: bool | None = None


class Email(BaseModel):
    """Send an e-mail."""

    to: str
    body: str


class Translate(BaseModel):
    """Translate a phrase into another language."""

    phrase: str


MODELS = {
    "get_weather": Weather,
    "set_timer": Timer,
    "order_pizza": Pizza,
    "send_email": Email,
    "translate": Translate,
}
NOW = datetime(2027, 1, 4, 9)
CITIES = {name: name for name in ("Paris", "Rome", "Oslo", "Berlin", "Madrid", "Lima", "Cairo")}
CITIES |= {"KL": "Kuala Lumpur", "NYC": "New York"}
LENGTHS = {"5 minutes": 300, "ten minutes": 600, "30 seconds": 30, "an hour": 3600, "2 hours": 7200}
CHAT = [
    *("tell me a joke", "who wrote Hamlet", "how do magnets work", "write a poem about cats"),
    *("what is the meaning of life", "explain black holes", "recommend a good book"),
    *("why is the sky blue", "sing me a song", "who won the world cup", "how tall is Everest"),
]


def weather(random):
    said, city = random.choice([*CITIES.items()])
    when, days = random.choice([("", None), ("", None), (" tomorrow", 1), (" on Friday", 4)])
    unit = random.choice(["celsius"] * 4 + ["fahrenheit"])
    opening = random.choice(
        ["what's the weather in", "forecast for", "will it rain in", "weather in"]
    )
    text = f"{opening} {said}{when}" + " in fahrenheit" * (unit != "celsius")
    day = {"day": str(NOW.date() + timedelta(days))} if days else {}
    return text, "get_weather", {"city": city, "unit": unit, **day}


def timer(random):
    said, seconds = random.choice([*LENGTHS.items()])
    text = random.choice(
        ["set a timer for {}", "start a timer for {}", "timer {}", "count down {}"]
    )
    return text.format(said), "set_timer", {"seconds": seconds}


def pizza(random):
    toppings = random.sample(["ham", "olives", "onions", "mushrooms"], random.randint(1, 2))
    vegan = {"vegan": True} if random.random() < 0.35 else {}
    opening = random.choice(["order a", "get me a", "I'd like a"])
    text = f"{opening} {'vegan ' * len(vegan)}pizza with {' and '.join(toppings)}"
    return text, "order_pizza", {"toppings": toppings, **vegan}


def email(random):
    name, news = random.choice(["Ann", "Bob", "Eve"]), random.choice(["late", "ill", "away"])
    body = f"Hi {name}, I wanted to let you know that I will be {news} for a while. Best regards"
    return f"email {name} that I am {news}", "send_email", {"to": name, "body": body}


def chat_record(text, name=None, arguments=None):
    reply = {"role": "assistant", "content": None if name else "Here you are."}
    if name:
        function = {"name": name, "arguments": json.dumps(arguments)}
        reply["tool_calls"] = [{"id": "1", "type": "function", "function": function}]
    system = {"role": "system", "content": "You are Zanzibar, a helpful assistant."}
    return {
        "timestamp": NOW.isoformat(),
        "messages": [system, {"role": "user", "content": text}, reply],
    }


@pytest.fixture(scope="session")
def assistant(tmp_path_factory):
    """A folder with tools.json and calls.jsonl."""
    folder, random = tmp_path_factory.mktemp("assistant"), Random(0)
    tools = [
        {"name": name, "description": model.__doc__, "parameters": model.model_json_schema()}
        for name, model in MODELS.items()
    ]
    listed = [{"type": "function", "function": tool} for tool in tools]
    (folder / "tools.json").write_text(json.dumps(listed, indent=1))
    makers = [weather] * 50 + [timer] * 24 + [pizza] * 30 + [email] * 8
    records = [chat_record(*make(random)) for make in makers] + [*map(chat_record, CHAT)]
    (folder / "calls.jsonl").write_text("".join(json.dumps(record) + "\n" for record in records))
    return folder


@pytest.fixture(scope="session")
def router_path(assistant, tmp_path_factory):
    path = tmp_path_factory.mktemp("models") / "router"
    data = framevec.read(assistant / "tools.json", assistant / "calls.jsonl")
    framevec.train(data, epochs=7, precision=0.8).save(path)
    return path


@pytest.fixture(scope="session")
def router(router_path):
    return framevec.load(router_path)
