import json
import pickle
import sys
import threading

import acuity
import numpy as np
import pytest
from clips import bits_of, frames_of, make_clip, write_pair

PSNR = {"features": "psnr=enable_apsnr=true"}


class OnlyDLPack:
    """Stands for the tensor of another library."""

    def __init__(self, array):
        self.array = array

    def __dlpack__(self, **arguments):
        return self.array.__dlpack__(**arguments)

    def __dlpack_device__(self):
        return self.array.__dlpack_device__()


@pytest.mark.parametrize("shape", [{}, {"bits": 10}, {"width": 97, "height": 65}])
@pytest.mark.parametrize("threads", [1, 3])
def test_arrays_have_the_bits_of_files(tmp_path, shape, threads):
    expected = bits_of(acuity.score(*write_pair(tmp_path, **shape), **PSNR))
    reference, distorted = make_clip(**shape)
    options = {"bitdepth": shape.get("bits"), "threads": threads, **PSNR}
    assert bits_of(acuity.score(reference, distorted, **options)) == expected
    assert bits_of(acuity.score(frames_of(reference), frames_of(distorted), **options)) == expected
    assert bits_of(acuity.score(reference, iter(frames_of(distorted)), **options)) == expected


def test_arrays_take_their_colour_as_arguments(tmp_path):
    target = {
        "colorspace": {"range": "limited", "primaries": "bt2020", "trc": "smpte2084", "matrix": "ictcp"},
        "pixel_format": "420",
        "bit_depth": 16,
    }
    regression = "svm_type nu_svr\nkernel_type linear\ntotal_sv 1\nrho 0\nSV\n1 1:1 \n"
    model = {
        "norm_type": "none",
        "feature_names": ["psnr_y"],
        "model": regression,
        "conversion_target": target,
    }
    (tmp_path / "hdr.json").write_text(json.dumps({"model_dict": model}))
    options = {"models": tmp_path / "hdr.json"}
    with pytest.raises(acuity.UsageError, match="color_trc_ref"):
        acuity.score(*make_clip(bits=10), bitdepth=10, **options)
    for part, name in {"primaries": "bt2020", "trc": "pq", "matrix": "bt2020nc"}.items():
        options |= {f"color_{part}_ref": name, f"color_{part}_dist": name}
    expected = bits_of(acuity.score(*write_pair(tmp_path, bits=10), **options))
    assert bits_of(acuity.score(*make_clip(bits=10), bitdepth=10, **options)) == expected


def test_luma_alone_gives_vmaf():
    reference, distorted = make_clip()
    assert bits_of(acuity.score(reference[0], distorted[0])) == bits_of(acuity.score(reference, distorted))
    assert acuity.score(reference[0][0], distorted[0][0]).frames.tolist() == [0]


@pytest.mark.parametrize(
    "view",
    [
        lambda a: np.pad(a, ((0, 0), (3, 1), (5, 2)))[:, 3:-1, 5:-2],
        lambda a: np.stack([a, a * 0], axis=-1)[..., 0],
        lambda a: a[::-1, ::-1, ::-1].copy()[::-1, ::-1, ::-1],
        np.asfortranarray,
        lambda a: a.view(np.int16),
        lambda a: np.frombuffer(a.tobytes(), a.dtype).reshape(a.shape),
        OnlyDLPack,
        memoryview,
    ],
    ids=["crop", "interleaved", "reversed", "fortran", "int16", "read-only", "dlpack", "buffer"],
)
def test_any_layout_is_read(view):
    reference, distorted = make_clip(frames=3, bits=10)
    result = acuity.score(tuple(map(view, reference)), tuple(map(view, distorted)), bitdepth=10, **PSNR)
    assert bits_of(result) == bits_of(acuity.score(reference, distorted, bitdepth=10, **PSNR))


def test_a_buffer_may_be_reused_at_once():
    reference, distorted = (clip[0] for clip in make_clip())

    def through_one_buffer(frames):
        buffer = np.empty_like(frames[0])
        for frame in frames:
            buffer[...] = frame
            yield buffer

    expected = bits_of(acuity.score(reference, distorted))
    clips = through_one_buffer(reference), through_one_buffer(distorted)
    assert bits_of(acuity.score(*clips, threads=3)) == expected


