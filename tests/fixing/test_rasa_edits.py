import pytest
import yaml

from framevec import Span

NLU = """\
version: "3.1"
nlu:
# Small talk
- intent: greet  # the first one
  examples: |
    - hello
    - fly to [Rome]{"entity": "city"}
    - hi

# Travel
- intent: fly
  examples: |
    - a flight to Oslo

- synonym: Rome
  examples: |
    - Roma
"""
ROME = '    - fly to [Rome]{"entity": "city"}\n'
OSLO = "    - a flight to Oslo\n"

LISTED = """\
nlu:
  - intent: greet
    examples:
      - text: |
          fly to Rome
        metadata:
          mood: calm
      # Short ones
      - text: hi Ada  # a name
      - go away
  - intent: fly
    examples: |
      - a flight
"""


@pytest.mark.parametrize("ending", ["\n", "\r\n", "\r"])
@pytest.mark.parametrize("bom", ["", "\ufeff"])
def test_a_new_intent_moves_the_line_as_it_is_written(project, bom, ending):
    project.write("nlu.yml", bom + NLU.replace("\n", ending))
    project.relabel(1, "fly")
    moved = NLU.replace(ROME, "").replace(OSLO, OSLO + ROME)
    assert project.fixed() == bom + moved.replace("\n", ending)


def test_an_intent_with_no_block_gets_one_after_the_last_intent(project):
    project.write("nlu.yml", NLU)
    project.relabel(0, "yes")
    project.relabel(2, "yes")
    project.relabel(1, "fly")
    block = '\n- intent: "yes"\n  examples: |\n'
    text = project.fixed()
    assert f"{OSLO}{ROME}{block}    - hello\n    - hi\n\n- synonym" in text
    assert yaml.safe_load(text)["nlu"][0] == {"intent": "greet", "examples": ""}


def test_a_block_that_was_left_empty_takes_examples_again(project):
    project.write("nlu.yml", NLU.replace(OSLO, ""))
    project.relabel(1, "fly")
    assert project.fixed() == NLU.replace(ROME, "").replace(OSLO, ROME)


def test_an_intent_and_a_slot_finding_combine(project):
    project.write("nlu.yml", NLU)
    project.relabel(3, "greet")
    project.respan(3, city="Oslo")
    marked = "    - hi\n    - a flight to [Oslo](city)\n"
    assert project.fixed() == NLU.replace(OSLO, "").replace("    - hi\n", marked)


def test_a_file_with_no_last_line_feed_stays_so(project):
    project.write("nlu.yml", "nlu:\n- intent: a\n  examples: |\n    - one\n    - two")
    project.relabel(0, "b")
    assert project.fixed() == (
        "nlu:\n- intent: a\n  examples: |\n    - two\n- intent: b\n  examples: |\n    - one"
    )


def test_listed_examples_keep_their_metadata_and_comments(project):
    project.write("nlu.yml", LISTED)
    project.respan(0, city="Rome")
    project.respan(1, name="Ada")
    project.delete(2)
    assert project.fixed() == (
        LISTED.replace("Rome", "[Rome](city)")
        .replace("hi Ada", '"hi [Ada](name)"')
        .replace("      - go away\n", "")
    )


def test_examples_move_between_the_two_styles(project):
    project.write("nlu.yml", LISTED)
    project.relabel(0, "fly")
    project.relabel(2, "fly")
    project.relabel(3, "greet")
    assert yaml.safe_load(project.fixed())["nlu"] == [
        {"intent": "greet", "examples": [{"text": "hi Ada"}, {"text": "a flight"}]},
        {"intent": "fly", "examples": "- go away\n"},
        {"intent": "fly", "examples": [{"text": "fly to Rome\n", "metadata": {"mood": "calm"}}]},
    ]


def test_a_moved_example_keeps_its_language(project):
    german = "- intent: a\n  metadata:\n    language: de\n  examples: |\n    - ja\n"
    project.write("nlu.yml", f"nlu:\n{german}- intent: b\n  examples: |\n    - yes\n")
    project.relabel(0, "b")
    assert project.fixed().endswith("    - yes\n" + german.replace("intent: a", "intent: b"))


def test_examples_that_share_a_line_are_refused(project):
    project.write("nlu.yml", "nlu:\n- intent: a\n  examples: [one, two]\n")
    project.delete(0)
    assert "nlu.yml:3: the example has no line to itself" in project.refusal()


def test_an_edit_that_would_change_another_example_is_refused_alone(project):
    shared = "- intent: a\n  examples: &both |\n    - one\n- intent: b\n  examples: *both\n"
    project.write("nlu.yml", f"nlu:\n{shared}- intent: c\n  examples: |\n    - two\n    - three\n")
    project.delete(0, 2)
    (refusal,) = project.fix().refusals
    assert "would not read back" in refusal.reason
    assert project.text == f"nlu:\n{shared}- intent: c\n  examples: |\n    - three\n"


def test_spans_that_marks_cannot_hold_are_refused(project):
    project.write("nlu.yml", NLU)
    project.respan(3, trip="flight to Oslo", city="Oslo")
    assert "cannot hold" in project.refusal()


def test_a_label_joins_its_intent(project):
    project.write("nlu.yml", NLU)
    project.label("to Bern", "fly", Span("city", start=3, end=7))
    assert project.fixed(into="nlu.yml") == NLU.replace(OSLO, f"{OSLO}    - to [Bern](city)\n")


def test_a_new_backslash_brings_the_comment_that_rasa_needs(project):
    project.write("nlu.yml", "nlu:\n- intent: open\n  examples: |\n    - open it\n")
    project.label("open C:\\users", "open")
    assert project.fixed(into="nlu.yml").startswith("# Keep this é.")
