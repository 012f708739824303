"""The names of pretrained encoders, which can be told from paths without importing torch."""

import re
from pathlib import Path

SHORT_NAMES = {
    "english": "sentence-transformers/all-MiniLM-L6-v2",
    "multilingual": "sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2",
    "bert": "google-bert/bert-base-uncased",
    "albert": "albert/albert-base-v2",
    "roberta": "FacebookAI/roberta-base",
    "mbert": "google-bert/bert-base-multilingual-cased",
    "kobert": "monologg/kobert",
}
_HUB_NAME = re.compile(r"[\w-][\w.-]*/[\w.-]+")
_FILE_SUFFIXES = ".txt", ".vec", ".bin", ".gz", ".xz", ".bz2"


def names_an_encoder(name: str) -> bool:
    """Whether a name for vectors means an encoder. A mistyped path is not taken to the hub."""
    path = Path(name)
    if path.exists():
        return (path / "config.json").is_file()
    like_a_path = path.parent.exists() or path.suffix in _FILE_SUFFIXES
    return name in SHORT_NAMES or (bool(_HUB_NAME.fullmatch(name)) and not like_a_path)
