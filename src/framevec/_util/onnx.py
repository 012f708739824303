"""onnxruntime with its telemetry off. Import it from here: it reads the setting on import."""

import os

os.environ.setdefault("ORT_DISABLE_TELEMETRY", "1")

import onnxruntime

__all__ = ["onnxruntime"]
