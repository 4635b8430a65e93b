"""The description of one Resize or Upsample node."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Any

import ml_dtypes  # noqa: F401  (teaches numpy the name "bfloat16")

FLOATS = ("float16", "bfloat16", "float32", "float64")
INTEGERS = tuple(f"{sign}int{bits}" for bits in (8, 16, 32, 64) for sign in ("u", ""))
COMPLEX = ("complex64", "complex128")
DTYPES = (*FLOATS, *INTEGERS, *COMPLEX, "bool")

CROP = "tf_crop_and_resize"
RULES = (
    "half_pixel",
    "half_pixel_symmetric",
    "pytorch_half_pixel",
    "align_corners",
    "asymmetric",
    "tf_half_pixel_for_nn",
    CROP,
)
NEAREST_MODES = ("round_prefer_floor", "round_prefer_ceil", "floor", "ceil")


@dataclass(frozen=True)
class Case:
    """A node with its input's shape and type. `attributes` uses ONNX's names."""

    shape: Sequence[int]
    dtype: str = "float32"
    attributes: dict[str, Any] = field(default_factory=dict)
    sizes: Sequence[int] | None = None
    scales: Sequence[float] | None = None
    roi: Sequence[float] | None = None
    roi_dtype: str = "float32"
    op: str = "Resize"
    opset: int = 19
    align_corners: str = "integer"  # the compiler's option

    @property
    def legacy(self) -> bool:
        """Whether this is Resize-10 or Upsample, which have one coordinate rule."""
        return self.opset < 11

    @property
    def mode(self) -> str:
        return self.attributes.get("mode", "nearest")

    @property
    def rule(self) -> str:
        default = "asymmetric" if self.legacy else "half_pixel"
        return self.attributes.get("coordinate_transformation_mode", default)

    @property
    def policy(self) -> str:
        return self.attributes.get("keep_aspect_ratio_policy", "stretch")

    @property
    def axes(self) -> list[int]:
        """The axes that `sizes` or `scales` lists, counted from the front."""
        rank = len(self.shape)
        return [axis % rank for axis in self.attributes.get("axes", range(rank))]
