import json
import os
import pickle
import signal
import subprocess
import sys
import threading
from pathlib import Path

import acuity
import numpy as np
import pytest
from clips import COMMAND, bits_of, command_log, make_clip, write_pair, write_y4m, y4m_bytes

ROOT = Path(__file__).resolve().parents[2]
# The program that CMake has built, where CI names it. Otherwise the package's own.
NATIVE_COMMAND = os.environ.get("ACUITY_TEST_COMMAND", COMMAND)


def assert_is_log(result, log):
    assert result.frames.tolist() == [frame["frameNum"] for frame in log["frames"]]
    assert result.names == list(log["frames"][0]["metrics"])
    for name, pooled in log["pooled_metrics"].items():
        assert result[name].tolist() == [frame["metrics"][name] for frame in log["frames"]]
        for figure in ("min", "max", "mean", "harmonic_mean"):
            assert getattr(result, figure)(name) == pooled[figure]
    assert result.aggregates == log["aggregate_metrics"]


@pytest.mark.parametrize(
    ("shape", "options", "flags"),
    [
        ({}, {}, []),
        (
            {"bits": 10},
            {"models": ["vmaf_v0.6.1", "vmaf_v0.6.1neg"], "features": {"psnr": {"enable_apsnr": True}}},
            [
                *("-m", "version=vmaf_v0.6.1", "-m", "version=vmaf_v0.6.1neg:name=vmaf_v0.6.1neg"),
                *("--feature", "psnr=enable_apsnr=true"),
            ],
        ),
        (
            {},
            {"models": [], "features": ["psnr", "float_ssim"]},
            ["-n", "--feature=psnr", "--feature=float_ssim"],
        ),
        ({}, {"frames": (2, None), "subsample": 2}, ["--frames=2:", "--subsample=2"]),
        ({}, {"display": (128, 80), "scaler": "lanczos"}, ["--display=128x80", "--scaler=lanczos"]),
    ],
)
def test_scores_have_the_bits_of_the_command(tmp_path, shape, options, flags):
    pair = write_pair(tmp_path, **shape)
    assert_is_log(acuity.score(*pair, **options), command_log(*pair, *flags, command=NATIVE_COMMAND))


def test_a_real_pair_of_containers():
    clips = [ROOT.parent / "shared/clips" / name for name in ("seeking_720x480.mp4", "seeking_384x288.mp4")]
    if not clips[0].exists():
        pytest.skip("there is no ../shared")
    result = acuity.score(*clips, frame_cnt=5)
    assert_is_log(result, command_log(*clips, "--frame_cnt=5", command=NATIVE_COMMAND))
    assert result.details["distorted"]["codec"] == "h264"


def test_the_package_brings_the_command(pair):
    assert_is_log(acuity.score(*pair), command_log(*pair))
    missing = subprocess.run([COMMAND, pair[0], "missing.y4m"], capture_output=True, text=True)
    assert missing.returncode == 255
    assert "missing.y4m" in missing.stderr


def test_statistics_and_pandas(pair):
    result = acuity.score(*pair)
    assert result.percentile("vmaf", 5) == pytest.approx(np.percentile(result["vmaf"], 5), rel=1e-14)
    assert result.median() == pytest.approx(np.median(result["vmaf"]), rel=1e-14)
    assert result.stddev() == pytest.approx(np.std(result["vmaf"]), rel=1e-12)
    table = result.to_pandas()
    assert list(table.columns) == result.names
    assert table.loc[3, "vmaf"] == result["vmaf"][3]
    assert "8 frames, vmaf" in repr(result)
    with pytest.raises(KeyError, match="the scores are: .*vmaf"):
        result.mean("psnr_y")
    with pytest.raises(acuity.UsageError):
        result.percentile("vmaf", 101)


@pytest.mark.parametrize("extension", ["json", "xml", "csv", "jsonl"])
def test_a_saved_log_keeps_every_bit(pair, tmp_path, extension):
    result = acuity.score(*pair, features="psnr")
    result.save(tmp_path / f"log.{extension}")
    assert bits_of(acuity.load(tmp_path / f"log.{extension}")) == bits_of(result)


def test_a_saved_log_is_the_commands(pair, tmp_path):
    acuity.score(*pair, backend="cpu").save(tmp_path / "log.json")
    saved = json.loads((tmp_path / "log.json").read_text())
    assert saved | {"fps": 0} == command_log(*pair, command=NATIVE_COMMAND) | {"fps": 0}


def test_saving_replaces_a_log_but_never_a_video(pair, tmp_path):
    result, video = acuity.score(*pair), pair[0].read_bytes()
    with pytest.raises(acuity.OutputError, match=pair[0].name):
        result.save(pair[0])
    assert pair[0].read_bytes() == video
    acuity.score(*pair, frame_cnt=2).save(tmp_path / "log.json")
    result.save(tmp_path / "log.json")
    assert bits_of(acuity.load(tmp_path / "log.json")) == bits_of(result)


def test_pickled_ranges_merge_into_one_run(pair):
    options = {"features": "psnr=enable_apsnr=true"}
    pieces = [acuity.score(*pair, frames=frames, **options) for frames in ((5, None), (0, 2), (2, 5))]
    merged = acuity.merge(pickle.loads(pickle.dumps(pieces)))
    assert bits_of(merged) == bits_of(acuity.score(*pair, **options))
    assert "apsnr_y" in merged.aggregates


