import json

import framevec
from framevec.tasks.routing import audit

NOW = "2027-06-07T09:00"


def test_the_command_routes_texts_and_logs_at_their_own_time(cli, router_path, assistant):
    (record,) = cli("route", router_path, "timer 5 minutes", "--now", NOW, "--json").records
    assert record["calls"] == [{"name": "set_timer", "arguments": {"seconds": 300}}]
    assert "to the LLM (no_tool)" in cli("route", router_path, "tell me a joke").out
    records = cli("route", router_path, "--input", assistant / "calls.jsonl", "--json").records
    days = {call["arguments"].get("day") for each in records for call in each["calls"]}
    assert days == {None, "2027-01-05", "2027-01-08"}


def test_eval_counts_an_answer_to_a_turn_without_a_call_as_wrong(cli, router_path, tmp_path):
    rows = [
        ("set a timer for 5 minutes", "set_timer", {"seconds": 300}),
        ("start a timer for 30 seconds", None, None),
        ("email Ann that I am ill", "send_email", {"to": "Ann", "body": "Sorry"}),
        ("buy shares", "trade", {}),
    ]
    lines = (json.dumps({"text": t, "name": name, "arguments": a}) for t, name, a in rows)
    (log := tmp_path / "log.jsonl").write_text("\n".join(lines))
    run = cli("eval", router_path, log, "--json")
    (scores,) = run.records
    assert (scores["turns"], scores["answered"], scores["precision"]) == (3, 0.5, 0.5)
    assert scores["tools"]["set_timer"] == {"calls": 1, "answered": 1, "precision": 0.5}
    assert "unknown tool 'trade'" in run.err
    assert "logged   no call" in cli("eval", router_path, log).out


def test_audit_finds_where_the_llm_disagreed_with_itself(router, monkeypatch):
    def row(text, day, name, /, **arguments):
        return {"text": text, "timestamp": f"2027-02-{day}", "name": name, "arguments": arguments}

    rows = [row("timer 5 minutes", 10, "set_timer", seconds=seconds) for seconds in (300, 300, 5)]
    rows += [row("set a timer for 3 minutes", 10, "set_timer", seconds=3)]
    for day in 10, 20:  # Another day, another date.
        where = {"city": "Rome", "unit": "celsius"}
        rows += [
            row("weather in Rome tomorrow", day, "get_weather", day=f"2027-02-{day + 1}", **where)
        ]
    # The router has seen none of these rows, so it serves as the model of every fold.
    monkeypatch.setattr(audit, "held_out_models", lambda _, turns, *__, **___: [(router, turns)])
    findings = framevec.audit(rows)
    assert {(f.kind, f.source.line) for f in findings} == {("conflict", 3), ("slot", 4)}
    assert "seconds=180" in next(f.reason for f in findings if f.kind == "slot")
