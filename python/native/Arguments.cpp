//===- Arguments.cpp - Checking what a model is called on -----------------===//

#include "Arguments.h"
#include "DLPack.h"
#include "GIL.h"

#define NPY_NO_DEPRECATED_API NPY_2_0_API_VERSION
#include <numpy/arrayobject.h>

using namespace mlir;
using namespace mlir::resize;

static constexpr StringLiteral inputRole = "input";
static constexpr StringLiteral outRole = "the out buffer for";

/// A smaller array is quicker to copy than its layout ever is to compile for.
static constexpr int64_t smallestView = 4096;

Argument::~Argument() {
  // The last reference may run a finalizer.
  for (nb::object *object : {&capsule, &original, &value})
    callPython([&] { Py_XDECREF(object->release().ptr()); });
}

static PyArrayObject *asArray(nb::handle array) {
  return reinterpret_cast<PyArrayObject *>(array.ptr());
}

static PyArray_Descr *asType(nb::handle type) {
  return reinterpret_cast<PyArray_Descr *>(type.ptr());
}

static ArrayRef<int64_t> getShape(nb::handle array) {
  return {PyArray_DIMS(asArray(array)), size_t(PyArray_NDIM(asArray(array)))};
}

void *resize::getData(nb::handle array) { return PyArray_DATA(asArray(array)); }

std::string resize::toText(nb::handle value) {
  return callPython([&] { return nb::str(value); }).c_str();
}

static std::string format(ArrayRef<int64_t> shape) {
  return formatShape(Dimensions(shape.begin(), shape.end()));
}

/// The bytes between the first and last elements that the caller passed,
/// whatever their strides.
static std::pair<const char *, const char *> getSpan(const Argument &argument) {
  if (argument.bytes == 0)
    return {nullptr, nullptr};
  if (!argument.original)
    return {argument.data, argument.data + argument.bytes};
  PyArrayObject *array = asArray(argument.original);
  const char *begin = PyArray_BYTES(array);
  const char *end = begin + PyArray_ITEMSIZE(array);
  for (auto [axis, extent] : llvm::enumerate(getShape(argument.original))) {
    int64_t reach = (extent - 1) * PyArray_STRIDE(array, axis);
    (reach < 0 ? begin : end) += reach;
  }
  return {begin, end};
}

Slot::Slot(const Port &port) : port(port) {
  // Not on import: the commands need neither NumPy nor its threads.
  if (callPython(PyArray_ImportNumPyAPI) < 0)
    throw nb::python_error();
  if (port.type == Scalar::BF16)
    callPython([] { return nb::module_::import_("ml_dtypes"); });
  type = nb::module_::import_("numpy").attr("dtype")(nameOf(port.type).data());
  if (port.isStatic())
    fixedShape =
        llvm::map_to_vector<6>(port.shape, [](const Dimension &extent) {
          return std::get<int64_t>(extent);
        });
}

void Slot::refuse(StringRef role, const Twine &reason) const {
  throw PythonError(role + " " + quote(port.name) + reason);
}

void Slot::refuseType(StringRef role, const Twine &given) const {
  refuse(role, " has type " + given + "; the model needs " + nameOf(port.type));
}

/// Owns what a call of Python's C interface returns, or raises its error as
/// ours.
nb::object Slot::own(function_ref<PyObject *()> call, StringRef role,
                     StringRef failure) const {
  if (PyObject *object = callPython(call))
    return nb::steal(object);
  if (!PyErr_ExceptionMatches(PyExc_Exception))
    throw nb::python_error();
  nb::python_error error;
  refuse(role, failure + ": " + toText(error.value()));
}

void Slot::takeArray(Argument &argument, StringRef role,
                     nb::object array) const {
  PyArray_Descr *given = PyArray_DESCR(asArray(array));
  if (given != asType(type) &&
      !PyArray_EquivTypenums(given->type_num, asType(type)->type_num))
    refuseType(role, toText(reinterpret_cast<PyObject *>(given)));
  argument.data = PyArray_BYTES(asArray(array));
  argument.bytes = PyDataType_ELSIZE(given);
  for (int64_t extent : getShape(array)) {
    argument.shape.push_back(extent);
    argument.bytes *= extent;
  }
  argument.value = std::move(array);
}

