"""Readers, recipes, the training loop and the export."""

import os

# OpenMP reads these as torch loads it. Threads that spin for long starve each other on a busy
# machine, and those that sleep at once are slow to wake on a quiet one.
if "OMP_WAIT_POLICY" not in os.environ:
    os.environ["OMP_WAIT_POLICY"] = "PASSIVE"
    os.environ.setdefault("GOMP_SPINCOUNT", "700")
