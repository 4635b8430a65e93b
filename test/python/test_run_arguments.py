"""What run() accepts and refuses."""

import numpy as np
import pytest

import resize_mlir as rm
from harness import compile_case
from support import EVERYTHING, Case, build_model, check, feeds, random_input

CASE = Case([6, 40], "float32", {"mode": "linear"}, sizes=[9, 70])
X = random_input(CASE.shape, CASE.dtype, np.random.default_rng(0))
UNWRITTEN = 7


@pytest.fixture(params=[(), EVERYTHING], ids=["static", "dynamic"])
def run(request, target):
    """run(x, **options), which supplies the sizes where the model wants them."""
    model = compile_case(CASE, request.param, target=target)
    yield lambda x, **options: model.run(feeds(CASE, x, request.param), **options)
    # Whatever was refused, the model must still work.
    check(CASE, X, *model.run(feeds(CASE, X, request.param)))


def output(shape=CASE.sizes, dtype="float32"):
    return np.full(shape, UNWRITTEN, dtype)


def unaligned(array):
    result = np.empty(array.nbytes + 1, np.uint8)[1:].view(array.dtype)
    result[:] = array.ravel()
    return result.reshape(array.shape)


def read_only(array):
    return np.frombuffer(array.tobytes(), array.dtype).reshape(array.shape)


LAYOUTS = {
    "fortran": np.asfortranarray,
    "strided": lambda x: x.repeat(2, axis=1)[:, ::2],
    "reversed": lambda x: x[::-1, ::-1],
    "broadcast": lambda x: np.broadcast_to(x[0], x.shape),
    "unaligned": unaligned,
    "read-only": read_only,
}


@pytest.mark.parametrize("layout", LAYOUTS)
def test_any_input_layout(run, layout):
    x = LAYOUTS[layout](X)
    check(CASE, x, *run(x))


def test_strided_sizes(target):
    model = compile_case(CASE, EVERYTHING, target=target)
    check(CASE, X, *model.run({"x": X, "sizes": np.int64(CASE.sizes).repeat(2)[::2]}))


def test_results_are_independent(run):
    x = X.copy()
    (first,), (second,) = run(x), run(-x)
    check(CASE, X, first)
    check(CASE, -X, second)
    np.testing.assert_array_equal(x, X)


def test_result_outlives_its_model():
    (y,) = rm.compile(build_model(CASE)).run({"x": X})
    check(CASE, X, y)


def test_out_is_written_and_returned(run):
    out = output()
    (y,) = run(X, out=[out])
    check(CASE, X, out)
    assert np.shares_memory(y, out)


@pytest.mark.parametrize("names", [[], ["z"], ["x", "z"], ["x", "sizes"]], ids=str)
def test_wrong_names(names, target):
    values = {"x": X, "z": X, "sizes": np.int64(CASE.sizes)}
    with pytest.raises(rm.Error):
        compile_case(CASE, target=target).run({name: values[name] for name in names})


@pytest.mark.parametrize(
    "x",
    [X.astype("float64"), X.view("int32"), X.ravel(), X[None], None, "text"],
    ids=["wider", "same-width", "lower-rank", "higher-rank", "none", "text"],
)
def test_wrong_input(run, x):
    with pytest.raises(rm.Error):
        run(x)


@pytest.mark.parametrize("x", [X[:5], X.reshape(40, 6)], ids=["short", "same-size"])
def test_wrong_static_extent(x, target):
    with pytest.raises(rm.Error):
        compile_case(CASE, target=target).run({"x": x})


@pytest.mark.parametrize(
    "sizes",
    [np.int32([9, 70]), np.int64([9]), np.int64([9, -1]), np.int64([9, 2**31])],
    ids=["int32", "short", "negative", "huge"],
)
def test_bad_sizes_write_nothing(sizes, target):
    model, out = compile_case(CASE, EVERYTHING, target=target), output()
    with pytest.raises(rm.Error):
        model.run({"x": X, "sizes": sizes}, out=[out])
    assert (out == UNWRITTEN).all()


BAD_OUTPUTS = {
    "none": lambda: [],
    "two": lambda: [output(), output()],
    "small": lambda: [output([9, 69])],
    "large": lambda: [output([10, 70])],
    "type": lambda: [output(dtype="int32")],
    "read-only": lambda: [read_only(output())],
}


@pytest.mark.parametrize("name", BAD_OUTPUTS)
def test_bad_out_is_not_written(run, name):
    out = BAD_OUTPUTS[name]()
    with pytest.raises(rm.Error):
        run(X, out=out)
    assert all((array == UNWRITTEN).all() for array in out)


@pytest.mark.parametrize("layout", ["fortran", "strided", "reversed", "unaligned"])
def test_awkward_out_is_right_or_refused(run, layout):
    out = LAYOUTS[layout](output())
    try:
        run(X, out=[out])
    except rm.Error:
        assert (out == UNWRITTEN).all()
    else:
        check(CASE, X, out)


@pytest.mark.parametrize("x_first", [True, False])
def test_out_may_touch_an_input_but_not_overlap_it(run, x_first):
    def place(shared):
        memory = np.zeros(X.size + output().size - shared, np.float32)
        if x_first:
            x, out = memory[: X.size], memory[X.size - shared :]
        else:
            x, out = memory[-X.size :], memory[: output().size]
        x[:] = X.ravel()
        return x.reshape(X.shape), out.reshape(CASE.sizes)

    x, out = place(shared=0)
    run(x, out=[out])
    check(CASE, X, out)
    x, out = place(shared=1)
    with pytest.raises(rm.Error):
        run(x, out=[out])


def test_model_may_be_a_path_bytes_or_a_proto(tmp_path):
    proto, path = build_model(CASE), tmp_path / "model.onnx"
    path.write_bytes(proto.SerializeToString())
    for model in (proto, proto.SerializeToString(), path, str(path)):
        check(CASE, X, *rm.compile(model).run({"x": X}))


def test_input_shapes_pin_extents():
    pinned = {"x": [None, 40]}
    model = rm.compile(build_model(CASE, ["shape"]), input_shapes=pinned)
    check(CASE, X, *model.run({"x": X}))
    with pytest.raises(rm.Error):
        model.run({"x": X[:, :39]})
