"""Needs an NVIDIA GPU, and PyTorch or CuPy. With ACUITY_REQUIRE_BACKENDS=cuda, a missing GPU fails."""

import os

import acuity
import numpy as np
import pytest
from clips import bits_of, frames_of, make_clip

has_gpu = any(device.backend == "cuda" for device in acuity.list_devices())
required = "cuda" in os.environ.get("ACUITY_REQUIRE_BACKENDS", "")
pytestmark = pytest.mark.skipif(not (has_gpu or required), reason="there is no CUDA device")

PSNR = {"features": "psnr=enable_apsnr=true"}


@pytest.fixture
def torch():
    return pytest.importorskip("torch")


@pytest.fixture(params=["torch", "cupy"])
def upload(request):
    library = pytest.importorskip(request.param)
    if request.param == "cupy":
        return library.asarray
    return lambda array: library.from_numpy(array.view(np.int16) if array.itemsize == 2 else array).cuda()


def assert_cpu_bits(result, reference, distorted, **options):
    assert result.device.backend == "cuda"
    assert bits_of(result) == bits_of(acuity.score(reference, distorted, backend="cpu", **options))


@pytest.mark.parametrize("shape", [{}, {"bits": 10}, {"width": 97, "height": 65}, {"width": 99, "bits": 10}])
def test_tensors_have_the_bits_of_the_cpu(upload, shape):
    clips = make_clip(frames=12, **shape)
    options = {"bitdepth": shape.get("bits"), **PSNR}
    result = acuity.score(*(tuple(map(upload, clip)) for clip in clips), **options)
    assert result.details["metrics_on_cpu"] == []
    assert_cpu_bits(result, *clips, **options)


@pytest.mark.parametrize("bits", [8, 10])
def test_cropped_luma_and_interleaved_chroma(upload, bits):
    clips = make_clip(frames=3, bits=bits)
    surfaces = []
    for y, cb, cr in clips:
        luma = upload(np.pad(y, ((0, 0), (2, 1), (3, 13))))[:, 2:-1, 3:-13]
        chroma = upload(np.stack([cb, cr], axis=-1))
        surfaces.append((luma, chroma[..., 0], chroma[..., 1]))
    with acuity.Scorer(bitdepth=bits, **PSNR) as scorer:
        for frame in range(3):
            scorer.push(*(tuple(plane[frame] for plane in surface) for surface in surfaces))
    assert_cpu_bits(scorer.result, *clips, bitdepth=bits, **PSNR)


def test_a_metric_without_kernels_gets_a_host_copy(upload):
    clips = make_clip(frames=3)
    result = acuity.score(*(tuple(map(upload, clip)) for clip in clips), features="float_vif")
    assert result.details["metrics_on_cpu"] == ["float_vif"]
    assert_cpu_bits(result, *clips, features="float_vif")


def test_one_buffer_on_a_slow_side_stream(torch):
    """A read that did not wait for the stream would see zeros, and so would one that came after the push."""
    clips = [clip[0] for clip in make_clip(frames=12)]
    sources = [torch.from_numpy(clip).cuda() for clip in clips]
    buffers = [torch.zeros_like(source[0]) for source in sources]
    torch.cuda.synchronize()
    with torch.cuda.stream(torch.cuda.Stream()), acuity.Scorer() as scorer:
        for frame in range(12):
            torch.cuda._sleep(10_000_000)
            for buffer, source in zip(buffers, sources, strict=True):
                buffer.copy_(source[frame])
            scorer.push(*buffers)
            for buffer in buffers:
                buffer.zero_()
    assert_cpu_bits(scorer.result, *clips)


def test_host_tensors_may_follow(torch):
    clips = make_clip(frames=4)
    with acuity.Scorer() as scorer:
        for number, pictures in enumerate(zip(*map(frames_of, clips), strict=True)):
            lumas = [torch.from_numpy(picture[0]) for picture in pictures]
            scorer.push(*(luma.pin_memory() if number % 2 else luma.cuda() for luma in lumas))
    assert_cpu_bits(scorer.result, *clips)


def test_what_cannot_be_read_there_is_refused(upload):
    luma = make_clip(frames=1)[0][0][0]
    tensor = upload(luma)
    with pytest.raises(acuity.InputError, match="different devices"):
        acuity.score(tensor, luma)
    with pytest.raises(acuity.InputError, match="contiguous"):
        acuity.score(tensor.T, tensor.T)
    with pytest.raises(acuity.UsageError, match="scored there"):
        acuity.score(tensor, tensor, backend="cpu")
    scorer = acuity.Scorer(backend="cpu")
    scorer.push(luma, luma)
    with pytest.raises(acuity.InputError, match="the first did not"):
        scorer.push(tensor, tensor)


def test_tensors_on_a_second_gpu_are_scored_there(torch):
    if torch.cuda.device_count() < 2:
        pytest.skip("there is one GPU")
    clips = make_clip(frames=3)
    tensors = (tuple(torch.from_numpy(plane).to("cuda:1") for plane in clip) for clip in clips)
    result = acuity.score(*tensors, **PSNR)
    assert (result.device.index, torch.cuda.current_device()) == (1, 0)
    assert_cpu_bits(result, *clips, **PSNR)
