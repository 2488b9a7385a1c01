import acuity
import numpy as np
import pytest
from clips import bits_of

METRICS = {"features": ["ssimulacra2", "butteraugli"], "models": []}


def make_pair(channels=3, dtype=np.uint8):
    random = np.random.default_rng(5)
    peak = np.iinfo(dtype).max
    rows, columns = np.mgrid[:41, :57]
    waves = np.stack([np.sin(rows / (5 + c) + columns / (9 - c)) for c in range(channels)], -1)
    reference = 0.5 + 0.3 * waves + random.uniform(-0.1, 0.1, waves.shape)
    distorted = reference + random.uniform(-0.03, 0.03, waves.shape)
    return [(picture * peak).astype(dtype) for picture in (reference, distorted)]


def write_pam(path, picture):
    height, width, depth = picture.shape
    kind = "RGB_ALPHA" if depth == 4 else "RGB"
    peak = np.iinfo(picture.dtype).max
    header = f"P7\n#\nWIDTH {width}\nHEIGHT {height}\nDEPTH {depth}\nMAXVAL {peak}\nTUPLTYPE {kind}\nENDHDR\n"
    path.write_bytes(header.encode() + picture.astype(picture.dtype.newbyteorder(">")).tobytes())
    return path


@pytest.mark.parametrize(("channels", "dtype"), [(3, np.uint8), (4, np.uint8), (3, np.uint16)])
def test_rgb_arrays_have_the_bits_of_images(tmp_path, channels, dtype):
    pair = make_pair(channels, dtype)
    files = [write_pam(tmp_path / f"{side}.pam", picture) for side, picture in enumerate(pair)]
    result = acuity.score(*pair, bitdepth=8 * dtype().itemsize, **METRICS)
    assert bits_of(result) == bits_of(acuity.score(*files, **METRICS))
    assert 0 < result.mean("ssimulacra2") < 100


def test_a_stack_with_any_strides_scores_as_its_frames():
    reference, distorted = make_pair()
    stacks = [np.stack([side, side])[..., ::-1].copy()[..., ::-1] for side in (reference, distorted)]
    alone = acuity.score(reference, distorted, **METRICS).mean("butteraugli")
    assert acuity.score(*stacks, **METRICS).mean("butteraugli") == alone


def test_a_picture_without_alpha_is_opaque():
    reference, distorted = make_pair()
    opaque = np.dstack([reference, np.full(reference.shape[:2], 255, np.uint8)])
    assert bits_of(acuity.score(opaque, distorted, **METRICS)) == bits_of(
        acuity.score(reference, distorted, **METRICS)
    )


def test_other_metrics_get_ycbcr_as_from_a_file(tmp_path):
    pair = make_pair()
    files = [write_pam(tmp_path / f"{side}.pam", picture) for side, picture in enumerate(pair)]
    from_arrays, from_files = (acuity.score(*inputs, features="psnr", models=[]) for inputs in (pair, files))
    for name in ("psnr_y", "psnr_cb", "psnr_cr"):
        assert from_arrays.mean(name) == pytest.approx(from_files.mean(name), abs=0.05)


def test_a_frame_with_less_chroma_than_the_first_is_refused():
    luma = make_pair()[0][..., 0]
    whole, short = (
        (luma, luma[:rows, :columns], luma[:rows, :columns]) for rows, columns in ((21, 29), (20, 28))
    )
    with acuity.Scorer(**METRICS) as scorer:
        scorer.push(whole, whole)
        with pytest.raises(acuity.InputError, match="less chroma"):
            scorer.push(short, short)
