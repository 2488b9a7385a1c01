"""search() and bdrate(), beside the command."""

import json
import subprocess

import acuity
import pytest
from clips import COMMAND, make_clip, write_y4m

PSNR = {"models": [], "features": "psnr", "backend": "cpu"}
FAST = "-preset ultrafast -threads 1"


@pytest.fixture
def source(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("XDG_CACHE_HOME", str(tmp_path / "cache"))
    return write_y4m(tmp_path / "source.y4m", make_clip()[0])


def command_json(*arguments):
    return json.loads(subprocess.run([COMMAND, *arguments], check=True, capture_output=True).stdout)


def test_a_search_is_the_commands(source, tmp_path):
    frames = []
    found = acuity.search(
        source, {"psnr": 33}, FAST, cache=False, progress=lambda done, _: frames.append(done)
    )
    found.save("found.json")
    own = command_json("search", source, "--target", "psnr=33", "-o", "-", "--", *FAST.split())
    assert json.loads((tmp_path / "found.json").read_text()) == own
    assert (found.crf, found.scores, found.met) == (own["crf"], own["scores"], True)
    assert {probe.crf: probe.met for probe in found.probes}[found.crf + 1] is False
    assert frames[-1] == sum(probe.frames for probe in found.probes)

    kept = acuity.search(source, "psnr=33", FAST.split(), keep=tmp_path / "kept.mp4")
    assert acuity.score(source, kept.file, **PSNR).mean("psnr_y") == found.scores["psnr_y"]
    with pytest.raises(acuity.OutputError, match="something other"):
        found.save(kept.file)


def test_a_search_that_fails(source):
    missed = acuity.search(source, ["psnr=59"], FAST, crf_min=25)
    assert (missed.met, missed.crf) == (False, 25)
    with pytest.raises(acuity.InputError, match="invalid tune"):
        acuity.search(source, 90, ["-tune", "nonsense"])
    with pytest.raises(acuity.UsageError, match="frame_cnt"):
        acuity.search(source, 90, frame_cnt=3)

    def interrupt(done, total):
        raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt):
        acuity.search(source, "psnr=30", FAST, progress=interrupt)


def test_bd_rates_are_the_commands(source, tmp_path):
    outputs = [
        word
        for preset in ("ultrafast", "fast")
        for crf in ("18", "24", "30")
        for word in ("-preset", preset, "-crf", crf, f"{preset}{crf}.mp4")
    ]
    subprocess.run(["ffmpeg", "-v", "error", "-i", source, *outputs], check=True)
    sets = {"old": "ultrafast*.mp4", "new": sorted(tmp_path.glob("fast*.mp4"))}
    found = acuity.bdrate(source, sets, scores="psnr", models=[])
    (own,) = command_json(
        "bdrate", source, "-n", "--feature=psnr", "--set=old=ultra*", "--set=new=fast*", "-o-"
    )["bd_rates"]
    assert found.bd_rates == [
        acuity.BdRate("old", "new", "psnr_y", own["percent"], (own["from"], own["to"]), own["bd_score"])
    ]
    assert found.hull("old", "psnr_y")[-1].file == "ultrafast18.mp4"
    for name, start in (("bd.json", "{"), ("bd.csv", "set,file,"), ("bd.html", "<!DOCTYPE html>")):
        found.save(name)
        assert (tmp_path / name).read_text().startswith(start)

    results = [encode.result for encode in found.encodes]
    results[0].save("first.json")
    assert (
        acuity.bdrate(None, {"old": ["first.json", *results[1:3]], "new": results[3:]}).bd_rates
        == found.bd_rates
    )
    with pytest.raises(acuity.CurveError, match=r"only one point, '.*fast18\.mp4'") as caught:
        acuity.bdrate(None, {"old": results[:3], "new": results[3:4]})
    assert len(caught.value.comparison.encodes) == 4


def test_short_forms(pair):
    short = acuity.score(*pair, models=["neg", "4k"], features="ssim", fail_below=101, frames=("80ms", None))
    assert short.headlines == ["vmaf", "4k", "float_ssim"]
    assert (short.checks[0].subject, short.verdict, short.frames[0]) == ("vmaf", "fail", 2)
    assert short.mean() == acuity.score(*pair, models="vmaf_v0.6.1neg", frames=(2, None)).mean()
