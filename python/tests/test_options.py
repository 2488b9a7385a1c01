"""The typed keywords against the engine's table of flags."""

import typing

from acuity import _native
from acuity.batch.jobs import Job, check_jobs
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


def test_a_batch_names_and_identifies_a_job_as_its_first_format_did():
    options = {
        "display": (64, 48),
        "features": {"psnr": {"enable_apsnr": True}},
        "frame_cnt": 5,
        "models": [],
        "strict": True,
        "threads": 2,
    }
    (rung,) = check_jobs([Job("/ref.y4m", "/dis.y4m", options=options)], {})
    assert (rung.name, rung.settings) == ("dis-63316726", "4c384c5fc3dfc68505ace4230a8a8a75")
