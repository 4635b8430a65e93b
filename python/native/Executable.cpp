//===- Executable.cpp - A model, called on NumPy arrays -------------------===//

#include "Executable.h"

#include "llvm/ADT/StringExtras.h"

#define NPY_NO_DEPRECATED_API NPY_2_0_API_VERSION
#include <numpy/arrayobject.h>

extern "C" {
#include "runtime/runtime.h"
}

using namespace mlir;
using namespace mlir::resize;

void resize::importNumPy() {
  if (PyArray_ImportNumPyAPI() < 0)
    throw nb::python_error();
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

static std::string format(ArrayRef<int64_t> shape) {
  return formatShape(Dimensions(shape.begin(), shape.end()));
}

static nb::object getNumPyType(Scalar type) {
  if (type == Scalar::BF16)
    nb::module_::import_("ml_dtypes");
  return nb::module_::import_("numpy").attr("dtype")(nameOf(type).data());
}

/// Owns what NumPy returned, or raises its error as ours.
static nb::object own(PyObject *object, const Twine &subject) {
  if (object)
    return nb::steal(object);
  nb::python_error error;
  throw PythonError(subject + ": " + nb::str(error.value()).c_str());
}

Executable::Executable(Signature ports, std::unique_ptr<LoadedModel> model,
                       std::vector<std::string> constants)
    : signature(std::move(ports)), model(std::move(model)),
      constants(std::move(constants)) {
  for (const Port &port : signature.inputs) {
    std::string name = toUTF8(port.name);
    names.push_back(nb::str(name.data(), name.size()));
    inputTypes.push_back(getNumPyType(port.type));
  }
  for (const Port &port : signature.outputs)
    outputTypes.push_back(getNumPyType(port.type));
}

void Executable::checkNames(nb::handle feeds) const {
  auto refuse = [&](const Twine &reason) {
    auto listing = llvm::map_range(
        signature.inputs, [](const Port &port) { return quote(port.name); });
    throw PythonError(reason + "; the model's inputs are " +
                      (listing.empty() ? "none" : llvm::join(listing, ", ")));
  };
  if (!PyDict_Check(feeds.ptr()))
    refuse("the inputs must be a dict from name to array");
  auto isFed = [&](nb::handle name) {
    return PyDict_Contains(feeds.ptr(), name.ptr()) == 1;
  };
  if (size_t(PyDict_Size(feeds.ptr())) == names.size() &&
      llvm::all_of(names, isFed))
    return;
  for (auto [key, value] : nb::borrow<nb::dict>(feeds)) {
    if (llvm::any_of(names, [&](nb::handle name) { return name.equal(key); }))
      continue;
    std::string name = nb::str(key).c_str();
    refuse(quote(name) + (llvm::is_contained(constants, name)
                              ? " is an initializer, and so a constant that "
                                "can't be fed"
                              : " is not an input"));
  }
  for (auto [name, port] : llvm::zip_equal(names, signature.inputs))
    if (!isFed(name))
      refuse("input " + quote(port.name) + " is missing");
}

static void checkType(nb::handle array, nb::handle type, StringRef role,
                      const Port &port) {
  PyArray_Descr *given = PyArray_DESCR(asArray(array));
  if (given != asType(type) &&
      !PyArray_EquivTypenums(given->type_num, asType(type)->type_num))
    throw PythonError(
        role + " " + quote(port.name) + " has type " +
        nb::str(nb::handle(reinterpret_cast<PyObject *>(given))).c_str() +
        "; the model needs " + nameOf(port.type));
}

static void checkInputShape(nb::handle array, const Port &port) {
  if (!llvm::equal(getShape(array), port.shape,
                   [](int64_t extent, const Dimension &wanted) {
                     const auto *fixed = std::get_if<int64_t>(&wanted);
                     return !fixed || *fixed == extent;
                   }))
    throw PythonError("input " + quote(port.name) + " has shape " +
                      format(getShape(array)) + "; the model needs " +
                      formatShape(port.shape));
}

/// The bytes between an array's first and last elements, whatever its strides.
static std::pair<const char *, const char *> getSpan(nb::handle array) {
  const char *begin = PyArray_BYTES(asArray(array));
  const char *end = begin + PyArray_ITEMSIZE(asArray(array));
  for (auto [axis, extent] : llvm::enumerate(getShape(array))) {
    if (extent == 0)
      return {nullptr, nullptr};
    int64_t reach = (extent - 1) * PyArray_STRIDE(asArray(array), axis);
    (reach < 0 ? begin : end) += reach;
  }
  return {begin, end};
}

static void checkOutput(nb::handle array, nb::handle type, const Port &port,
                        ArrayRef<int64_t> shape, ArrayRef<nb::object> others) {
  auto refuse = [&](const Twine &reason) {
    throw PythonError("the out buffer for " + quote(port.name) + " " + reason);
  };
  if (!PyArray_Check(array.ptr()))
    refuse("is not a NumPy array");
  checkType(array, type, "the out buffer for", port);
  if (getShape(array) != shape)
    refuse("has shape " + format(getShape(array)) + "; it must be " +
           format(shape));
  if (!PyArray_ISWRITEABLE(asArray(array)))
    refuse("is read-only; it must be writable");
  if (!PyArray_ISCARRAY(asArray(array)))
    refuse("must be C-contiguous, aligned and in native byte order");
  auto [begin, end] = getSpan(array);
  for (nb::handle other : others)
    if (auto [from, to] = getSpan(other); from < end && begin < to)
      refuse("overlaps an input or another output");
}

void Executable::call(LoadedModel::Function function,
                      SmallVectorImpl<void *> &arguments) const {
  char message[RESIZE_MESSAGE_SIZE];
  arguments.push_back(message);
  nb::gil_scoped_release release;
  if (function(arguments.data()) != RESIZE_OK)
    throw PythonError(message);
}

void Executable::invoke(bool isRun, ArrayRef<uintptr_t> addresses) const {
  auto arguments = llvm::map_to_vector(addresses, [](uintptr_t address) {
    return std::bit_cast<void *>(address);
  });
  call(isRun ? model->run : model->shapes, arguments);
}

nb::list Executable::run(nb::handle feeds, nb::handle out) const {
  checkNames(feeds);
  SmallVector<nb::object, 8> given;
  SmallVector<nb::object, 8> dense;
  SmallVector<SmallVector<int64_t, 6>, 4> shapes(names.size());
  SmallVector<void *, 16> arguments;
  for (auto [name, type, port, shape] :
       llvm::zip_equal(names, inputTypes, signature.inputs, shapes)) {
    nb::object array = nb::borrow(PyDict_GetItem(feeds.ptr(), name.ptr()));
    if (!PyArray_Check(array.ptr()))
      array = own(PyArray_FROM_O(array.ptr()), "input " + quote(port.name));
    checkType(array, type, "input", port);
    checkInputShape(array, port);
    given.push_back(array);
    if (!PyArray_ISCARRAY_RO(asArray(array)))
      array = own(PyArray_FromArray(asArray(array), asType(type.inc_ref()),
                                    NPY_ARRAY_IN_ARRAY),
                  "input " + quote(port.name) + " can't be copied");
    llvm::append_range(shape, getShape(array));
    arguments.push_back(PyArray_DATA(asArray(dense.emplace_back(array))));
    if (!port.isStatic())
      arguments.push_back(shape.data());
  }

  size_t count = signature.outputs.size();
  if (!out.is_none() &&
      !((PyList_Check(out.ptr()) || PyTuple_Check(out.ptr())) &&
        nb::len(out) == count))
    throw PythonError("out must be a list of " + Twine(count) +
                      " arrays, one for each output");
  SmallVector<SmallVector<int64_t, 6>, 2> outputShapes(count);
  SmallVector<void *, 16> query = arguments;
  for (auto [shape, port] : llvm::zip_equal(outputShapes, signature.outputs)) {
    for (const Dimension &dimension : port.shape)
      shape.push_back(dimension.index() == 0 ? std::get<0>(dimension) : 0);
    query.push_back(shape.data());
  }
  if (!llvm::all_of(signature.outputs, std::mem_fn(&Port::isStatic)))
    call(model->shapes, query);

  nb::list results;
  for (auto [i, type, port, shape] :
       llvm::enumerate(outputTypes, signature.outputs, outputShapes)) {
    nb::object array;
    if (out.is_none()) {
      PyObject *fresh = PyArray_Empty(shape.size(), shape.data(),
                                      asType(type.inc_ref()), /*fortran=*/0);
      array = fresh ? nb::steal(fresh)
                    : own(fresh, "out of memory: output " + quote(port.name) +
                                     " can't be allocated");
    } else {
      array = out[i];
      checkOutput(array, type, port, shape, given);
      given.push_back(array);
    }
    arguments.push_back(PyArray_DATA(asArray(array)));
    results.append(array);
  }
  if (signature.hasStream)
    arguments.push_back(nullptr);
  call(model->run, arguments);
  return results;
}
