"""Stand-ins for arrays on a GPU that is not the current one. test_cuda.py has the real case."""

import sys
from contextlib import contextmanager
from types import SimpleNamespace

import pytest
from acuity import arrays


class Tensor:
    current = 0
    device = "cuda:1"

    def __dlpack_device__(self):
        return 2, 1

    def __dlpack__(self, stream):
        if Tensor.current != 1:
            raise BufferError("the tensor's device is not the current one")
        return "capsule"


@contextmanager
def current_device(device):
    Tensor.current = int(device[-1])
    yield
    Tensor.current = 0


@pytest.mark.parametrize("library", ["torch", "cupy"])
def test_an_array_is_shared_while_its_own_gpu_is_current(monkeypatch, library):
    tensor = Tensor()
    if library == "torch":
        torch = SimpleNamespace(Tensor=Tensor, cuda=SimpleNamespace(device=current_device))
        monkeypatch.setitem(sys.modules, "torch", torch)
    else:
        tensor.device = current_device(tensor.device)
    assert arrays._shared(tensor, "the reference") == "capsule"
    assert Tensor.current == 0
