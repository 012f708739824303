"""The npy format in memory, without the copies that `np.save` and `np.load` make."""

import io

import numpy as np

_MAX_HEADER_BYTES = 4096


def to_npy(array: np.ndarray) -> memoryview:
    """The bytes that `np.save` writes for the array in C order."""
    header = io.BytesIO()
    layout = {"descr": array.dtype.str, "fortran_order": False, "shape": array.shape}
    np.lib.format.write_array_header_1_0(header, layout)
    content = bytearray(header.tell() + array.nbytes)
    content[: header.tell()] = header.getvalue()
    np.ndarray(array.shape, array.dtype, content, header.tell())[...] = array
    return memoryview(content)


def from_npy(content: bytes | memoryview | np.ndarray) -> np.ndarray:
    """A view of the array in an npy file's bytes. Damaged or pickled content is a `ValueError`."""
    header = io.BytesIO(bytes(content[:_MAX_HEADER_BYTES]))
    np.lib.format.read_magic(header)
    shape, _, dtype = np.lib.format.read_array_header_1_0(header)
    return np.frombuffer(content, dtype, offset=header.tell()).reshape(shape)
