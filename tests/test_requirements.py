"""The declared requirements cover what the code relies on."""

import tomllib
from pathlib import Path


def test_torch_has_an_upper_bound_because_its_tracing_exporter_is_deprecated():
    project = tomllib.loads((Path(__file__).parents[1] / "pyproject.toml").read_text())["project"]
    (torch,) = [each for each in project["optional-dependencies"]["train"] if "torch" in each]
    assert "<" in torch
