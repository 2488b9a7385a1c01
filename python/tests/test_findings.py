"""Corrections, defects and verdicts, in single runs and in batches."""

import json
import pickle
import shlex
import subprocess
import sys
from pathlib import Path

import acuity
import numpy as np
import pytest
from acuity.batch import Job, read_jobs, run
from acuity.batch.cluster import local_cluster
from clips import bits_of, make_clip, write_y4m

pytestmark = pytest.mark.filterwarnings("ignore::acuity.AcuityWarning")

OPTIONS = {"models": [], "features": "psnr=enable_apsnr=true", "backend": "cpu"}
FRAMES = 60
BLACK = -1
EDITS = {
    "clean": [*range(FRAMES)],
    "late": [*range(17, FRAMES)],
    "dropped": [*range(19), *range(22, FRAMES)],
    "frozen": [*range(25), *[24] * 10, *range(35, FRAMES)],
    "leader": [*[BLACK] * 25, *range(FRAMES)],
    "short": [*[BLACK] * 25, *range(30)],
    "shorter": [*[BLACK] * 25, *range(24)],
}


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    """Each encode shows the frames of its edit."""
    folder = tmp_path_factory.mktemp("edits")
    reference, distorted = make_clip(FRAMES, noise=4)
    write_y4m(folder / "ref.y4m", reference)
    planes = [
        np.concatenate([p, np.full_like(p[:1], v)]) for p, v in zip(distorted, (16, 128, 128), strict=True)
    ]
    for name, frames in EDITS.items():
        write_y4m(folder / f"{name}.y4m", tuple(plane[frames] for plane in planes))
    return folder


@pytest.fixture(scope="module")
def client():
    with local_cluster(1) as client:
        yield client


def score(folder, name, **options):
    return acuity.score(folder / "ref.y4m", folder / f"{name}.y4m", **OPTIONS, **options)


def jobs_of(folder, *names):
    return [Job(folder / "ref.y4m", folder / f"{name}.y4m", name) for name in names]


def test_a_late_encode_gets_the_right_scores_and_a_finding(folder):
    late = score(folder, "late")
    assert late["psnr_y"].tolist() == score(folder, "clean")["psnr_y"][17:].tolist()
    assert [(f.code, f.defect, f.first, f.end) for f in late.findings] == [("late", True, 0, 17)]
    assert (late.coverage, late.checks, late.verdict) == ((60, 43), [], None)
    assert score(folder, "late", as_is=True).mean("psnr_y") < late.mean("psnr_y") - 10


def test_a_defect_fails_a_floor_unless_it_is_allowed(folder):
    failed = score(folder, "dropped", fail_below=["psnr_y=30", "psnr_y.p1=30"], fail_above="psnr_y.max=50")
    assert [(check.kind, check.passed) for check in failed.checks] == [
        *[("floor", True)] * 2,
        ("ceiling", True),
        ("defect", False),
    ]
    assert failed.verdict == pickle.loads(pickle.dumps(failed)).verdict == "fail"
    assert failed.judge(fail_below="psnr_y=30", allow=["late", "dropped"]).verdict == "pass"
    assert failed.judge(fail_below="psnr_y=60", allow="dropped").verdict == "fail"
    assert score(folder, "leader", fail_below="psnr_y=30").verdict == "pass"


@pytest.mark.parametrize("options", [{}, {"subsample": 4}])
def test_a_batch_gives_the_bits_and_findings_of_single_runs(folder, client, tmp_path, options):
    options = {"fail_below": "psnr_y=20", **options}
    summary = run(jobs_of(folder, *EDITS), tmp_path, scheduler=client, range_frames=10, **OPTIONS, **options)
    for outcome in summary.outcomes:
        single, merged = score(folder, outcome.name, **options), acuity.load(outcome.log)
        assert bits_of(merged) == bits_of(single), outcome.name
        for member in ("findings", "coverage", "checks", "verdict", "warnings"):
            assert getattr(merged, member) == getattr(single, member), outcome.name
    rows = summary.rows()
    assert [row["defects"] for row in rows] == [None, "late", "dropped", "frozen", None, "short", "short"]
    assert [outcome.name for outcome in summary.outcomes if outcome.verdict == "pass"] == ["clean", "leader"]


