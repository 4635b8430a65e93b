//===- Executable.cpp - A model, called on NumPy arrays -------------------===//

#include "Executable.h"
#include "GIL.h"

#include "llvm/ADT/StringExtras.h"

extern "C" {
#include "runtime/runtime.h"
}

using namespace mlir;
using namespace mlir::resize;

Executable::Executable(Signature ports, std::unique_ptr<LoadedModel> model,
                       std::vector<std::string> constants)
    : signature(std::move(ports)),
      inputs(signature.inputs.begin(), signature.inputs.end()),
      outputs(signature.outputs.begin(), signature.outputs.end()),
      model(std::move(model)), constants(std::move(constants)) {
  for (const Port &port : signature.inputs) {
    std::string name = toUTF8(port.name);
    // A key in the caller's source is then found by its address.
    PyObject *key = nb::str(name.data(), name.size()).release().ptr();
    PyUnicode_InternInPlace(&key);
    names.push_back(nb::steal(key));
  }
}

Executable::~Executable() {
  if (!signature.hasStream)
    return;
  // This waits for queued kernels, which may wait for a callback in Python.
  ReleasedGIL released;
  model.reset();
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
    std::string name = toText(key);
    refuse(quote(name) + (llvm::is_contained(constants, name)
                              ? " is an initializer, and so a constant that "
                                "can't be fed"
                              : " is not an input"));
  }
  for (auto [name, port] : llvm::zip_equal(names, signature.inputs))
    if (!isFed(name))
      refuse("input " + quote(port.name) + " is missing");
}

void Executable::checkCall(nb::handle feeds, nb::handle out) const {
  checkNames(feeds);
  if (!out.is_none() &&
      !((PyList_Check(out.ptr()) || PyTuple_Check(out.ptr())) &&
        nb::len(out) == outputs.size()))
    throw PythonError("out must be a list of " + Twine(outputs.size()) +
                      " arrays, one for each output");
}

void Executable::call(LoadedModel::Function function,
                      SmallVectorImpl<void *> &arguments) const {
  char message[RESIZE_MESSAGE_SIZE];
  arguments.push_back(message);
  ReleasedGIL released;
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
  checkCall(feeds, out);
  // `arguments` points into these, so they must not move.
  SmallVector<Argument, 6> taken;
  taken.reserve(inputs.size() + outputs.size());
  SmallVector<void *, 16> arguments;
  for (auto [name, slot] : llvm::zip_equal(names, inputs)) {
    Argument &input = taken.emplace_back();
    slot.takeInput(input, PyDict_GetItem(feeds.ptr(), name.ptr()));
    arguments.push_back(input.data);
    if (!slot.getFixedShape())
      arguments.push_back(input.shape.data());
  }

  SmallVector<SmallVector<int64_t, 6>, 2> shapes;
  if (!llvm::all_of(outputs, [](const Slot &slot) {
        return slot.getFixedShape().has_value();
      })) {
    SmallVector<void *, 16> query = arguments;
    shapes.resize(outputs.size());
    for (auto [shape, port] : llvm::zip_equal(shapes, signature.outputs)) {
      shape.resize(port.shape.size());
      query.push_back(shape.data());
    }
    call(model->shapes, query);
  }

  // Making an object may collect others, and run their finalizers.
  nb::list results = callPython([] { return nb::list(); });
  for (auto [i, slot] : llvm::enumerate(outputs)) {
    ArrayRef<int64_t> shape =
        slot.getFixedShape() ? *slot.getFixedShape() : shapes[i];
    nb::object array = out.is_none() ? slot.makeOutput(shape) : out[i];
    if (!out.is_none()) {
      Argument &output = taken.emplace_back();
      slot.takeOutput(output, array, shape, ArrayRef(taken).drop_back());
    }
    arguments.push_back(getData(array));
    results.append(array);
  }
  if (signature.hasStream)
    arguments.push_back(nullptr);
  call(model->run, arguments);
  return results;
}
