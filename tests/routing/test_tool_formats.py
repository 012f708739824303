import json
from datetime import UTC, datetime

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import framevec
from framevec import DataError
from framevec.data.calls import NO_TOOL, Call, leaves, nested

CITY = {"type": "object", "properties": {"city": {"type": "string"}}, "required": ["city"]}
TOOL = {"name": "weather", "description": "The forecast", "parameters": CITY}
ROME = Call("weather", {"city": "Rome"})
USER = {"role": "user", "content": "rain in Rome?"}
FUNCTION = {"name": "weather", "arguments": '{"city": "Rome"}'}
REPLY = {"role": "assistant", "content": None, "tool_calls": [{"function": FUNCTION}]}
TOOL_USE = {"type": "tool_use", "id": "1", "name": "weather", "input": {"city": "Rome"}}


@pytest.fixture
def read(tmp_path):
    def read(*records, tools=(TOOL,)):
        (tmp_path / "tools.json").write_text(json.dumps(tools, indent=1))
        (tmp_path / "log.jsonl").write_text("\n".join(map(json.dumps, records)))
        return framevec.read(tmp_path / "tools.json", *[tmp_path / "log.jsonl"] * bool(records))

    return read


@pytest.mark.parametrize(
    "tools",
    [
        [{"type": "function", "function": TOOL}],
        [{"type": "function", **TOOL}, {"type": "web_search"}],
        [{"name": "weather", "description": "The forecast", "input_schema": CITY}],
        {
            "result": {
                "tools": [{"name": "weather", "description": "The forecast", "inputSchema": CITY}]
            }
        },
        {"functions": [TOOL]},
        TOOL,
    ],
)
def test_every_shape_of_schema_gives_the_same_tool(read, tools):
    assert [tool.to_json() for tool in read(tools=tools).tools.values()] == [TOOL]


def test_references_and_nullable_types_as_pydantic_writes_them(read):
    size = {"anyOf": [{"$ref": "#/$defs/Size"}, {"type": "null"}], "default": None}
    item = {"properties": {"size": size, "parts": {"type": "array", "items": {"$ref": "#"}}}}
    schema = {"$defs": {"Size": {"enum": ["S", "L"]}, "Item": item}}
    schema |= {"properties": {"item": {"$ref": "#/$defs/Item"}}}
    tool = read(tools=[TOOL | {"parameters": schema}]).tools["weather"]
    size = tool.arguments["item.size"]
    assert (size.options, size.is_nullable) == (("S", "L"), True)
    assert tool.arguments["item.parts"].is_list
    assert tool.fault({"item": {"size": None}}) is None
    assert "item.size" in tool.fault({"item": {"size": "M"}}).message


def test_a_nullable_object_is_an_argument_beside_its_fields(read):
    schema = {"properties": {"at": {"anyOf": [CITY, {"type": "null"}]}}, "required": ["at"]}
    city, at = read(tools=[TOOL | {"parameters": schema}]).tools["weather"].arguments.values()
    assert (city.name, at.name, at.is_required, at.is_nullable) == ("at.city", "at", True, True)


def deep(levels):
    return {"properties": {"a": deep(levels - 1)}} if levels else {}


DOUBLING = {str(n): {"anyOf": [{"$ref": f"#/$defs/{n + 1}"}] * 9} for n in range(10)} | {"10": {}}


@pytest.mark.parametrize(
    ("schema", "cause"),
    [
        ({"properties": {"a": {"$ref": "other.json#/a"}}}, "never fetched"),
        ({"properties": {"a": {"$ref": "#/$defs/none"}}}, "refers to nothing"),
        ({"properties": {"a": {"type": "text"}}}, "broken at properties.a.type"),
        ({"properties": {"a": {"pattern": "("}}}, "pattern"),
        ({"properties": ["a"]}, "broken at properties"),
        (deep(40), "nested more than 32"),
        ({"$defs": DOUBLING, "$ref": "#/$defs/0"}, "more than 10,000 parts"),
    ],
)
def test_a_broken_schema_names_its_file_and_place(read, schema, cause):
    with pytest.raises(DataError, match=rf"tools\.json:2: in the tool 'weather'.*{cause}"):
        read(tools=[TOOL | {"parameters": schema}])


