"""The limits on requests."""

BODY_BYTES = 2_000_000
BODY_SECONDS = 30
NESTING = 32
TEXT_CHARACTERS = 10_000
BATCH = 1000
"""Texts, frames, candidates or hits in one request."""
SLOTS = 5000
"""In all the frames of one request."""
SELECTION = 10_000
"""Texts that the page accepts or dismisses in one step."""
UNDO_STEPS = 500

OPEN_TEXTS = 4096
"""Being read or waiting for a core, over all requests."""
OPEN_BYTES = 32_000_000
"""In the bodies of all requests that have no answer yet."""
