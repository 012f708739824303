"""Which files are held out from training, and which parts of a Rasa project are read."""

import pytest

from framevec.data import DataError
from framevec.formats import read


def nlu(intent, text="hi"):
    return f"nlu:\n- intent: {intent}\n  examples: |\n    - {text}\n"


def splits_of(files, intents):
    """Each file's split, which must be the same for `folder/` and for `folder/*`."""
    data = files.read_folder({name: nlu(intent, name) for name, intent in intents.items()})
    splits = {example.text: example.split for example in data}
    assert {each.text: each.split for each in read(files.folder.iterdir())} == splits
    return [splits[name] for name in intents]


@pytest.mark.parametrize(
    ("names", "splits"),
    [
        ("train.yml valid.yml test.yml", ["train", "dev", "test"]),
        ("nlu.yaml validation.yaml test.yaml", [None, "dev", "test"]),
        ("data/nlu.yml tests/test_nlu.yml tests/more.yml", [None, "test", "test"]),
        ("train/a.yml test/b.yml", ["train", "test"]),
        ("bot_train.yml bot_test.yml", ["train", "test"]),
        ("train-00000-of-00002-ab12.yml test-00000-of-00001-cd34.yml", ["train", "test"]),
        ("main.yml TestData-01.yml", [None, "test"]),
        ("book_train.yml eye_test.yml contest.yml", [None, None, None]),
        ("test_1.yml test_2.yml", [None, None]),
        ("test/nlu.yml test/more.yml", [None, None]),
    ],
)
def test_a_plain_name_gives_the_split(files, names, splits):
    intents = {name: f"intent{number}" for number, name in enumerate(names.split())}
    assert splits_of(files, intents) == splits


def test_any_name_with_the_word_counts_if_the_intents_are_known(files):
    assert splits_of(files, {"nlu.yml": "greet", "march_test.yml": "greet"}) == [None, "test"]


def test_a_file_that_is_named_after_its_intent_is_training_data(files):
    assert splits_of(files, {"greet.yml": "greet", "test.yml": "test"}) == [None, None]


def test_held_out_files_are_named_and_not_trained_on(files):
    names = ["nlu.yaml", "test.yaml", "validation.yaml"]
    data = files.read_folder({name: nlu("greet", name) for name in names})
    assert [example.text for example in data.for_training()] == ["nlu.yaml"]
    assert [example.text for example in data.for_calibration()] == ["validation.yaml"]
    assert [notice.kind for notice in data.notices] == ["held out"] * 2
    for name in names:
        assert len(read(files.folder / name).for_training()) == 1


def test_a_dev_split_is_trained_on_if_there_is_nothing_else(files):
    data = files.read("a.csv", "text,intent,split\nhi,greet,dev\nho,greet,test\n")
    assert ([each.text for each in data.for_training()], data.for_calibration()) == (["hi"], [])


def test_folders_above_the_given_paths_mean_nothing(files):
    paths = [files.put(name, nlu("greet")) for name in ("dev/bot/a.yml", "other/b.yml")]
    assert [example.split for example in read(paths)] == [None, None]


def test_seq_folders_give_splits_unless_read_alone(files):
    data = files.read_folder(
        {f"{split}/{name}": "a\n" for split in ("test", "train") for name in ("seq.in", "label")}
    )
    assert [example.split for example in data] == ["test", "train"]
    assert read(files.folder / "test")[0].split is None


def test_what_rasa_wrote_is_not_read_on_top_of_its_data(files):
    data = files.read_folder(
        {
            "data/nlu.yml": nlu("greet"),
            "train_test_split/training_data.yml": nlu("greet"),
            "train_test_split/test_data.yml": nlu("greet"),
            "results/intent_errors.json": [{"text": "ho", "intent": "greet"}],
        }
    )
    assert len(data) == len(read(files.folder / name for name in ("data", "train_test_split"))) == 1
    assert len(read(files.folder.iterdir())) == 1
    assert [each.split for each in read(files.folder / "train_test_split")] == ["test", "train"]


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("stories.yml", "storis:\n- story: a\n  steps:\n  - intent: a\n    intent: b\n"),
        ("paths.yml", " - story: a\nsteps: [\n"),
        ("stories.yml", "stories:\n- story: café\n".encode("cp1252")),
        ("stories/old.md", "## café\n* greet\n".encode("utf-16")),
    ],
)
def test_a_broken_stories_file_is_skipped(files, name, content):
    data = files.read_folder({"nlu.yml": nlu("greet"), name: content})
    assert (len(data), [notice.kind for notice in data.notices]) == (1, ["skipped"])
    assert len(read(files.folder.iterdir())) == 1


def test_a_broken_file_with_examples_is_still_an_error(files):
    with pytest.raises(DataError, match="broken YAML"):
        files.read_folder({"a.yml": nlu("greet"), "stories.yml": nlu("b") + "stories: [\n"})
