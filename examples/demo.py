"""The main job on one PyTorch export: fold, compile, run and compare."""

import argparse
import statistics
import subprocess
import timeit
from collections.abc import Callable
from pathlib import Path

import numpy as np
import onnxruntime as ort
from numpy.typing import NDArray
from PIL import Image, ImageDraw

import resize_mlir as rm

# F.interpolate(x, size=ref.shape[2:], mode="bilinear"), with dynamic axes.
MODEL = Path(__file__).parents[1] / "test/data/models/bare/like_bilinear.ts17.dyn.onnx"
SHAPES = {"x": [1, 3, 135, 240], "ref": [1, 4, 540, 960]}
# The documented accuracy of float32, for values up to 1.
TOLERANCE = 1e-5


def draw_test_image(height: int, width: int) -> NDArray[np.float32]:
    """Gradients, rings and hard edges, as 1x3xHxW from 0 to 1."""
    v, u = np.mgrid[0 : 1 : height * 1j, 0 : 1 : width * 1j]
    gradient = np.stack([u, v, 1 - u], axis=-1) * 0.7 + 0.15
    image = Image.fromarray(np.rint(gradient * 255).astype(np.uint8))
    draw = ImageDraw.Draw(image)
    for radius in range(6, height // 2 - 10, 10):
        draw.circle((height // 2, height // 2), radius, outline="white", width=3)
    for step in range(7):
        start = (height + 5, height - 12)
        draw.line([start, (width - 10, height - 12 - 11 * step)], fill="black")
    draw.text((height + 5, 10), "Resize", fill="white", font_size=30)
    return np.asarray(image, np.float32).transpose(2, 0, 1)[None].copy() / 255


def draw_before_and_after(
    x: NDArray[np.float32], y: NDArray[np.float32]
) -> Image.Image:
    margin = 32
    size = (x.shape[3] + y.shape[3] + 3 * margin, y.shape[2] + 2 * margin)
    sheet = Image.new("RGB", size, "white")
    left = margin
    for name, tensor in (("Before", x), ("After", y)):
        pixels = np.rint(tensor[0].transpose(1, 2, 0) * 255).astype(np.uint8)
        picture = Image.fromarray(pixels)
        sheet.paste(picture, (left, margin))
        label = f"{name}: {picture.width} x {picture.height}"
        ImageDraw.Draw(sheet).text((left, 8), label, fill="black", font_size=16)
        left += picture.width + margin
    return sheet


def run_passes(ir: str, *passes: str) -> str:
    command = ["resize-opt", *passes]
    return subprocess.check_output(command, input=ir, text=True).rstrip()


def time_in_turn(*calls: Callable[[], object]) -> list[float]:
    """Median seconds of each call. They take turns, so that noise hits them alike."""
    rounds = [[timeit.timeit(call, number=1) for call in calls] for _ in range(51)]
    return [statistics.median(times) for times in zip(*rounds, strict=True)]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path, help="where to leave the picture")
    folder = parser.parse_args().folder

    ir = rm.to_mlir(MODEL, SHAPES)
    print(f"== {MODEL.name} as imported: its sizes come from Shape\n")
    print(run_passes(ir))
    print("\n== After --resize-fold-shapes\n")
    print(run_passes(ir, "--resize-fold-shapes"))

    start = timeit.default_timer()
    model = rm.compile(MODEL, SHAPES, threads=1)
    print(f"\n== Compiled in {timeit.default_timer() - start:.2f} s\n\n{model}")

    options = ort.SessionOptions()
    options.intra_op_num_threads = 1
    peer = ort.InferenceSession(MODEL, options, ["CPUExecutionProvider"])
    x = draw_test_image(*SHAPES["x"][2:])
    feeds = {"x": x, "ref": np.zeros(SHAPES["ref"], np.float32)}
    (y,), (expected,) = model.run(feeds), peer.run(None, feeds)
    difference = np.abs(y - expected).max()
    ours, theirs = time_in_turn(lambda: model.run(feeds), lambda: peer.run(None, feeds))
    print(f"\n== Against ONNX Runtime {ort.__version__}, one thread each\n")
    print(f"largest difference  {difference:.1e}, on values from 0 to 1")
    print(f"ONNX Runtime        {theirs * 1e3:.3f} ms (median)")
    print(f"resize-mlir         {ours * 1e3:.3f} ms, {theirs / ours:.1f} times as fast")

    folder.mkdir(parents=True, exist_ok=True)
    picture = folder / "before-and-after.png"
    draw_before_and_after(x, y).save(picture)
    print(f"picture             {picture}")
    if not difference <= TOLERANCE:
        raise SystemExit(f"the results differ by more than {TOLERANCE}")


if __name__ == "__main__":
    main()