def test_a_scorer_gives_scores_as_they_become_final():
    reference, distorted = make_clip()
    expected = acuity.score(reference, distorted, **PSNR)
    seen = []
    with acuity.Scorer(threads=3, **PSNR) as scorer:
        for number, pictures in enumerate(zip(frames_of(reference), frames_of(distorted), strict=True)):
            scorer.push(*pictures)
            seen += scorer.take(wait=True)
            assert len(seen) == number
    seen += scorer.take()
    assert [(frame, scores["vmaf"]) for frame, scores in seen] == list(enumerate(expected["vmaf"]))
    assert bits_of(scorer.finish()) == bits_of(pickle.loads(pickle.dumps(scorer.result))) == bits_of(expected)
    with pytest.raises(acuity.UsageError, match="after the end"):
        scorer.push(reference, distorted)


def test_a_refused_frame_leaves_the_scorer_as_it_was():
    reference, distorted = (clip[0] for clip in make_clip())
    scorer = acuity.Scorer()
    scorer.push(reference[:3], distorted[:3])
    with pytest.raises(acuity.InputError, match="90x64 .* at frame 3, but the clip is 96x64"):
        scorer.push(reference[3], distorted[3, :, :90])
    scorer.push(reference[3:], distorted[3:])
    assert bits_of(scorer.finish()) == bits_of(acuity.score(reference, distorted))


def test_ctrl_c_keeps_the_final_scores():
    reference, distorted = make_clip()

    def interrupt(done, total):
        if done == 5:
            raise KeyboardInterrupt

    with pytest.raises(acuity.Interrupted) as caught:
        acuity.score(reference, distorted, progress=interrupt)
    (partial,) = caught.value.results
    assert partial["vmaf"].tolist() == acuity.score(reference, distorted)["vmaf"][:4].tolist()
    assert "cancelled" in str(partial.error)


def test_a_push_lets_go_of_the_gil():
    """With so long an interval, the other thread runs only if this one gives way."""
    reference, distorted = (clip[0] for clip in make_clip(frames=1, width=640, height=360))
    scorer = acuity.Scorer(threads=1, backend="cpu")
    go, ran = threading.Event(), []
    other = threading.Thread(target=lambda: ran.append(go.wait()))
    interval = sys.getswitchinterval()
    sys.setswitchinterval(1000)
    try:
        other.start()
        go.set()
        for _ in range(2000):
            if ran:
                break
            scorer.push(reference, distorted)
        assert ran
    finally:
        sys.setswitchinterval(interval)
        other.join()


LUMA = np.zeros((4, 64, 96), np.uint8)
DEEP = LUMA.astype(np.uint16)


@pytest.mark.parametrize(
    ("reference", "distorted", "options", "error", "text"),
    [
        (LUMA / 255, LUMA, {}, acuity.InputError, "reference must hold uint8"),
        (DEEP.astype(">u2"), DEEP, {"bitdepth": 10}, acuity.InputError, "byte order"),
        (DEEP, DEEP, {}, acuity.InputError, "needs a bitdepth"),
        (LUMA, LUMA, {"bitdepth": 10}, acuity.InputError, "8-bit samples"),
        (DEEP, DEEP + 64 * 940, {"bitdepth": 10}, acuity.InputError, "low bits"),
        (np.zeros((64, 96, 3), np.uint8), (LUMA[0],) * 3, {}, acuity.InputError, "is RGB, but the other"),
        (np.zeros((2, 64, 96, 2), np.uint8), LUMA, {}, acuity.InputError, "4 axes"),
        ((LUMA, LUMA), LUMA, {}, acuity.InputError, "2 planes"),
        ((LUMA, LUMA[:, :9], LUMA[:, :9]), LUMA, {}, acuity.InputError, "not 4:2:0"),
        ((LUMA, LUMA[:2], LUMA), LUMA, {}, acuity.InputError, "planes that differ"),
        (LUMA, LUMA[:3], {}, acuity.InputError, "4 frames, and the other 3"),
        (list(LUMA), list(LUMA[:3]), {}, acuity.InputError, "distorted clip ends after 3"),
        (LUMA[:, :0], LUMA[:, :0], {}, acuity.InputError, "each side"),
        (LUMA[:0], LUMA[:0], {}, acuity.BrokenInputError, "no frames"),
        ([None], [None], {}, acuity.InputError, "not NoneType"),
        (LUMA, 3, {}, acuity.UsageError, "not int"),
        (LUMA, "encode.mp4", {}, acuity.UsageError, "both be files"),
        (LUMA, LUMA, {"display": "64x64"}, acuity.UsageError, "is for files"),
        (LUMA, LUMA, {"features": "ciede"}, acuity.UnsupportedError, "ciede"),
    ],
)
def test_bad_arrays_are_refused_with_the_cause(reference, distorted, options, error, text):
    with pytest.raises(error, match=text):
        acuity.score(reference, distorted, **options)