@pytest.mark.parametrize(
    "records",
    [
        [{"messages": [USER, REPLY]}],
        [{"request": {"messages": [USER]}, "response": {"choices": [{"message": REPLY}]}}],
        [{"messages": [USER, {"role": "assistant", "function_call": FUNCTION}]}],
        [
            {
                "input": USER["content"],
                "output": [{"type": "reasoning"}, {"type": "function_call", **FUNCTION}],
            }
        ],
        [{"input": [USER, {"type": "function_call", **FUNCTION}]}],
        [
            {
                "system": "Be brief",
                "messages": [USER],
                "response": {"role": "assistant", "content": [TOOL_USE]},
            }
        ],
        [
            {
                "messages": [
                    {"role": "user", "content": [{"type": "text", "text": USER["content"]}]},
                    {"role": "assistant", "content": [{"type": "text", "text": "Wait."}, TOOL_USE]},
                    {"role": "user", "content": [{"type": "tool_result", "content": "wet"}]},
                    {"role": "assistant", "content": [TOOL_USE | {"input": {"city": "Pisa"}}]},
                ]
            }
        ],
        [USER, REPLY],
        [{"text": USER["content"], **FUNCTION}],
        [{"text": USER["content"], "calls": [ROME.to_json()]}],
    ],
)
def test_every_shape_of_log_gives_the_same_turn(read, records):
    for data in (read(*records), framevec.as_dataset([TOOL, *records])):
        assert [(t.text, t.intent, t.calls) for t in data] == [
            ("rain in Rome?", "weather", (ROME,))
        ]
        assert not data.notices


def test_flat_rows_in_a_table_keep_their_arguments(tmp_path):
    (tmp_path / "log.csv").write_text(
        'Text;Tool;Arguments\nhi;;\nRome?;weather;"{""city"": ""Rome""}"'
    )
    data = framevec.read(tmp_path / "log.csv")
    assert [(turn.intent, turn.calls) for turn in data] == [(NO_TOOL, ()), ("weather", (ROME,))]
    lost = framevec.write(data, tmp_path / "out.jsonl").notices
    assert "the arguments of tool calls" in lost[0].reason


def test_labelled_rows_stay_examples_whatever_else_they_have(read):
    row = {"text": "hi", "intent": "greet", "name": "Ann", "arguments": {"a": 1}, "calls": []}
    data = read(row)
    assert (type(data[0]), data[0].intent) == (framevec.Example, "greet")
    assert "'arguments' is not read" in data.notices[0].reason


def test_schemas_inside_a_log_will_do_and_a_file_of_tools_wins(read):
    logged = {"messages": [USER, REPLY], "tools": [TOOL | {"description": "Old"}]}
    assert framevec.as_dataset([logged]).tools["weather"].description == "Old"
    assert read(logged, logged).tools["weather"].description == "The forecast"


@pytest.mark.parametrize(
    "stamp",
    [{"timestamp": "2027-01-04T09:00Z"}, {"created": 1799053200}, {"created_at": 1799053200000}],
)
def test_a_records_time_is_its_now(read, stamp):
    assert read({"messages": [USER, REPLY], **stamp})[0].now == datetime(2027, 1, 4, 9, tzinfo=UTC)


def test_bad_calls_are_skipped_and_counted(read):
    rows = [("weather", '{"city": '), ("stocks", "{}"), ("weather", "[1]"), ("weather", "{}")]
    data = read(
        *({"text": "Rome?", "name": n, "arguments": a} for n, a in rows),
        {"text": "hi", "name": None},
    )
    assert [turn.intent for turn in data] == [NO_TOOL]
    reasons = {notice.source.line: notice.reason for notice in data.notices}
    causes = [
        "not valid JSON",
        "unknown tool 'stocks'",
        "not a JSON object",
        "'city' is a required",
    ]
    assert all(cause in reasons[line] for line, cause in enumerate(causes, 1))


@pytest.mark.parametrize(
    "broken",
    [
        {"messages": "hi"},
        {"messages": [{"role": "wizard", "content": "hi"}]},
        {"messages": [USER, {"role": "assistant", "tool_calls": [{"function": {}}]}]},
        {"messages": [USER, REPLY], "timestamp": "last night"},
    ],
)
def test_a_broken_record_names_its_line(read, broken):
    with pytest.raises(DataError, match=r"log\.jsonl:2: "):
        read({"messages": [USER, REPLY]}, broken)


def test_a_chat_that_each_record_repeats_is_read_once(read):
    later = [
        {"role": "tool", "content": "wet"},
        {"role": "user", "content": "and tomorrow?"},
        REPLY,
    ]
    first, second = read({"messages": [USER, REPLY]}, {"messages": [USER, REPLY, *later]})
    assert (first.in_history, second.in_history) == (set(), {"city"})


plain = st.integers() | st.booleans() | st.text(max_size=3) | st.lists(st.integers(), max_size=2)
objects = st.recursive(
    st.dictionaries(st.sampled_from("abc"), plain, min_size=1),
    lambda inner: st.dictionaries(
        st.sampled_from("abc"), inner | st.lists(inner, min_size=1, max_size=2), min_size=1
    ),
    max_leaves=4,
)


@settings(max_examples=25)
@given(objects)
def test_arguments_are_built_again_from_their_leaves(arguments):
    assert nested(leaves(arguments)) == arguments
