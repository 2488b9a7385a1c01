"""Takes in the arrays of NumPy, PyTorch, CuPy, JAX and others, without copying them."""

import sys
from contextlib import AbstractContextManager, nullcontext
from typing import Any, TypeAlias

from acuity import _native
from acuity.errors import InputError

Array: TypeAlias = Any
"""Whatever has DLPack's methods or the buffer protocol: (height, width), or (frames, height, width)."""

Picture: TypeAlias = Array | tuple[Array, Array, Array]
"""Luma alone; or Y, Cb and Cr; or one array whose further, last axis is R, G, B and perhaps alpha."""

_DLPACK_CUDA_DEVICES = (2, 13)  # device memory and managed memory
_LEGACY_DEFAULT_STREAM = 1


def is_array(value: object) -> bool:
    return hasattr(value, "__dlpack__") or isinstance(value, memoryview)


def _own_device(array: Array) -> AbstractContextManager[object]:
    """PyTorch shares a tensor, and CuPy orders its stream, only while the array's GPU is the current one."""
    torch = sys.modules.get("torch")
    device = getattr(array, "device", None)
    if torch is not None and isinstance(array, torch.Tensor):
        device = torch.cuda.device(device)
    return device if isinstance(device, AbstractContextManager) else nullcontext()


def _shared(array: Array, role: str) -> object:
    if not is_array(array):
        raise InputError(f"{role} must be an array or a tuple of arrays, not {type(array).__name__}")
    if isinstance(array, memoryview) or array.__dlpack_device__()[0] not in _DLPACK_CUDA_DEVICES:
        return array
    # The engine reads on this stream. Naming it makes the producer order that after its own writes.
    try:
        with _own_device(array):
            return array.__dlpack__(stream=_LEGACY_DEFAULT_STREAM)
    except BufferError as error:
        raise InputError(f"{role} cannot be shared: {error}") from error


def to_planes(picture: Picture, role: str) -> _native.Planes:
    arrays = picture if isinstance(picture, tuple | list) else (picture,)
    return _native.Planes([_shared(array, role) for array in arrays], role)


def to_pair(reference: Picture, distorted: Picture) -> tuple[_native.Planes, _native.Planes]:
    pair = to_planes(reference, "the reference"), to_planes(distorted, "the distorted picture")
    if pair[0].frames() != pair[1].frames():
        raise InputError(f"the reference has {pair[0].frames()} frames, and the other {pair[1].frames()}")
    return pair
