"""The processors that can do the scoring."""

from dataclasses import dataclass

from acuity import _native


@dataclass(frozen=True)
class Device:
    """`backend` and `index` are the values for the options `backend` and `device`."""

    backend: str
    index: int
    name: str
    software: bool = False
    """A GPU driver that runs on the CPU, which `backend="auto"` never takes."""


def list_devices() -> list[Device]:
    """The devices that can be used, the CPU first. Loads the GPU drivers."""
    return [Device(*device) for device in _native.devices()]
