#!/usr/bin/env python3
"""Writes zimg_results.jsonl: what zimg makes of small pictures, when it is set up as libvmaf sets it up.

It needs numpy, libzimg.so.2 (3.0.4 or 3.0.6, built by GCC) and an x86-64 processor with AVX2 that is no Zen 1
or Zen 2.
"""

import ctypes
import hashlib
import itertools
import json
from ctypes import c_char, c_double, c_int, c_size_t, c_ssize_t, c_uint, c_void_p
from pathlib import Path

import numpy as np

API_VERSION = 0x204
BILINEAR, BICUBIC, LANCZOS = 1, 2, 5
ICTCP = ("limited", "bt2020", "pq", "ictcp")
H273 = {"bt709": 1, "bt601": 6, "bt2020": 9, "smpte432": 12, "ictcp": 14, "pq": 16}

COLOURS = [
    ("limited", "bt2020", "pq", "bt2020"),
    ("full", "smpte432", "pq", "bt709"),
    ("limited", "bt709", "bt709", "bt709"),
    ICTCP,
    ("full", "bt2020", "pq", "ictcp"),
    ("full", "bt2020", "bt709", "bt601"),
    ("limited", "bt2020", "pq", "bt2020"),
]
# Kept, halved, doubled, other ratios either way, and one side up with the other down.
SIZES = [
    ((140, 40), (140, 40)),
    ((72, 40), (36, 20)),
    ((36, 20), (72, 40)),
    ((48, 28), (72, 42)),
    ((72, 42), (48, 28)),
    ((12, 8), (70, 46)),
    ((130, 76), (22, 14)),
    ((64, 60), (40, 36)),
    ((30, 40), (46, 24)),
]

zimg = ctypes.CDLL("libzimg.so.2")
zimg.zimg_filter_graph_build.restype = c_void_p


def structure(*groups):
    fields = [(name, kind) for names, kind in groups for name in names.split()]
    return type("Structure", (ctypes.Structure,), {"_fields_": fields})


ImageFormat = structure(
    ("version width height pixel_type subsample_w subsample_h family matrix transfer primaries", c_uint),
    ("depth range field_parity chroma_location", c_uint),
    ("left top active_width active_height", c_double),
    ("alpha", c_int),
)
Parameters = structure(
    ("version filter", c_uint),
    ("filter_a filter_b", c_double),
    ("chroma_filter", c_int),
    ("chroma_a chroma_b", c_double),
    ("dither cpu", c_int),
    ("peak_luminance", c_double),
    ("approximate_gamma", c_char),
)
PlaneBuffer = structure(("data", c_void_p), ("stride", c_ssize_t), ("mask", c_uint))
ImageBuffer = structure(("version", c_uint), ("planes", PlaneBuffer * 4))


def aligned(count):
    memory = np.zeros(count + 64, np.uint8)
    return memory[-memory.ctypes.data % 64 :][:count]


class Image:
    def __init__(self, size, chroma, bits, colour):
        self.format = described = ImageFormat()
        zimg.zimg_image_format_default(ctypes.byref(described), API_VERSION)
        described.width, described.height = size
        described.pixel_type, described.depth, described.family = bits > 8, bits, 2
        described.subsample_w, described.subsample_h = chroma != 444, chroma == 420
        described.range = colour[0] == "full"
        described.primaries, described.transfer, described.matrix = (H273[name] for name in colour[1:])
        self.buffer = ImageBuffer(API_VERSION)
        self.planes = []
        for plane in range(3):
            width = size[0] >> (plane > 0 and chroma != 444)
            height = size[1] >> (plane > 0 and chroma == 420)
            stride = (2 * width + 63) // 64 * 64
            rows = aligned(stride * height).reshape(height, stride).view("<u2" if bits > 8 else "u1")
            self.planes.append(rows[:, :width])
            self.buffer.planes[plane] = PlaneBuffer(rows.ctypes.data, stride, 0xFFFFFFFF)


def make_converter(source, result):
    parameters = Parameters()
    zimg.zimg_graph_builder_params_default(ctypes.byref(parameters), API_VERSION)
    parameters.approximate_gamma = b"\1"
    parameters.filter = LANCZOS
    if source.planes[0].size < result.planes[0].size:
        parameters.filter, parameters.filter_a, parameters.filter_b = BICUBIC, 0, 0.5
    assert parameters.chroma_filter == BILINEAR
    graph = c_void_p(
        zimg.zimg_filter_graph_build(*map(ctypes.byref, (source.format, result.format, parameters)))
    )
    size = c_size_t()
    assert graph and zimg.zimg_filter_graph_get_tmp_size(graph, ctypes.byref(size)) == 0
    scratch = aligned(size.value)

    def convert():
        buffers = ctypes.byref(source.buffer), ctypes.byref(result.buffer), c_void_p(scratch.ctypes.data)
        assert zimg.zimg_filter_graph_process(graph, *buffers, None, None, None, None) == 0

    return convert


def paint_noise(image, bits):
    for plane, samples in enumerate(image.planes):
        y, x = np.indices(samples.shape, np.int64)
        mixed = (x * 374761393 + y * 668265263 + plane * 2246822519) % 2**32
        noise = (mixed ^ mixed >> 13) * 1274126177 % 2**32 >> 16
        samples[:] = np.where(2 * y < len(samples), noise, 28672 + noise // 8) >> (16 - bits)


def record():
    layouts = [(420, 10), (420, 8), (420, 16), (422, 12), (422, 8), (444, 10), (444, 8), (420, 10)]
    for ((size, target), (chroma, bits)), colour in zip(
        itertools.product(SIZES, layouts), itertools.cycle(COLOURS)
    ):
        source, result = Image(size, chroma, bits, colour), Image(target, 420, 16, ICTCP)
        paint_noise(source, bits)
        make_converter(source, result)()
        digest = hashlib.sha256(b"".join(plane.tobytes() for plane in result.planes)).hexdigest()[:16]
        yield {"from": size, "to": target, "chroma": chroma, "bits": bits, "colour": colour, "sha256": digest}


if __name__ == "__main__":
    Path(__file__).with_name("zimg_results.jsonl").write_text(
        "".join(json.dumps(case) + "\n" for case in record())
    )