def test_a_bad_encode_of_a_ladder_fails_alone(pair, tmp_path):
    missing, good = acuity.score_ladder(pair[0], [tmp_path / "missing.y4m", pair[1]])
    assert isinstance(missing.error, acuity.InputError)
    assert type(pickle.loads(pickle.dumps(missing)).error) is acuity.InputError
    assert good.error is None
    assert bits_of(good) == bits_of(acuity.score(*pair))


@pytest.mark.parametrize(
    ("options", "error", "text"),
    [
        ({"models": "vmaf_v9"}, acuity.ModelError, "vmaf_v9"),
        ({"models": Path("missing.json")}, acuity.ModelError, "missing.json"),
        ({"features": "psnrr"}, acuity.OptionError, "psnrr"),
        ({"features": "float_ms_ssim"}, acuity.UnsupportedError, "ms_ssim"),
        ({"backend": "abacus"}, acuity.UsageError, "abacus"),
        ({"backend": "cuda", "device": 999}, acuity.DeviceError, "cuda"),
        ({"threads": -1}, acuity.UsageError, "threads"),
        ({"scaler": "a\0b"}, acuity.UsageError, "null byte"),
        ({"feature": "psnr"}, TypeError, "did you mean 'features'"),
    ],
)
def test_each_mistake_has_its_exception(pair, options, error, text):
    with pytest.raises(error, match=text):
        acuity.score(*pair, **options)


def test_names_of_files_stay_names(pair, tmp_path, monkeypatch):
    expected = bits_of(acuity.score(*pair))
    monkeypatch.chdir(tmp_path)
    for name in ("-", "--help", os.fsdecode(b"\xff.y4m")):
        os.link(pair[1], name)
        assert bits_of(acuity.score(pair[0], name)) == expected
    with pytest.raises(acuity.InputError, match="xfe"):
        acuity.score(pair[0], os.fsdecode(b"\xfe.y4m"))
    with pytest.raises(acuity.OutputError, match="no_folder"):
        acuity.score(*pair).save("no_folder/log.json")


@pytest.mark.parametrize("ending", ["", "\0", "\ud800"])
def test_messages_hide_the_secrets_of_an_address(pair, ending):
    with pytest.raises(acuity.AcuityError, match="host/a.mp4") as caught:
        acuity.score(pair[0], f"none://me:hunter2@host/a.mp4{ending}?token=hunter2")
    assert "hunter2" not in str(caught.value)


def test_a_truncated_file_keeps_its_scores(pair):
    whole = acuity.score(*pair)
    pair[1].write_bytes(pair[1].read_bytes()[:-100])
    with pytest.raises(acuity.BrokenInputError, match="truncated") as caught:
        acuity.score(*pair)
    assert caught.value.partial["vmaf"][:6].tolist() == whole["vmaf"][:6].tolist()


def test_warnings_are_kept_and_issued(tmp_path):
    reference, distorted = make_clip()
    short = write_y4m(tmp_path / "short.y4m", tuple(plane[:5] for plane in distorted))
    with pytest.warns(acuity.AcuityWarning, match="ends before") as issued:
        result = acuity.score(write_y4m(tmp_path / "ref.y4m", reference), short)
    assert result.warnings == [str(issued[0].message)]
    assert issued[0].filename == __file__


def test_progress(pair, capsys):
    calls = []
    acuity.score(*pair, progress=lambda done, total: calls.append((done, total)))
    assert calls[-1] == (8, 8)
    acuity.score(*pair)
    assert capsys.readouterr().err == ""
    acuity.score(*pair, progress=True)
    assert "8/8" in capsys.readouterr().err


def test_python_threads_run_meanwhile(pair, tmp_path):
    """The run can end only if this process's other thread gets to feed it."""
    os.mkfifo(tmp_path / "pipe")
    threading.Thread(target=(tmp_path / "pipe").write_bytes, args=[pair[1].read_bytes()], daemon=True).start()
    assert bits_of(acuity.score(pair[0], tmp_path / "pipe")) == bits_of(acuity.score(*pair))


def test_ctrl_c_ends_a_run_that_waits_and_keeps_its_scores(pair):
    reading, writing = os.pipe()
    os.write(writing, y4m_bytes(tuple(plane[:5] for plane in make_clip()[1])))

    def press_ctrl_c(done, total):
        if done == 5:
            signal.raise_signal(signal.SIGINT)

    previous = signal.signal(signal.SIGINT, signal.default_int_handler)
    try:
        with pytest.raises(KeyboardInterrupt) as caught:
            acuity.score(pair[0], f"/dev/fd/{reading}", progress=press_ctrl_c)
    finally:
        signal.signal(signal.SIGINT, previous)
        os.close(reading)
        os.close(writing)
    assert caught.value.results[0]["vmaf"].tolist() == acuity.score(*pair)["vmaf"][:4].tolist()


def test_importing_is_light():
    code = "import sys, acuity; sys.exit(bool({'numpy', 'pandas', 'distributed', 'tqdm'} & set(sys.modules)))"
    subprocess.run([sys.executable, "-c", code], check=True)
