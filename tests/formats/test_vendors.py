import copy
import json
import zipfile

import pytest

from framevec.data import DataError, Dictionary
from framevec.data.summary import summarise
from framevec.data.typed_values import SAMPLE_VALUES
from framevec.formats import read

SNIPS = {
    "language": "en",
    "intents": {
        "go": {
            "utterances": [
                {"data": [{"text": "to "}, {"text": "Oslo", "entity": "city", "slot_name": "to"}]}
            ]
        }
    },
    "entities": {"city": {"data": [{"value": "Oslo", "synonyms": ["OSL"]}]}, "snips/date": {}},
}
LUIS = {
    "luis_schema_version": "7.0.0",
    "culture": "en-us",
    "intents": [{"name": "None"}, {"name": "unused"}],
    "entities": [{"name": "trip", "children": [{"name": "city", "instanceOf": "cities"}]}],
    "closedLists": [{"name": "cities", "subLists": [{"canonicalForm": "Rome", "list": ["Roma"]}]}],
    "regex_entities": [{"name": "zip", "regexPattern": r"\d{5}"}],
    "patterns": [{"pattern": "to {city}", "intent": "None"}],
    "utterances": [
        {
            "text": "😀 to Rome",
            "intent": "None",
            "entities": [
                {
                    "entity": "trip",
                    "role": "out",
                    "startPos": 3,
                    "endPos": 9,
                    "children": [{"entity": "city", "startPos": 6, "endPos": 9}],
                }
            ],
        }
    ],
}
CLU_UTTERANCES = [
    {
        "text": "😀 to Rome",
        "intent": "go",
        "dataset": "Train",
        "entities": [{"category": "city", "offset": 6, "length": 4}],
    },
    {"text": "hallo", "intent": "greet", "language": "de", "dataset": "Test"},
]
CLU = {
    "metadata": {"language": "en-us"},
    "assets": {
        "intents": [{"category": "go"}],
        "entities": [
            {
                "category": "city",
                "list": {"sublists": [{"listKey": "Rome", "synonyms": [{"values": ["Roma"]}]}]},
                "regex": {"expressions": [{"regexPattern": "[A-Z]{3}"}]},
            }
        ],
        "utterances": CLU_UTTERANCES,
    },
}
ALEXA = {
    "interactionModel": {
        "languageModel": {
            "intents": [
                {"name": "AMAZON.HelpIntent", "samples": []},
                {
                    "name": "go",
                    "slots": [
                        {"name": "to", "type": "City"},
                        {"name": "on", "type": "AMAZON.DATE"},
                    ],
                    "samples": ["leave", "to {to} now", "to {to} on {on}"],
                },
            ],
            "types": [
                {"name": "City", "values": [{"name": {"value": "Rome", "synonyms": ["Roma"]}}]}
            ],
        }
    }
}
DIALOGFLOW = {
    "agent.json": '{"key": "secret", broken',
    "package.json": {"version": "1.0.0"},
    "intents/go_ now.json": {"name": "go: now"},
    "intents/go_ now_usersays_en.json": [
        {
            "data": [
                {"text": "to ", "meta": "@sys.ignore"},
                {"text": "Rome", "meta": "@city", "alias": "to"},
                {"text": " "},
                {"text": "today", "meta": "@sys.date"},
            ],
            "count": 3,
        },
        {"data": [{"text": "yes"}]},
    ],
    "intents/go_ now_usersays_pt-br.json": [{"data": [{"text": "vamos"}]}],
    "intents/sure.json": {"name": "sure", "contexts": ["asked"]},
    "intents/sure_usersays_en.json": [{"data": [{"text": "yes"}]}],
    "entities/city.json": {"name": "city"},
    "entities/city_entries_en.json": [{"value": "Rome", "synonyms": ["Rome", "Roma"]}],
    "entities/zip.json": {"name": "zip", "isRegexp": True},
    "entities/zip_entries_en.json": [{"value": r"\d{5}", "synonyms": []}],
}
DIALOGUES = [
    {
        "turns": [
            {
                "system_acts": [],
                "system_utterance": {"text": "well", "tokens": ["well"], "slots": []},
                "user_acts": [{"type": "INFORM"}, {"type": "GREETING"}, {"type": "INFORM"}],
                "user_utterance": {
                    "text": "hi , 6 pm",
                    "tokens": ["hi", ",", "6", "pm"],
                    "slots": [{"slot": "time", "start": 2, "exclusive_end": 4}],
                },
            }
        ]
    }
]
CLINC = {"train": [["hi", "greet"]], "val": [["yo", "greet"]], "oos_test": [["why", "oos"]]}