void Slot::takeTensor(Argument &argument, StringRef role,
                      nb::handle tensor) const {
  constexpr StringLiteral failure = " can't be passed through DLPack";
  argument.value = nb::borrow(tensor);
  nb::object method =
      own([&] { return PyObject_GetAttrString(tensor.ptr(), "__dlpack__"); },
          role, failure);
  // The work goes on the tensor's own current stream, so nothing need wait.
  nb::tuple none;
  nb::dict options;
  options["stream"] = -1;
  argument.capsule = own(
      [&] { return PyObject_Call(method.ptr(), none.ptr(), options.ptr()); },
      role, failure);
  if (!PyCapsule_IsValid(argument.capsule.ptr(), "dltensor"))
    refuse(role, failure + ": __dlpack__ gave no unused capsule");
  const auto *view = static_cast<DLTensor *>(
      PyCapsule_GetPointer(argument.capsule.ptr(), "dltensor"));

  if (std::string given = view->getTypeName(); given != nameOf(port.type))
    refuseType(role, given);
  argument.data = view->data + view->byteOffset;
  argument.shape.assign(view->shape, view->shape + view->rank);
  argument.bytes = sizeOf(port.type);
  for (int64_t extent : argument.shape)
    argument.bytes *= extent;
  // Kernels access an element whole, even a complex one.
  bool isAligned =
      std::bit_cast<uintptr_t>(argument.data) % sizeOf(port.type) == 0;
  if (argument.bytes != 0 && !(view->isDense() && isAligned))
    refuse(role, " must be C-contiguous and aligned");
}

static bool holds(nb::handle test, nb::handle value) {
  return test && nb::bool_(callPython([&] { return test(value); }));
}

void Slot::takeInput(Argument &argument, nb::handle value, bool mayView,
                     nb::handle isTensor) const {
  if (PyArray_Check(value.ptr()))
    takeArray(argument, inputRole, nb::borrow(value));
  else if (holds(isTensor, value))
    takeTensor(argument, inputRole, value);
  else
    takeArray(argument, inputRole,
              own([&] { return PyArray_FROM_O(value.ptr()); }, inputRole, ""));
  if (!llvm::equal(argument.shape, port.shape,
                   [](int64_t extent, const Dimension &wanted) {
                     const auto *fixed = std::get_if<int64_t>(&wanted);
                     return !fixed || *fixed == extent;
                   }))
    refuse(inputRole, " has shape " + format(argument.shape) +
                          "; the model needs " + formatShape(port.shape));
  PyArrayObject *array = asArray(argument.value);
  if (argument.isOnGPU() || PyArray_ISCARRAY_RO(array))
    return;
  argument.original = argument.value;
  if (mayView && argument.bytes >= smallestView && PyArray_ISBEHAVED_RO(array))
    if (std::optional<ArrayView> view = ArrayView::get(
            argument.shape, {PyArray_STRIDES(array), argument.shape.size()},
            PyArray_ITEMSIZE(array))) {
      argument.data += view->offset;
      argument.view = std::make_shared<ArrayView>(std::move(*view));
      return;
    }
  argument.value = own(
      [&] {
        return PyArray_FromArray(array, asType(type.inc_ref()),
                                 NPY_ARRAY_IN_ARRAY);
      },
      inputRole, " can't be copied");
  argument.data = PyArray_BYTES(asArray(argument.value));
}

void Slot::takeOutput(Argument &argument, nb::handle value,
                      ArrayRef<int64_t> shape, ArrayRef<Argument> others,
                      nb::handle isTensor) const {
  bool isArray = PyArray_Check(value.ptr());
  if (isArray)
    takeArray(argument, outRole, nb::borrow(value));
  else if (holds(isTensor, value))
    takeTensor(argument, outRole, value);
  else
    refuse(outRole,
           Twine(" is not a NumPy array") +
               (isTensor ? ", nor a PyTorch or CuPy tensor on a GPU" : ""));
  if (ArrayRef(argument.shape) != shape)
    refuse(outRole, " has shape " + format(argument.shape) + "; it must be " +
                        format(shape));
  if (isArray && !PyArray_ISWRITEABLE(asArray(value)))
    refuse(outRole, " is read-only; it must be writable");
  if (isArray && !PyArray_ISCARRAY(asArray(value)))
    refuse(outRole, " must be C-contiguous, aligned and in native byte order");
  auto [begin, end] = getSpan(argument);
  for (const Argument &other : others)
    if (auto [from, to] = getSpan(other);
        other.isOnGPU() == argument.isOnGPU() && from < end && begin < to)
      refuse(outRole, " overlaps an input or another output");
}

nb::object Slot::makeOutput(ArrayRef<int64_t> shape) const {
  return own(
      [&] {
        return PyArray_Empty(shape.size(), shape.data(), asType(type.inc_ref()),
                             /*fortran=*/0);
      },
      "out of memory: output", " can't be allocated");
}
