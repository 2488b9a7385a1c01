import csv
import io
import random
from contextlib import suppress
from pathlib import Path

import acuity
import pytest
from acuity.batch import Job, JobListError, Outcome, Summary, read_jobs, run
from acuity.batch.ranges import cut
from acuity.batch.shares import divide

PLAIN = "reference,distorted,subsample,crf\nré.mov,a b.mp4,2,23\nré.mov,c.mp4,,28\n"


def read(tmp_path, content):
    (tmp_path / "jobs.csv").write_bytes(content if isinstance(content, bytes) else content.encode())
    return read_jobs(tmp_path / "jobs.csv")


@pytest.mark.parametrize(
    "content",
    [
        PLAIN,
        PLAIN.replace(",", ";").replace("\n", "\r\n").encode("utf-8-sig"),
        PLAIN.replace(",", "\t").encode("utf-16"),
        PLAIN.replace("\n", "\r").encode("cp1252"),
        PLAIN.replace("reference,distorted,subsample", ' Reference , "DISTORTED",Sub-sample'),
        "sep=;\nSpring catalogue;;;\n\n" + PLAIN.replace(",", ";").replace("\n", ";;\n;;;\n"),
        PLAIN.replace(",2,", ",2.0,").replace("28\n", "28\n# the end"),
    ],
)
def test_lists_as_spreadsheets_save_them(tmp_path, content):
    assert [(j.reference, j.distorted, j.options, j.notes) for j in read(tmp_path, content)] == [
        (f"{tmp_path}/ré.mov", f"{tmp_path}/a b.mp4", {"subsample": 2}, {"crf": "23"}),
        (f"{tmp_path}/ré.mov", f"{tmp_path}/c.mp4", {}, {"crf": "28"}),
    ]


def test_model_files_lie_beside_the_list(tmp_path):
    (job,) = read(tmp_path, "ref,encode,model\na,/b,vmaf_v0.6.1 'my model.json' name=x:path=m/n.json\n")
    assert job.distorted == "/b"
    assert job.options["models"] == [
        "vmaf_v0.6.1",
        tmp_path / "my model.json",
        f"name=x:path={tmp_path}/m/n.json",
    ]


@pytest.mark.parametrize(
    ("content", "text"),
    [
        ("", "no header row"),
        ("a.mov,b.mp4\n", "no header row"),
        (b"PK\x03\x04", "save it as CSV"),
        ("reference,distorted\n", "no rows"),
        ("reference,distorted,Encode\n", "row 1: two columns are 'distorted'"),
        ("reference,distorted\n\na,\n,b\n", "row 3: the column 'distorted' is empty\nrow 4: .*'reference'"),
        ("reference,distorted\na,b,c.mp4\n", "row 2: 'c.mp4' has no heading"),
        ("reference;distorted;frame_cnt\na;b;1.000\n", "row 2: frame_cnt .* not '1.000'"),
        ('reference,distorted,title\na,b,"Up\nc,d,Down\n', "row 2: a quote is left open"),
        ("reference,distorted,scaler\na,b,\na,c,best\n", "row 3: .*scaler 'best'"),
        ("reference,distorted,features\na,b,psnrr\n", "row 2: .*psnrr"),
        ("reference,distorted,width\na,b,1920\n", "row 2: raw video also needs"),
        ("reference,distorted\na,b\na,b\n", "row 3: it repeats row 2"),
        ("reference,distorted,name\na,b,x\na,c,X\n", "row 3: it has the name of row 2"),
    ],
)
def test_a_mistake_is_named_with_its_row_before_anything_runs(tmp_path, content, text):
    with pytest.raises(JobListError, match=text):
        run(read(tmp_path, content), tmp_path / "out")
    assert not (tmp_path / "out").exists()


def test_a_misspelt_column_gets_a_warning(tmp_path):
    with pytest.warns(acuity.AcuityWarning, match="did you mean 'features'"):
        read(tmp_path, "reference,distorted,featurs\na,b,psnr\n")


@pytest.mark.filterwarnings("ignore::acuity.AcuityWarning")
def test_a_damaged_list_is_read_or_refused(tmp_path):
    chance = random.Random(1)
    accepted = 0
    for _ in range(500):
        data = bytearray(PLAIN.encode())
        for _ in range(chance.randint(1, 4)):
            place = chance.randrange(len(data))
            data[place : place + chance.randint(0, 2)] = chance.choice(b",;\"'\r\n\t\0\xff#=~9").to_bytes()
        with suppress(JobListError):
            assert all(
                isinstance(job, Job) and job.reference and job.distorted
                for job in read(tmp_path, bytes(data))
            )
            accepted += 1
    assert 0 < accepted < 500


def test_formulas_stay_text_in_the_summary():
    notes = {"=heading": "@SUM(A1)", "status": "-2+3", "gain": "-3.5", "list": "a;=1+1"}
    outcome = Outcome("+name", "=cmd|x", " =1", notes, "ok", figures={"vmaf_mean": -0.5})
    (row,) = csv.DictReader(io.StringIO(Summary([outcome], Path("summary.csv")).as_csv().decode()))
    assert {heading: cell for heading, cell in row.items() if cell} == {
        **{
            "name": "'+name",
            "reference": "'=cmd|x",
            "distorted": "' =1",
            "status": "ok",
            "vmaf_mean": "-0.5",
        },
        **{"'=heading": "'@SUM(A1)", "status_note": "'-2+3", "gain": "-3.5", "list": "a;'=1+1"},
    }


def test_ranges_cover_the_clip_and_never_start_where_an_encode_ends():
    chance = random.Random(2)
    for _ in range(500):
        lengths = {chance.randint(1, 60) for _ in range(chance.randint(1, 4))}
        most = chance.randint(1, 30)
        starts, ends = zip(*cut(lengths, most), strict=True)
        assert (0, *ends) == (*starts, None)
        assert not lengths.intersection(starts)
        sizes = [end - start for start, end in zip(starts, [*ends[:-1], max(lengths)], strict=True)]
        assert 0 < min(sizes) <= max(sizes) <= most + len(lengths)


def test_cores_are_divided_without_overlap():
    assert [divide(range(10), seat, 3) for seat in range(3)] == [[0, 1, 2], [3, 4, 5], [6, 7, 8, 9]]
    assert [divide([4, 6], seat, 4) for seat in range(4)] == [[4], [4], [6], [6]]
