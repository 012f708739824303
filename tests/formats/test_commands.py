import re

from framevec.cli.inspect import read_data

NLU = """\
nlu:
- intent: go
  examples: |
    - to [Rome]{"entity": "city", "role": "to"}
    - yes
    - [bold]loud
- intent: agree
  examples: |
    - yes
- intent: unused
- lookup: city
  examples: |
    - Oslo
"""


def test_inspect_as_json(cli, files):
    path = files.put("nlu.yml", NLU)
    (report,) = cli("inspect", path, "--json").records
    counts = {key: report[key] for key in ("format", "utterances", "intents", "spans")}
    assert counts == {"format": "rasa-yaml", "utterances": 4, "intents": 2, "spans": 1}
    assert (report["by_intent"], report["by_slot"]) == ({"go": 3, "agree": 1}, {"city": 1})
    (conflict,) = report["repeats"]
    assert (conflict["kind"], [at["line"] for at in conflict["sources"]]) == ("conflict", [5, 9])
    assert report["notices"][0]["source"] == {"file": str(path), "line": 6}


def test_inspect_for_people(cli, files):
    run = cli("inspect", files.put("nlu.yml", NLU))
    assert run.out.startswith("rasa-yaml: 4 utterances, 2 intents, 1 spans")
    for expected in ("no examples: 'unused'", "several intents: 1", "nlu.yml:6: brackets"):
        assert expected in run.out


def test_bad_input_exits_with_2(cli, files):
    run = cli("inspect", files.put("a.json", '{"a": }'))
    assert (run.code, run.out) == (2, "")
    assert "a.json:1: broken JSON at column 7" in run.err


def test_convert_says_what_is_lost(cli, files):
    run = cli("convert", files.put("nlu.yml", NLU), "-o", files.folder / "out", "--to", "conll")
    assert run.code == 0
    for expected in ("the lookups", "nlu.yml:4: conll cannot hold roles", "Wrote 4 examples"):
        assert expected in run.err
    assert "2\tRome\tB-city\n" in (files.folder / "out").read_text()


def test_convert_never_replaces_its_input(cli, files):
    path = files.put("nlu.yml", NLU)
    assert cli("convert", files.folder, "-o", path).code == 2
    assert path.read_text() == NLU


def test_other_commands_show_only_the_first_notices(files, capsys):
    read_data([files.put("a.csv", "text,intent\nhi,a\n" + ",a\n" * 8)])
    *shown, last = capsys.readouterr().err.splitlines()
    assert len(shown) == 5
    assert "3 more; `framevec inspect`" in last


def test_inspect_finds_repeats_whatever_their_case_and_spacing(cli, files):
    path = files.put("a.csv", "text,intent\nBook it,a\nbook  it,b\n")
    (report,) = cli("inspect", path, "--json").records
    assert [(each["kind"], each["intents"]) for each in report["repeats"]] == [
        ("conflict", ["a", "b"])
    ]


def test_inspect_shows_the_types_of_slots(cli, files):
    rows = ["[tomorrow](day) to [Rome](city)", "on [May 3rd](day) for [two](guests)"]
    path = files.put("a.csv", "text,intent\n" + "".join(f"{row},go\n" for row in rows))
    (report,) = cli("inspect", path, "--json", "--type", "guests=ordinal").records
    assert report["types"] == {"day": "date", "guests": "ordinal"}
    assert re.search(r"day +date", cli("inspect", path).out)
    for option, advice in [("dy=date", "'day'"), ("day=dat", "'date'"), ("day", "SLOT=TYPE")]:
        run = cli("inspect", path, "--type", option)
        assert (run.code, advice in run.err) == (2, True)
