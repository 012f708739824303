"""The public names are documented and typed, and the reference is true to them."""

import inspect
import re
from pathlib import Path

import framevec
import framevec.words

PACKAGE = Path(framevec.__file__).parent
REFERENCE = (Path(__file__).parents[2] / "docs/reference.md").read_text("utf-8")
PUBLIC = {name: getattr(framevec, name) for name in framevec.__all__ if name != "__version__"}
PUBLIC |= {f"words.{name}": getattr(framevec.words, name) for name in framevec.words.__all__}


def members(owner):
    """The public methods and properties that we wrote."""
    for name, member in inspect.getmembers(owner) if inspect.isclass(owner) else ():
        function = member.fget if isinstance(member, property) else member
        if name[0] != "_" and str(getattr(function, "__module__", "")).startswith("framevec"):
            yield name, function


MODEL = {f"Model.{name}": function for name, function in members(framevec.Model)}
FUNCTIONS = {name: each for name, each in (PUBLIC | MODEL).items() if inspect.isfunction(each)}


def test_the_reference_names_everything_public():
    named = {*re.findall(r"`([\w.]+)[`(]", REFERENCE)}
    assert not {*PUBLIC, *MODEL} - named


def test_the_reference_gives_each_functions_parameters():
    first_cells = re.findall(r"^\|[^|]*", REFERENCE, re.MULTILINE)
    for name, listed in re.findall(r"`([\w.]+)\(([^)]*)\)`", "".join(first_cells)):
        if name in FUNCTIONS:
            real = {*inspect.signature(FUNCTIONS[name]).parameters} - {"self", "progress"}
            assert {*re.findall(r"\w+", listed)} == real, name


def test_the_fields_in_the_reference_exist():
    for name, row in re.findall(r"^\| `([\w.]+)` \| (.*)", REFERENCE, re.MULTILINE):
        if inspect.isclass(owner := PUBLIC.get(name)):
            fields = {*dir(owner), *getattr(owner, "__dataclass_fields__", ())}
            named = {*re.findall(r"`([a-z]\w*)[`(]", row.split(": ")[-1])} - {"str"}
            assert named <= fields, name


def test_everything_public_has_a_docstring():
    # A dataclass or named tuple without one is given its signature.
    lacking = [n for n, each in PUBLIC.items() if re.match(r"$|\w+\(", each.__doc__ or "")]
    for owner in PUBLIC.values():
        lacking += [f"{owner.__name__}.{n}" for n, each in members(owner) if not each.__doc__]
    assert not lacking


def test_functions_are_typed_and_their_results_exported():
    source = "\n".join(file.read_text("utf-8") for file in PACKAGE.rglob("*.py"))
    ours = {*re.findall(r"^class (\w+)", source, re.MULTILINE)}
    hidden = ours - {each.__name__ for each in PUBLIC.values()}
    for name, function in FUNCTIONS.items():
        signature = inspect.signature(function)
        assert not hidden & {*re.findall(r"\w+", str(signature.return_annotation))}, name
        assert not re.search(r"\*\*\w+: '?(typing\.)?Any", str(signature)), name


def test_results_have_a_short_repr(bot, bot_file, tmp_path):
    data, parse = framevec.read(bot_file), bot.parse("a hotel in Oslo tomorrow for three nights")
    scores = framevec.evaluate(bot, data.examples[:20])
    suggestions = framevec.suggest(bot, [f"order {number} pizzas" for number in range(20)])
    results = [bot, data, data[0], data.dictionary, parse, *parse.slots, *parse.requests]
    results += [scores, scores.outcomes[0], suggestions, *suggestions, *suggestions.groups]
    results += [*bot.search(parse.text), *bot.nbest(parse.text)]
    results += [framevec.write(data, tmp_path / "a.csv")]
    results += [framevec.rerank_transcripts(bot, ["fly to Rome", "fry to roam", "flight home"])]
    assert not [repr(result) for result in results if len(repr(result)) > 160]
