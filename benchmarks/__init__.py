"""Benchmarks, each run as `python -m benchmarks.NAME`.

Other tools are imported here, and started as processes. None of them may send telemetry.
"""

import os

os.environ.setdefault("ORT_DISABLE_TELEMETRY", "1")
os.environ.setdefault("HF_HUB_DISABLE_TELEMETRY", "1")
os.environ.setdefault("DISABLE_SAFETENSORS_CONVERSION", "1")
os.environ.setdefault("RASA_TELEMETRY_ENABLED", "false")
os.environ.setdefault("RAY_USAGE_STATS_ENABLED", "0")