def test_snips_keeps_entity_values_under_the_slots_that_use_them(files, shown):
    data = files.read("dataset.json", SNIPS)
    assert (data.format, shown(data), data[0].language) == ("snips", ["go: to [Oslo](to)"], "en")
    assert data.dictionary == Dictionary({"to": ["Oslo", "OSL"]}, {}, {"to": {"OSL": "Oslo"}})


def test_snips_benchmark_has_the_intent_on_top(files, shown):
    data = files.read("a.json", {"Play": [{"data": [{"text": "jazz", "entity": "genre"}]}]})
    assert shown(data) == ["Play: [jazz](genre)"]


def test_luis_keeps_children_and_trains_them(files, shown):
    data = files.read("app.luis", LUIS)
    assert [span.value for span in data[0].slots] == ["to Rome", "Rome"]
    assert shown(data.for_training()) == ["None: 😀 to [Rome](city)"]
    assert data[0].slots[0].role == "out"
    summary = summarise(data)
    assert (summary.spans, summary.child_spans, summary.untrained_spans) == (1, 1, 1)
    assert summary.empty_intents == ["unused"]
    assert data.dictionary.lookups == {"city": ["Rome", "Roma"]}
    assert data.dictionary.regexes == {"zip": [r"(?i)\d{5}"]}
    assert [notice.reason for notice in data.notices] == ["a pattern is not an utterance"]


def test_luis_trains_the_innermost_parts_of_any_schema(files):
    def entity(name, start, *children):
        return {"entity": name, "startPos": start, "endPos": 6, "children": children}

    nested = [entity("trip", 0, entity("leg", 3, entity("city", 3)))]
    flat = [entity("move", 0), entity("Place::To", 3)]
    utterances = [{"text": "to Rome", "intent": "go", "entities": each} for each in (nested, flat)]
    data = files.read(
        "app.json", LUIS | {"composites": [{"name": "move"}], "utterances": utterances}
    )
    assert [[span.name for span in e.slots] for e in data.for_training()] == [
        ["city"],
        ["Place::To"],
    ]
    assert (summarise(data).spans, summarise(data).child_spans) == (3, 2)


def test_luis_batch_test_list(files):
    data = files.read("batch.json", LUIS["utterances"])
    assert (data.format, data[0].slots[0].value) == ("luis", "to Rome")


@pytest.mark.parametrize("content", [CLU, CLU_UTTERANCES])
def test_clu_converts_offsets_and_holds_test_rows_back(files, shown, content):
    data = files.read("project.json", content)
    assert (data.format, len(data), data[1].language) == ("clu", 2, "de")
    assert shown(data.for_training()) == ["go: 😀 to [Rome](city)"]


def test_clu_dictionary(files):
    assert files.read("project.json", CLU).dictionary == Dictionary(
        {"city": ["Rome", "Roma"]}, {"city": ["[A-Z]{3}"]}, {"city": {"Roma": "Rome"}}
    )


def test_alexa_templates_are_counted_as_written_and_trained_filled(files, shown):
    data = files.read("en-GB.json", ALEXA)
    assert (data.format, len(data), summarise(data).spans) == ("alexa", 3, 3)
    assert sorted(shown(e for e in data.for_training() if len(e.slots) < 2)) == [
        "go: leave",
        'go: to [Roma]{"entity": "to", "value": "Rome"} now',
        "go: to [Rome](to) now",
    ]
    assert data.for_training() == data.flattened() == read(files.folder).for_training()
    assert {example.language for example in data.for_training()} == {"en-GB"}
    assert (data.dictionary.types, data.notices) == ({"on": "date"}, [])
    dates = {e.slots[1].value for e in data.for_training() if len(e.slots) == 2}
    assert len(dates) == 8
    assert dates <= set(SAMPLE_VALUES["en"]["date"])


