"""The tests run against the installed package: see docs/python.md."""

import pytest
from clips import write_pair


@pytest.fixture
def pair(tmp_path):
    return write_pair(tmp_path)
