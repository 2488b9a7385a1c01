"""The clips, models and stages that the tables speak of."""

from dataclasses import dataclass

from harness.clips import Clip

HD_8, HD_10, UHD_10 = Clip(1080, 8), Clip(1080, 10), Clip(2160, 10)

MODELS = {
    "v0.6.1": ["-m", "version=vmaf_v0.6.1"],
    "v0.6.1 with NEG": ["-m", "version=vmaf_v0.6.1", "-m", "version=vmaf_v0.6.1neg:name=neg"],
    "v1": ["-m", "version=vmaf_v1.0.16_3d0h"],
    "AOM CTC v6.0": ["--aom_ctc", "v6.0"],
}
# The same, as acuity_bench takes them.
REQUESTS = {
    "v0.6.1": ["model=vmaf_v0.6.1"],
    "v0.6.1 with NEG": ["model=vmaf_v0.6.1", "model=vmaf_v0.6.1neg"],
    "v1": ["model=vmaf_v1.0.16_3d0h"],
}


@dataclass(frozen=True)
class Stage:
    """One metric as a model asks for it, with the least work that its arithmetic allows.

    An operation is one multiply-add, or one other step, on one 32-bit value, counted per luma pixel.
    Samples are those that must come from memory, per luma pixel; all else could stay in a cache.
    """

    name: str
    clip: Clip
    feature: str
    operations: float
    samples: float
    reads_chroma: bool = False

    def floor_seconds(self, operations_per_second: float, bytes_per_second: float) -> float:
        sample_bytes = 1 if self.clip.bits == 8 else 2
        per_pixel = self.operations / operations_per_second, self.samples * sample_bytes / bytes_per_second
        return self.clip.pixels * max(per_pixel)


def _vif_operations() -> float:
    # At each scale: three products, five moments filtered both ways, and some 60 steps of the statistic.
    # Each coarser scale is first filtered from the one before, both pictures, at the kept positions only.
    taps = 17, 9, 5, 3
    scales = sum((3 + 10 * count + 60) / 4.0**scale for scale, count in enumerate(taps))
    return scales + sum(2 * 3 * taps[scale] / 4.0**scale for scale in (1, 2, 3))


# Four scales are 4/3 of the first. The wavelet has 4 taps both ways on both pictures. At a quarter of the
# positions, each of three bands takes some 55 steps: decoupling, weighting, masking and three cubes. Only
# the central 80% of each axis counts.
_ADM_OPERATIONS = 4 / 3 * (2 * 2 * 4 + 3 * 55 / 4) * 0.8 * 0.8


STAGES = (
    Stage("VIF", HD_8, "vif", _vif_operations(), 2),
    Stage("ADM", HD_8, "adm", _ADM_OPERATIONS, 2),
    # A difference, 5 taps both ways, two roundings, and the absolute sum.
    Stage("Motion", HD_8, "motion", 1 + 10 + 2 + 2, 2),
    Stage("ADM of v1", HD_10, "adm=adm_enhn_gain_limit=1:adm_csf_mode=2", _ADM_OPERATIONS, 2),
    # The flat-area mask takes 9 steps at full size. At 1/4 of the pixels and 4/3 for the scales, the mode
    # filter takes 8 and the choice of candidates 3. Counting depends on the content, and is left out.
    Stage("CAMBI of v1", HD_10, "cambi=cambi_high_res_speedup=1080", 9 + (8 + 3) / 3, 1),
    # Four planes of a quarter of the pixels. The filter reads 9 of 16 rows, and converts what it reads.
    Stage("SpEED of v1", HD_10, "speed_chroma", 2 * 9 / 16, 9 / 16, reads_chroma=True),
)