def test_lex_zip(files, shown):
    members = {
        "Intents/Fallback/Intent.json": {"name": "Fallback", "sampleUtterances": None},
        "Intents/go/Intent.json": {"name": "go", "sampleUtterances": [{"utterance": "to {to}"}]},
        "Intents/go/Slots/to/Slot.json": {"name": "to", "slotTypeName": "City"},
        "SlotTypes/City/SlotType.json": {
            "name": "City",
            "slotTypeValues": [{"sampleValue": {"value": "Rome"}, "synonyms": None}],
        },
        "BotLocale.json": {"name": "English (US)"},
    }
    with zipfile.ZipFile(files.folder / "bot.zip", "w") as archive:
        for name, content in members.items():
            archive.writestr(f"Bot/BotLocales/en_US/{name}", json.dumps(content))
    data = read(files.folder / "bot.zip")
    assert (data.format, data[0].language) == ("lex-v2", "en-US")
    assert shown(data.for_training()) == ["go: to [Rome](to)"]
    assert summarise(data).empty_intents == ["Fallback"]
    assert [notice.kind for notice in data.notices] == ["ignored"]


def test_dialogflow(files, shown):
    data = files.read_folder(DIALOGFLOW)
    assert data.format == "dialogflow"
    assert shown(data) == [
        "go: now: to [Rome](to) [today](sys.date)",
        "go: now: yes",
        "go: now: vamos",
        "sure: yes",
    ]
    assert data.dictionary == Dictionary(
        {"to": ["Rome", "Roma"]},
        {"zip": [r"\d{5}"]},
        {"to": {"Roma": "Rome"}},
        {"sys.date": "date"},
    )
    assert [(repeat.kind, repeat.text) for repeat in summarise(data).repeats] == [
        ("context", "yes")
    ]


def test_dialogflow_phrases_alone_are_named_by_their_file(files, shown):
    data = files.read("go_usersays_en.JSON", [{"data": [{"text": "now"}]}])
    assert (shown(data), [notice.kind for notice in data.notices]) == (["go: now"], ["warning"])


def test_one_language_can_be_chosen(files):
    data = files.read_folder(DIALOGFLOW, language="PT")
    assert [(example.text, example.language) for example in data] == [("vamos", "pt-br")]
    assert data.dictionary == Dictionary()
    with pytest.raises(DataError, match=r"Unknown language 'sv'\. Known: en, pt-br"):
        read(files.folder, language="sv")


def test_dialogues_are_read_as_sentences(files, shown):
    data = files.read("dev.json", DIALOGUES)
    assert shown(data) == ["GREETING+INFORM: hi , [6 pm](time)"]
    assert [notice.kind for notice in data.notices] == ["skipped"]


def test_clinc(files):
    assert [(each.intent, each.split) for each in files.read("data_full.json", CLINC)] == [
        ("greet", "train"),
        ("greet", "dev"),
        ("oos", "test"),
    ]


def with_one_wrong_value(value):
    """Copies of a JSON value, each with one part replaced by something of another type."""
    if isinstance(value, dict | list):
        for key in value if isinstance(value, dict) else range(len(value)):
            for wrong in (None, 7, "x", [[]], {}, *with_one_wrong_value(value[key])):
                changed = copy.copy(value)
                changed[key] = wrong
                yield changed


@pytest.mark.parametrize("content", [SNIPS, LUIS, CLU, ALEXA, DIALOGUES, CLINC])
def test_a_value_of_the_wrong_type_is_never_a_crash(files, content):
    refusals = []
    for changed in with_one_wrong_value(content):
        try:
            summarise(files.read("export.json", changed))
        except DataError as error:
            refusals.append(str(error))
    assert refusals
    assert all("export.json" in refusal for refusal in refusals)
