"""Rasa's own dialogue engine, with this server as its NLU. Rasa needs its own Python 3.10."""

import os
import socket
import subprocess

import pytest
import requests

RASA = os.environ.get("FRAMEVEC_TEST_RASA")

FILES = {
    "config.yml": "{recipe: default.v1, language: en, pipeline: [], policies: [name: RulePolicy]}",
    "domain.yml": """
        intents: [book_flight, book_hotel, faq]
        entities: [{city: {roles: [from, to]}}, amount-of-money, time]
        slots:
          destination:
            type: text
            influence_conversation: false
            mappings: [{type: from_entity, entity: city, role: to}]
          budget: {type: any, mappings: [{type: from_entity, entity: amount-of-money}]}
          arrival: {type: any, mappings: [{type: from_entity, entity: time}]}
        forms:
          hotel_form: {required_slots: [budget, arrival]}
        responses:
          utter_ask_budget: [text: "How much?"]
          utter_ask_arrival: [text: "When?"]
          utter_reserved: [text: "{budget} on {arrival}."]
          utter_booked: [text: "Off to {destination}."]
          utter_pardon: [text: "Pardon?"]
          utter_faq/hours: [text: "Nine to five."]
    """,
    "data/rules.yml": """
        rules:
        - {rule: book, steps: [intent: book_flight, action: utter_booked]}
        - rule: start the form
          steps: [intent: book_hotel, action: hotel_form, active_loop: hotel_form]
        - rule: end the form
          condition: [active_loop: hotel_form]
          steps: [action: hotel_form, active_loop: null, action: utter_reserved]
        - {rule: faq, steps: [intent: faq, action: utter_faq]}
        - {rule: pardon, steps: [intent: nlu_fallback, action: utter_pardon]}
    """,
    "data/nlu.yml": r'nlu: [{intent: faq/hours, examples: "- when is your office open\n"}]',
}
CONVERSATION = {
    "I want to fly from Lisbon to Oslo": "Off to Oslo.",
    "explain the mitochondrial respiratory chain": "Pardon?",
    "when is your office open": "Nine to five.",
    '/book_flight{"city": "Rome"}': "Off to Oslo.",
    "I need a hotel": "How much?",
    "$100": "When?",
    "March 3rd 2031": "100 on 2031-03-03T00:00:00.000+00:00.",
}


@pytest.mark.skipif(not RASA, reason="FRAMEVEC_TEST_RASA does not name a rasa program")
def test_rasa_holds_a_conversation_that_fills_a_form(
    serve, project, tmp_path, eventually, monkeypatch
):
    monkeypatch.setenv("TZ", "UTC")
    server = serve(project / "bot", "--token", "s3cret")
    (tmp_path / "data").mkdir()
    endpoints = {"endpoints.yml": f"nlu: {{url: '{server.url}', token: s3cret}}"}
    for name, content in (FILES | endpoints).items():
        (tmp_path / name).write_text(content)
    there = {"cwd": tmp_path, "env": os.environ | {"RASA_TELEMETRY_ENABLED": "false"}}
    subprocess.run([RASA, "train"], check=True, **there)
    with socket.create_server(("127.0.0.1", 0)) as free:
        port = free.getsockname()[1]
    url = f"http://127.0.0.1:{port}"

    def is_up():
        with socket.socket() as probe:
            return probe.connect_ex(("127.0.0.1", port)) == 0

    rasa = subprocess.Popen([RASA, "run", "--enable-api", "-i127.0.0.1", f"-p{port}"], **there)
    try:
        eventually(is_up, 180)
        for message, answer in CONVERSATION.items():
            body = {"sender": "tester", "message": message}
            replies = requests.post(f"{url}/webhooks/rest/webhook", json=body, timeout=60).json()
            assert [reply["text"] for reply in replies] == [answer]
        tracker = requests.get(f"{url}/conversations/tester/tracker", timeout=60).json()
        assert tracker["slots"]["destination"] == "Oslo"
    finally:
        rasa.kill()
        rasa.wait()
