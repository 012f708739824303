"""No dependency calls home. `learn/test_hub.py` has the hub's client."""

import os
import subprocess
import sys
from pathlib import Path

import pytest

ROOT = Path(__file__).parents[1]
# Stops at the import of onnxruntime, so that the test itself sends nothing.
SETTING_AT_IMPORT = """
import importlib, os, sys

class Watch:
    def find_spec(self, name, path, target=None):
        if name == "onnxruntime":
            print(os.environ.get("ORT_DISABLE_TELEMETRY"), flush=True)
            os._exit(0)

sys.meta_path.insert(0, Watch())
importlib.import_module(sys.argv[1])
"""


def output_of(script, *arguments, **variables):
    environment = {name: value for name, value in os.environ.items() if "TELEMETRY" not in name}
    command = [sys.executable, "-c", script, *arguments]
    return subprocess.check_output(
        command, env=environment | variables, cwd=ROOT, text=True
    ).strip()


@pytest.mark.parametrize(
    ("module", "chosen", "expected"),
    [
        ("framevec.runtime.model", None, "1"),
        ("framevec.runtime.model", "0", "0"),
        ("framevec.learn.export.tracing", None, "1"),
        ("benchmarks.common", None, "1"),
    ],
)
def test_onnxruntime_starts_with_telemetry_off_unless_the_user_chose(module, chosen, expected):
    variables = {"ORT_DISABLE_TELEMETRY": chosen} if chosen else {}
    assert output_of(SETTING_AT_IMPORT, module, **variables) == expected


def test_the_hubs_client_has_its_telemetry_off_in_a_new_process():
    script = (
        "import framevec.learn.hub; from huggingface_hub import constants;"
        "print(constants.HF_HUB_DISABLE_TELEMETRY)"
    )
    assert output_of(script) == "True"
