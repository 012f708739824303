"""The fastest peer in parsing: MiniLM as a bare int8 ONNX graph, which only encodes."""

from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import onnxruntime
import tokenizers
from huggingface_hub import hf_hub_download

from framevec._util.parallel import usable_cores

MODEL = "Xenova/all-MiniLM-L6-v2"
BATCH = 32


class BareGraph:
    """One text gets every core. In bulk, each core reads batches of texts of like length."""

    def __init__(self) -> None:
        self._tokenizer = tokenizers.Tokenizer.from_file(hf_hub_download(MODEL, "tokenizer.json"))
        self._tokenizer.enable_padding()
        self._on_all, self._on_one = self._session(usable_cores()), self._session(1)

    def encode(self, text: str) -> np.ndarray:
        return self._run(self._on_all, [self._tokenizer.encode(text)])

    def encode_many(self, texts: Sequence[str]) -> list[np.ndarray]:
        def run(first: int) -> np.ndarray:
            batch = self._tokenizer.encode_batch_fast(ordered[first : first + BATCH])
            return self._run(self._on_one, batch)

        ordered = sorted(texts, key=len)
        with ThreadPoolExecutor(usable_cores()) as pool:
            return [*pool.map(run, range(0, len(texts), BATCH))]

    @staticmethod
    def _session(threads: int) -> onnxruntime.InferenceSession:
        options = onnxruntime.SessionOptions()
        options.intra_op_num_threads = threads
        graph = hf_hub_download(MODEL, "onnx/model_quantized.onnx")
        return onnxruntime.InferenceSession(graph, options)

    @staticmethod
    def _run(session: onnxruntime.InferenceSession, batch: list[tokenizers.Encoding]) -> np.ndarray:
        ids, mask = np.array([e.ids for e in batch]), np.array([e.attention_mask for e in batch])
        inputs = {"input_ids": ids, "attention_mask": mask, "token_type_ids": 0 * ids}
        return (session.run(None, inputs)[0] * mask[..., None].astype(np.float32)).sum(axis=1)
