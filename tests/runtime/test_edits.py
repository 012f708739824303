import shutil
from concurrent.futures import ThreadPoolExecutor

import pytest

import framevec
from framevec import DataError, Example, Frame, Span
from framevec.data import Dictionary

PETS = [
    Example(text, "pets")
    for text in ("can I bring my dog", "are cats allowed on board", "what is your pet policy")
]


@pytest.fixture
def copy(bot_path, tmp_path):
    return shutil.copytree(bot_path, tmp_path / "bot")


def test_a_new_intent_works_at_once_and_after_saving(bot, tmp_path):
    assert not bot.parse("may I bring my puppy").in_scope
    bot.add(PETS)
    bot.save(tmp_path / "bot")
    for model in (bot, framevec.load(tmp_path / "bot")):
        parse = model.parse("may I bring my puppy")
        assert (parse.intent, parse.in_scope) == ("pets", True)
        assert {hit.intent for hit in model.search(Frame("pets"), k=3)} == {"pets"}
        assert {hit.intent for hit in model.search(Frame("weather"), k=3)} == {"weather"}
        assert model.parse("will it snow in Oslo").intent == "weather"


def test_an_added_example_overrules_the_network(bot):
    example = Example("hello Venice", "book_hotel", [Span("city", start=6, end=12)])
    bot.add([example])
    assert bot.parse("Hello Venice").frame == example.frame
    assert bot.nbest("hello Venice", 2)[0].frame.intent == "book_hotel"
    bot.add([Example("hello Venice", "greet")])
    assert bot.parse("hello Venice").frame == Frame("greet")


def test_adding_twice_adds_once(bot):
    before = len(bot.examples)
    bot.add(PETS)
    bot.add(PETS)
    assert len(bot.examples) == before + len(PETS)


def test_a_new_slot_is_kept_with_a_warning(bot, caplog):
    bot.add([Example("bring my dog", "pets", [Span("animal", start=9, end=12)])])
    assert "animal" in caplog.text
    assert bot.search("bring my dog", k=1)[0].frame == Frame.parse("pets(animal=dog)")


def test_synonyms_can_be_added_alone(bot):
    bot.add(framevec.Dataset(dictionary=Dictionary(synonyms={"city": {"Bombay": "Mumbai"}})))
    assert bot.parse("book a hotel in Bombay").frame == Frame.parse("book_hotel(city=Mumbai)")


def test_remove_takes_out_texts_and_intents(bot):
    bot.add(PETS)
    bot.remove(["HELLO"], intents=["pets", "weather"])
    assert not {"pets", "weather"} & set(bot.intents)
    assert "hello" not in [example.text for example in bot.examples]
    assert not bot.parse("can I bring my dog").in_scope
    assert bot.search(Frame("thank"), k=1)[0].intent == "thank"


def test_a_bad_edit_changes_nothing(bot):
    before = bot.examples
    for edit in (
        lambda: bot.add([*PETS, Example("no intent")]),
        lambda: bot.remove(["hello", "never said"]),
        lambda: bot.remove(intents=["pest"]),
        lambda: bot.remove(intents=bot.intents),
    ):
        with pytest.raises(DataError):
            edit()
    assert bot.examples == before


def test_writers_at_once_lose_nothing(copy):
    models = [framevec.load(copy) for _ in range(3)]

    def write(number):
        models[number].add([Example(f"new thing number {number}", f"new_{number}")])
        models[number].save(copy)

    with ThreadPoolExecutor(3) as pool:
        list(pool.map(write, range(3)))
    assert {"new_0", "new_1", "new_2"} <= set(framevec.load(copy).intents)


def test_the_threshold_can_be_moved(bot, tmp_path):
    bot.threshold = 0.99
    bot.save(tmp_path / "strict")
    assert not framevec.load(tmp_path / "strict").parse("a hotel in Oslo please").in_scope


def test_examples_of_an_out_of_scope_intent_are_used(bot):
    assert bot.parse("book a table for two in Paris").in_scope
    bot.add([Example("book a table for two in Paris", "out_of_scope")])
    assert not bot.parse("book a table for two in Paris").in_scope


def test_a_removed_example_leaves_no_value_behind(bot, tmp_path):
    text = "fly to Zzyzx"
    bot.add([Example(text, "book_flight", [Span("city", role="to", start=7, end=12)])])
    bot.remove([text])
    bot.save(tmp_path)
    assert not any(b"zzyzx" in file.read_bytes().lower() for file in tmp_path.glob("*.json"))


@pytest.mark.parametrize("edits_too", [False, True])
def test_a_stale_model_does_not_erase_what_another_added(copy, tmp_path, edits_too):
    one, other = framevec.load(copy), framevec.load(copy)
    other.add(PETS)
    other.save(copy)
    if edits_too:
        one.add([Example("is there wifi on board", "wifi")])
        one.save(tmp_path / "backup")
    one.save(copy)
    assert {"pets", "wifi" if edits_too else "greet"} <= set(framevec.load(copy).intents)


def test_training_again_keeps_what_was_added_and_tells_of_the_threshold(cli, tmp_path):
    data, path = tmp_path / "data.csv", tmp_path / "bot"
    data.write_text("text,intent\nhello,greet\nhi there,greet\nbye,part\nsee you,part\n")
    train = "train", data, "-o", path, "--text-reader", "lstm", "--epochs", 2
    cli(*train)
    model = framevec.load(path)
    model.add(framevec.Dataset(PETS, dictionary=Dictionary(synonyms={"": {"LA": "Los Angeles"}})))
    model.threshold = 0.123
    model.save(path)
    said = " ".join(cli(*train).err.split())
    assert "Also training on the 3 examples" in said and "set by hand to 0.123" in said
    assert "pets" in framevec.load(path).pipeline.config.trained_intents
    framevec.train(framevec.read(data), text_reader="lstm", epochs=2).save(path)
    assert framevec.load(path).added == model.added


def test_removing_a_file_without_examples_is_an_error(cli, copy, tmp_path):
    (tmp_path / "lookup.yml").write_text("nlu:\n- lookup: city\n  examples: |\n    - Oslo\n")
    assert cli("remove", copy, tmp_path / "lookup.yml").code == 2


def test_an_added_text_is_known_in_any_form(bot):
    bot.add([Example("hello Zürich", "book_hotel", [Span("city", start=6, end=12)])])
    parse = bot.parse(" HELLO  Zu\u0308rich\u200b ")
    assert (parse.intent, parse.frame_confidence) == ("book_hotel", 1)
    assert [(span.start, span.end) for span in parse.slots] == [(8, 15)]


def test_intents_and_slots_are_renamed_and_merged(bot):
    bot.rename("book_hotel", "stay")
    bot.rename("rent_car", "stay")
    bot.rename("nights", "travellers", slot=True)
    frame = Frame.parse("stay(city=Oslo, travellers=3)")
    assert bot.parse("a hotel in Oslo for 3 nights").frame == frame
    assert bot.parse("I want to rent a car").intent == "stay"
    assert bot.search(frame, k=1)[0].frame.reduced() == frame.reduced()
    with pytest.raises(DataError, match="Unknown slot"):
        bot.rename("nights", "days", slot=True)


def test_the_threshold_moves_no_slot(bot):
    texts = [f"{example.text} with Prague" for example in bot.examples[::5]]

    def slots():
        return [[each.slots for each in parse.requests] for parse in bot.parse_many(texts)]

    before = slots()
    bot.threshold = 0.99
    assert slots() == before
