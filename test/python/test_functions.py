"""A model's own functions, which are inlined."""

import numpy as np
import pytest

import peer
import resize_mlir as rm
from graphs import parse, passes_full_check, resizes

X = np.float32([[-4, 8]])


def with_functions(nodes, *functions, opset=19, own_opset=None):
    header = f'<domain: "f", opset_import: ["" : {own_opset or opset}, "f" : 1]>'
    graph = f"g (float[1,2] x) => (float[?,?] y) {{ {nodes} }}"
    model = parse(graph + "".join(header + text for text in functions), opset)
    model.opset_import.add(domain="f", version=1)
    return model


def run_folded(model):
    folded = rm.fold(model)
    assert not folded.functions and passes_full_check(folded)
    return peer.run(folded, {"x": X})[0].tolist()


LEAK = (
    "leak <slope: float = 0.5> (a) => (b) { b = LeakyRelu<alpha: float = @slope>(a) }"
)


@pytest.mark.parametrize(
    ("outer", "call", "expected"),
    [
        ("<k>", "", -2),
        ("<k>", "<k = 2.0>", -8),
        ("<k: float = 0.25>", "", -1),
        ("<k: float = 0.25>", "<k = 2.0>", -8),
    ],
)
def test_defaults_at_each_depth(outer, call, expected):
    function = f"outer {outer} (a) => (b) {{ b = f.leak<slope: float = @k>(a) }}"
    model = with_functions(f"y = f.outer{call}(x)", LEAK, function)
    assert run_folded(model) == [[expected, 8]]


def test_default_in_a_subgraph():
    model = with_functions(
        "y = f.pick(x)",
        """pick <slope: float = 0.5> (a) => (b) {
          top = ReduceMax<keepdims = 0>(a)
          positive = Cast<to = 9>(top)
          b = If(positive) <
            then_branch = p () => (float[?,?] x) {
              x = LeakyRelu<alpha: float = @slope>(a)
            },
            else_branch = q () => (float[?,?] x) { x = Neg(a) }>
        }""",
    )
    assert run_folded(model) == [[-2, 8]]


def test_outputs_that_are_inputs_repeated_or_omitted():
    model = with_functions(
        'same, "", one, two = f.many(x)  t = Add(one, two)  y = Mul(t, same)',
        "many (a, high) => (a, n, c, c) { n = Neg(a)  c = Clip(n, , high) }",
    )
    assert run_folded(model) == [[-32, -128]]


def test_calls_have_names_of_their_own():
    model = with_functions(
        "k__1 = f.widen(x)  y = f.widen(k__1)",
        """widen (a) => (b) {
          k = Constant<value_floats = [1.0, 2.0]>()
          [up] b = Resize(a, , k)
        }""",
    )
    assert run_folded(model) == [[-4] * 4 + [8] * 4]
    assert [node.name for node in resizes(rm.fold(model))] == ["up__1", "up__2"]


@pytest.mark.parametrize(
    ("own_opset", "opset", "body", "expected"),
    [
        (13, 18, "b = ReduceMean<axes = [1]>(a)", [[2]]),
        (11, 13, "t = Unsqueeze<axes = [0]>(a)  b = Squeeze<axes = [1]>(t)", [[-4, 8]]),
        (13, 18, "c, b = Split<axis = 1>(a)", [[8]]),
        (21, 13, "s = Shape(a)  b = Reshape<allowzero = 0>(a, s)", [[-4, 8]]),
        (21, 13, "b = Relu(a)", [[0, 8]]),
        (7, 13, "b = Upsample<scales = [1.0, 2.0]>(a)", [[-4, -4, 8, 8]]),
    ],
)
def test_other_opset(own_opset, opset, body, expected):
    function = f"h (a) => (b) {{ {body} }}"
    model = with_functions("y = f.h(x)", function, opset=opset, own_opset=own_opset)
    assert run_folded(model) == expected


@pytest.mark.parametrize(
    ("own_opset", "opset", "body"),
    [
        (11, 13, "b = Softmax<axis = 0>(a)"),
        (9, 13, "i = Cast<to = 7>(a)  b = Scatter(a, i, a)"),
        (20, 18, "b = Gelu(a)"),
        (6, 13, "b = Clip<min = 0.0>(a)"),
    ],
)
def test_operator_that_has_changed_is_refused(own_opset, opset, body):
    function = f"h (a) => (b) {{ {body} }}"
    model = with_functions("y = f.h(x)", function, opset=opset, own_opset=own_opset)
    with pytest.raises(rm.Error, match=f"function 'h' uses .* of opset {own_opset}"):
        rm.fold(model)


def test_body_does_not_see_the_callers_names():
    with pytest.raises(rm.Error, match="nothing defines it"):
        rm.fold(with_functions("y = f.h(x)", "h (a) => (b) { b = Add(a, x) }"))


def test_graph_that_is_a_default_uses_the_functions_names():
    model = with_functions(
        "n = Neg(x)  y = f.h(n)",
        """h <taken: graph = p () => (float[?,?] o) { o = Identity(x) }> (x) => (b) {
          yes = Constant<value = bool {1}>()
          b = If(yes) <then_branch: graph = @taken,
                       else_branch = q () => (float[?,?] o) { o = Abs(x) }>
        }""",
    )
    assert run_folded(model) == [[4, -8]]
