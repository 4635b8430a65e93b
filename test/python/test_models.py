"""Exported models and the three pipelines, compiled whole."""

import numpy as np
import pytest

import peer
import resize_mlir as rm
from harness import manifest_feeds
from support import data, random_input
from support.bounds import check_graph

BARE = data.manifest("bare/")
# The input's name, type and shape, and its height and width axes.
PIPELINES = {
    "classify": ("image", "uint8", [1, 768, 1024, 3], (1, 2)),
    "letterbox": ("image", "uint8", [1, 1080, 1440, 3], (1, 2)),
    "segment": ("logits", "float32", [1, 21, 65, 65], (2, 3)),
}


@pytest.mark.parametrize("file", BARE)
def test_bare_model(file, target, rng):
    model = data.load_model(file)
    compiled = rm.compile(data.model_path(file), target=target)
    for case in BARE[file]["cases"]:
        inputs = manifest_feeds(case, rng)
        check_graph(model, inputs, compiled.run(inputs), case)


@pytest.mark.parametrize("name", PIPELINES)
def test_pipeline(name, target, rng):
    file = f"pipelines/{name}.onnxtxt"
    input_name, dtype, shape, _ = PIPELINES[name]
    model, inputs = data.load_model(file), {input_name: random_input(shape, dtype, rng)}
    (y,) = rm.compile(data.model_path(file), target=target).run(inputs)
    check_graph(model, inputs, [y])

    # Accuracy is settled above. ONNX Runtime's float32 coordinates are less exact,
    # so it can only confirm that this is the same picture.
    (theirs,) = peer.run(model, inputs)
    if name == "segment":
        assert np.mean(y != theirs) < 1e-4
    else:
        np.testing.assert_allclose(y, theirs, rtol=0, atol=2e-4)


@pytest.mark.parametrize("name", PIPELINES)
def test_pipeline_with_run_time_height_and_width(name, target, rng):
    input_name, dtype, shape, spatial = PIPELINES[name]
    model = data.load_model(f"pipelines/{name}.onnxtxt")
    for axis in spatial:
        model.graph.input[0].type.tensor_type.shape.dim[axis].dim_param = f"n{axis}"
    compiled = rm.compile(model, target=target)
    for extents in ([97, 131], [301, 533]):
        frame = np.array(shape)
        frame[list(spatial)] = extents
        inputs = {input_name: random_input(frame, dtype, rng)}
        check_graph(model, inputs, compiled.run(inputs), extents)
