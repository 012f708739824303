"""Readers, recipes, the training loop and the export."""

import os

# OpenMP reads this as torch loads it. Threads that spin starve each other on a busy machine.
os.environ.setdefault("OMP_WAIT_POLICY", "PASSIVE")
