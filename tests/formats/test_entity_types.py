"""Built-in types, and entities that have no labelled span."""

import pytest

from framevec.data.typed_values import SAMPLE_VALUES, VALUE_TYPES
from framevec.formats.importers import builtin_types
from framevec.formats.importers.made_up_values import MADE_UP_VALUES


def alexa(slot, samples, types=()):
    intent = {"name": "go", "slots": [{"name": "x"} | slot], "samples": samples}
    return {"languageModel": {"intents": [intent], "types": list(types)}}


@pytest.mark.parametrize(
    ("name", "kind"),
    [
        ("AMAZON.NUMBER", "number"),
        ("AMAZON.Date", "date"),
        ("AMAZON.FOUR_DIGIT_NUMBER", "four digits"),
        ("sys.unit-currency", "money"),
        ("sys.date-time", "datetime"),
        ("sys-time", "time"),
        ("snips/duration", "duration"),
        ("builtin.datetimeV2", "datetime"),
        ("builtin.Quantity.Ordinal", "ordinal"),
        ("AMAZON.Movie", "title"),
        ("date", None),
        ("system", None),
    ],
)
def test_kinds_of_built_in_types(name, kind):
    assert builtin_types.kind_of(name) == kind


def test_every_kind_has_clean_values():
    assert {*builtin_types._NAMES, "title"} == {*VALUE_TYPES, *MADE_UP_VALUES}
    for kind in MADE_UP_VALUES:
        texts = [entry.surface for entry in builtin_types.made_up_entries(kind, "en")]
        assert len(texts) >= 8
        assert all(text and text == " ".join(text.split()) for text in texts)


def test_typed_placeholders_are_filled_in_the_skills_language(files):
    data = files.read("de-DE.json", alexa({"type": "AMAZON.TIME"}, ["um {x}"]))
    values = {example.slots[0].value for example in data.for_training()}
    assert values
    assert values <= set(SAMPLE_VALUES["de"]["time"])


def test_made_up_names_are_trained_but_not_listed(files):
    extended = {"name": "AMAZON.US_CITY", "values": [{"name": {"value": "Truro"}}]}
    data = files.read("a.json", alexa({"type": "AMAZON.US_CITY"}, ["to {x}", "{x}"], [extended]))
    assert len(data.for_training()) == 16
    assert data.dictionary.lookups == {"x": ["Truro"]}
    assert ["made-up" in notice.reason for notice in data.notices] == [True]


def test_a_placeholder_with_no_slot_is_not_trained(files):
    data = files.read("a.json", alexa({"type": "AMAZON.DATE"}, ["to {y}", "go"]))
    assert [example.text for example in data.for_training()] == ["go"]
    assert "'y' has no type" in data.notices[0].reason


def test_the_samples_of_a_slot_expect_it(files):
    setting = {"sampleUtterances": [{"utterance": "just {x}"}]}
    lex = {
        "Intents/go/Intent.json": {"name": "go", "sampleUtterances": [{"utterance": "go"}]},
        "Intents/go/Slots/x/Slot.json": {
            "name": "x",
            "slotTypeName": "AMAZON.Number",
            "valueElicitationSetting": setting,
        },
    }
    skill = alexa({"type": "AMAZON.NUMBER", "samples": ["just {x}"]}, ["go"])
    for data in (files.read_folder(lex), files.read("skill.json", skill)):
        found = {(e.intent, len(e.slots), e.expect) for e in data.for_training()}
        assert found == {("go", 0, ()), ("go", 1, ("x",))}
        assert data.dictionary.types == {"x": "number"}


def test_luis_types(files):
    def needing(name, is_required):
        return {"name": name, "features": [{"modelName": "money", "isRequired": is_required}]}

    app = {
        "luis_schema_version": "7.0.0",
        "prebuiltEntities": [{"name": "money"}, {"name": "keyPhrase"}],
        "entities": [
            {"name": "order", "children": [{"name": "tip", "instanceOf": "money"}]},
            *(needing("price", True), needing("wish", False), {"name": "number"}),
        ],
    }
    assert files.read("a.json", app).dictionary.types == dict.fromkeys(
        ("money", "price", "tip"), "money"
    )


def test_clu_and_snips_types(files):
    entity = {"category": "when", "prebuilts": [{"category": "DateTime"}]}
    chunk = {"text": "now", "slot_name": "when", "entity": "snips/datetime"}
    for content in (
        {"assets": {"entities": [entity], "utterances": []}},
        {"intents": {"go": {"utterances": [{"data": [chunk]}]}}},
    ):
        assert files.read("a.json", content).dictionary.types == {"when": "datetime"}
