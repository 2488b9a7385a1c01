"""The typed keywords against the engine's table of flags."""

import typing

from acuity import _native
from acuity.options import ArrayOptions, Options

KEYWORDS = {"model": "models", "feature": "features"}
TABLE = {KEYWORDS.get(name, name): entry for name, entry in _native.options.items()}


def test_each_flag_for_python_has_its_typed_keyword():
    assert set(Options.__annotations__) == set(TABLE)
    assert set(ArrayOptions.__annotations__) == {
        name for name, (_, for_arrays) in TABLE.items() if for_arrays
    }


def test_the_switches_are_the_boolean_keywords():
    booleans = {name for name, kind in typing.get_type_hints(Options).items() if kind == bool | None}
    assert booleans == {name for name, (form, _) in TABLE.items() if form == "switch"}
