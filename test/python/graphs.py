"""Writing small ONNX graphs, and reading folded ones."""

import onnx.parser

RESIZES = ("Resize", "Upsample")


def parse(graph, opset=19):
    header = f'<ir_version: 9, opset_import: ["" : {opset}]>'
    return onnx.parser.parse_model(header + graph)


def all_graphs(graph):
    yield graph
    for node in graph.node:
        for attribute in node.attribute:
            if attribute.HasField("g"):
                yield from all_graphs(attribute.g)


def all_nodes(model):
    return [node for graph in all_graphs(model.graph) for node in graph.node]


def op_types(model):
    """The ops of a model and its subgraphs, constants aside."""
    return [node.op_type for node in all_nodes(model) if node.op_type != "Constant"]


def resizes(model):
    return [node for node in all_nodes(model) if node.op_type in RESIZES]


def recorded_shapes(model):
    """The recorded shape of each tensor: numbers, names, and None for unknowns."""
    return {
        info.name: [
            dim.dim_value if dim.HasField("dim_value") else dim.dim_param or None
            for dim in info.type.tensor_type.shape.dim
        ]
        for graph in all_graphs(model.graph)
        for info in [*graph.value_info, *graph.output]
    }


def resize_shapes(model):
    shapes = recorded_shapes(model)
    return [shapes.get(node.output[0]) for node in resizes(model)]


def passes_full_check(model):
    try:
        onnx.checker.check_model(model, full_check=True)
    except (onnx.checker.ValidationError, onnx.shape_inference.InferenceError):
        return False
    return True


def computed_parameters(model):
    """The Resize inputs, after the first, that are not constants."""
    constants = {""}
    for graph in all_graphs(model.graph):
        constants |= {tensor.name for tensor in graph.initializer}
        constants |= {n.output[0] for n in graph.node if n.op_type == "Constant"}
    return {name for node in resizes(model) for name in node.input[1:]} - constants
