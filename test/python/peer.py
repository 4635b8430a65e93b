"""ONNX Runtime, as a cross-check."""

import onnxruntime as ort


def session(model, threads=1):
    options = ort.SessionOptions()
    options.intra_op_num_threads = threads
    options.log_severity_level = 4
    # Its rewrites would make equal graphs round differently.
    options.graph_optimization_level = ort.GraphOptimizationLevel.ORT_DISABLE_ALL
    providers = ["CPUExecutionProvider"]
    return ort.InferenceSession(model.SerializeToString(), options, providers)


def run(model, feeds):
    return session(model).run(None, feeds)
