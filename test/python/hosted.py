"""Networks with our operators inside, beside plain ONNX Runtime."""

import warnings

import numpy as np
import onnx
import onnxruntime as ort

import peer
import resize_mlir as rm
import shell


def options(*libraries, threads=1, level="ENABLE_ALL"):
    made = ort.SessionOptions()
    made.intra_op_num_threads = threads
    made.log_severity_level = 4
    made.graph_optimization_level = getattr(ort.GraphOptimizationLevel, f"ORT_{level}")
    for library in libraries:
        made.register_custom_ops_library(str(library))
    return made


def session(model, threads=1, level="ENABLE_ALL", **settings):
    with warnings.catch_warnings(action="ignore"):
        made = options(threads=threads, level=level)
        return rm.session(model, sess_options=made, **settings)


def write_pair(model, path, *flags):
    """Returns the library's path."""
    source = path.with_name(f"{path.stem}-source.onnx")
    onnx.save(model, source)
    shell.output("resize-compile", source, "--emit=onnxruntime", "-o", path, *flags)
    return path.with_suffix(".so")


def assert_close(found, expected, tolerance=1e-5):
    for y, wanted in zip(found, expected, strict=True):
        limit = tolerance * float(np.abs(wanted).max(initial=0))
        np.testing.assert_allclose(y, wanted, rtol=0, atol=limit, strict=True)


def check(model, *all_feeds, **settings):
    """Compares outputs, with ONNX Runtime's rewrites off on both sides."""
    fast = session(model, level="DISABLE_ALL", **settings)
    for feeds in all_feeds:
        assert_close(fast.run(None, feeds), peer.run(model, feeds))