def test_a_strict_batch_fails_as_a_single_run_does(folder, client, tmp_path):
    settings = {"scheduler": client, "range_frames": 10, "strict": True, **OPTIONS}
    (outcome,) = run(jobs_of(folder, "dropped"), tmp_path, **settings).failed
    with pytest.raises(acuity.InputError) as single:
        score(folder, "dropped", strict=True)
    assert outcome.error == str(single.value)
    assert bits_of(acuity.load(outcome.log)) == bits_of(single.value.partial)


def test_other_checks_judge_finished_jobs_without_scoring_them(folder, client, tmp_path):
    def verdicts(**checks):
        outcomes = run(
            jobs_of(folder, "clean", "late"), tmp_path, scheduler=client, **OPTIONS, **checks
        ).outcomes
        assert all(acuity.load(outcome.log).verdict == outcome.verdict for outcome in outcomes)
        return [(outcome.skipped, outcome.verdict) for outcome in outcomes]

    assert verdicts() == [(False, None)] * 2
    assert verdicts(fail_below="psnr_y=30") == [(True, "pass"), (True, "fail")]
    assert verdicts(fail_below="psnr_y=30") == [(True, "pass"), (True, "fail")]
    assert verdicts(fail_below="psnr_y=30", allow="late") == [(True, "pass")] * 2
    assert verdicts(fail_below="psnr_y=60") == [(True, "fail")] * 2


def test_jobs_that_the_first_release_warned_of_are_scored_again(folder, client, tmp_path):
    jobs = jobs_of(folder, "clean", "late")
    run(jobs, tmp_path, scheduler=client, **OPTIONS)
    for path in (tmp_path / "state").glob("*.json"):
        record = json.loads(path.read_text())
        keys = ("format_version", "log_bytes", "identity", "figures", "warnings")
        path.write_text(json.dumps({key: record[key] for key in keys}))
    assert [o.skipped for o in run(jobs, tmp_path, scheduler=client, **OPTIONS).outcomes] == [True, False]


def test_a_master_playlist_is_a_ladder(folder, client, tmp_path):
    flags = shlex.split("-map 0 -map 0 -c:v libx264 -b:v:0 400k -b:v:1 60k -f hls -hls_playlist_type vod")
    variants = ["-master_pl_name", "master.m3u8", "-var_stream_map", "v:0 v:1", tmp_path / "v%v.m3u8"]
    subprocess.run(["ffmpeg", "-v", "error", "-i", folder / "ref.y4m", *flags, *variants], check=True)
    files = (folder / "ref.y4m", tmp_path / "master.m3u8")
    with pytest.raises(acuity.UsageError, match="2 variants; score_ladder"):
        acuity.score(*files, **OPTIONS)
    means = [acuity.score(files[0], tmp_path / f"v{n}.m3u8", **OPTIONS).mean("psnr_y") for n in (0, 1)]
    assert means[0] > means[1]
    assert [result.mean("psnr_y") for result in acuity.score_ladder(files[0], files[1:], **OPTIONS)] == means
    rows = run([Job(*files, "hls")], tmp_path / "out", scheduler=client, **OPTIONS).rows()
    assert [(row["name"], row["psnr_y_mean"]) for row in rows] == [("hls-1", means[0]), ("hls-2", means[1])]


def test_the_command_exits_with_3_and_takes_settings_from_rows(folder, tmp_path):
    rows = ["ref,dis,name,Allow,As is,Offset", "ref.y4m,late.y4m,a,,,", "ref.y4m,late.y4m,b,late,,17"]
    (folder / "jobs.csv").write_text("\n".join([*rows, "ref.y4m,leader.y4m,c,,Yes,"]))
    assert read_jobs(folder / "jobs.csv")[1].options == {"allow": ["late"], "offset": "17"}
    command = [Path(sys.executable).with_name("acuity-batch"), folder / "jobs.csv", "-o", tmp_path]
    flags = ["--workers", "1", "--feature", "psnr", "--fail_below", "psnr_y=30"]
    done = subprocess.run([*command, *flags], capture_output=True, text=True)
    assert done.returncode == 3, done.stderr
    assert [line.split(": ")[2] for line in done.stderr.splitlines() if ": fail: " in line] == ["a", "c"]
