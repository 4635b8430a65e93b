"""Compiles a model once, and runs it at two sizes."""

from pathlib import Path

import numpy as np

import resize_mlir as rm

model = rm.compile(Path(__file__).with_name("upscale.onnxtxt"))
print(model)

for width in (2, 3):
    x = 4 * np.arange(3 * width, dtype=np.float32).reshape(1, 3, 1, width)
    (y,) = model.run({"x": x})
    print(x[0, 0, 0], "->", y[0, 0, 0])
