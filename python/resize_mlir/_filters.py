"""The options that say how to resample, and what each `like` makes of them."""

import warnings
from collections.abc import Mapping
from typing import Any, Literal, NamedTuple, get_args

from ._native import Error
from ._values import DEFAULT, choice, flag, one, real

Mode = Literal["nearest", "linear", "cubic", "lanczos", "area"]
Like = Literal["pillow", "opencv", "pytorch"]

CROP = "tf_crop_and_resize"
_RULE = "coordinate_transformation_mode"
_MODES = get_args(Mode)
_DEFAULT_MODES = {"pillow": "cubic", "opencv": "linear", "pytorch": "nearest"}
_CHOICES = {
    _RULE: (
        *("half_pixel", "half_pixel_symmetric", "pytorch_half_pixel", "align_corners"),
        *("asymmetric", "tf_half_pixel_for_nn", CROP),
    ),
    "nearest_mode": ("round_prefer_floor", "round_prefer_ceil", "floor", "ceil"),
    "keep_aspect_ratio_policy": ("stretch", "not_larger", "not_smaller"),
}


class Filter(NamedTuple):
    """What `resize.resize` takes, by ONNX's names where that has them."""

    mode: str = "nearest"
    like: str | None = None
    antialias: bool = False
    coordinate_transformation_mode: str = "half_pixel"
    cubic_coeff_a: float = -0.75
    exclude_outside: bool = False
    extrapolation_value: float = 0.0
    keep_aspect_ratio_policy: str = "stretch"
    nearest_mode: str = "round_prefer_floor"
    fractional_corners: bool = False
    premultiply: bool = False

    def with_alpha(self, premultiply: bool | None, channels: int | None) -> "Filter":
        """By default, as Pillow has it. `channels` is None unless they are bytes."""
        has_alpha = channels in (2, 4)
        if premultiply is None:
            premultiply = has_alpha and self.like == "pillow" and self.mode != "nearest"
        if premultiply and self.mode == "nearest":
            raise Error("premultiply has no effect with mode='nearest'; leave it out")
        if premultiply and not has_alpha:
            raise Error(
                "premultiply needs bytes with alpha: two or four channels, on a last "
                "axis that isn't resized"
            )
        return self._replace(premultiply=premultiply)

    def spell_out(self) -> dict[str, Any]:
        """The attributes that matter to it, as near to its `like` as ONNX's come."""
        is_pillows = self.like == "pillow" or (
            self.like == "pytorch" and self.antialias
        )
        matter = self.attributes_that_matter()
        implied: dict[str, Any] = {}
        if self.like and self.mode == "nearest":
            rule = "half_pixel" if is_pillows else "asymmetric"
            rounding = "round_prefer_ceil" if is_pillows else "floor"
            implied = {_RULE: rule, "nearest_mode": rounding}
        elif is_pillows:
            implied = {
                "antialias": True,
                "exclude_outside": True,
                "cubic_coeff_a": -0.5,
            }
        return {name: implied.get(name, getattr(self, name)) for name in matter}

    def attributes_that_matter(self) -> list[str]:
        is_filter = self.mode != "nearest"
        matters = {
            _RULE: True,
            "keep_aspect_ratio_policy": True,
            "nearest_mode": not is_filter,
            "antialias": is_filter and self.mode != "area",
            "exclude_outside": is_filter,
            "cubic_coeff_a": self.mode == "cubic",
            "extrapolation_value": self.coordinate_transformation_mode == CROP,
        }
        return [name for name, does in matters.items() if does]


def _check(name: str, value: Any) -> Any:
    if name in _CHOICES:
        return choice(name, value, _CHOICES[name])
    is_flag = isinstance(Filter._field_defaults[name], bool)
    return one(name, value, flag if is_flag else real)


def _follow(like: str, mode: str, given: dict[str, Any]) -> Filter:
    """The library's filter, if all that is `given` agrees with it."""
    result = Filter(mode, like)
    if like == "pytorch" and mode == "lanczos":
        raise Error("like='pytorch' has no mode 'lanczos'; 'pillow' and 'opencv' do")
    if like == "pytorch" and mode in ("linear", "cubic"):
        if given.get("antialias"):
            result = result._replace(antialias=True)
        elif given.get(_RULE) == "align_corners":
            result = result._replace(coordinate_transformation_mode="align_corners")
    # That is how each library's own option reads for these modes.
    plain = {"antialias": like == "pillow" and mode == "area"}
    own = plain | result.spell_out()
    for name, value in given.items():
        subject = (
            f"like={like!r} with mode={mode!r}" + " and antialias" * result.antialias
        )
        if name not in own:
            raise Error(f"{name} has no effect on {subject}; leave it out")
        if value != own[name]:
            raise Error(
                f"{name}={value!r} contradicts {subject}, which has {own[name]!r}; "
                "leave out one or the other"
            )
    return result


def choose_filter(mode: Any, like: Any, options: Mapping[str, Any]) -> Filter:
    """`options` are ONNX's attributes, or DEFAULT."""
    if like is not None:
        like = choice("like", like, _DEFAULT_MODES)
    if mode is DEFAULT:
        mode = _DEFAULT_MODES.get(like, "nearest")
    mode = choice("mode", mode, _MODES)
    given = {
        n: _check(n, value) for n, value in options.items() if value is not DEFAULT
    }
    if like:
        return _follow(like, mode, given)
    result = Filter(mode, **given)
    matter = result.attributes_that_matter()
    for name, value in given.items():
        # ONNX allows these, and exporters write them.
        if name not in matter and value != Filter._field_defaults[name]:
            is_fill = name == "extrapolation_value"
            why = f"without {CROP!r}" if is_fill else f"with mode={mode!r}"
            warnings.warn(f"{name}={value!r} has no effect {why}", stacklevel=3)
    return Filter(mode, **{name: given[name] for name in given if name in matter})
