import io
import itertools
import threading

import numpy as np
import pytest

from framevec._util.npy import from_npy, to_npy
from framevec._util.parallel import CHUNK, in_chunks, in_threads


@pytest.mark.parametrize("array", [np.arange(6.0).reshape(2, 3).T, np.empty((0, 4), np.int8)])
def test_npy_agrees_with_numpy(array):
    np.save(file := io.BytesIO(), np.ascontiguousarray(array))
    assert to_npy(array) == file.getvalue()
    for content in (file.getvalue(), np.frombuffer(file.getvalue(), np.uint8)):
        np.testing.assert_array_equal(from_npy(content), array, strict=True)


def test_npy_never_unpickles():
    np.save(file := io.BytesIO(), np.array([{}], object))
    with pytest.raises(ValueError):
        from_npy(file.getvalue())


def test_a_thread_map_keeps_order_and_takes_few_items_ahead():
    items = itertools.count()
    assert list(itertools.islice(in_threads(str, items, 2), 20)) == [*map(str, range(20))]
    assert next(items) < 30


@pytest.mark.parametrize("count", [0, CHUNK - 1, CHUNK, 3 * CHUNK + 1])
def test_only_whole_chunks_start_threads(count):
    results = in_chunks(lambda chunk: [(n, threading.get_ident()) for n in chunk], range(count))
    found = [(n, thread == threading.get_ident()) for n, thread in results]
    assert found == [(n, count < CHUNK) for n in range(count)]
