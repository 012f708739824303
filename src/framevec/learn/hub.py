"""The one place that downloads from the Hugging Face hub, with its client's telemetry off."""

import os
from pathlib import Path

import huggingface_hub.constants
from huggingface_hub.errors import GatedRepoError, RemoteEntryNotFoundError

from framevec.data import ModelError

# The client has read the variable already, perhaps long before this import.
if "HF_HUB_DISABLE_TELEMETRY" not in os.environ:
    huggingface_hub.constants.HF_HUB_DISABLE_TELEMETRY = True


def download(name: str, file: str, revision: str | None) -> Path | None:
    """A model's file in the hub's cache, or None if the model has no such file.

    A cached file costs no request. Its folder is named after the commit that it belongs to.
    """
    try:
        cached = huggingface_hub.try_to_load_from_cache(name, file, revision=revision)
        if cached is None:
            cached = huggingface_hub.hf_hub_download(name, file, revision=revision)
    except RemoteEntryNotFoundError:
        return None
    except GatedRepoError as error:
        raise ModelError(
            f"The encoder {name} is gated. Ask for access on its page on the Hugging Face hub, "
            "and then log in with `hf auth login` or set HF_TOKEN."
        ) from error
    except (OSError, ValueError) as error:
        raise ModelError(
            f"Cannot get the encoder {name}: it is not a folder, and the Hugging Face hub did not "
            f"give it ({first_sentence(error)}) Check the name and the connection, or pass a "
            "downloaded folder as --text-reader. `--text-reader lstm` needs neither."
        ) from error
    return Path(cached) if isinstance(cached, str) else None


def first_sentence(error: Exception) -> str:
    """The start of a long error message from the hub's client or from transformers."""
    return str(error).strip().partition("\n")[0].partition(". ")[0].rstrip(".") + "."
