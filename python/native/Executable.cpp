//===- Executable.cpp - A model, called on NumPy arrays -------------------===//

#include "Executable.h"
#include "GIL.h"

#include "llvm/ADT/StringExtras.h"

extern "C" {
#include "runtime/runtime.h"
}

using namespace mlir;
using namespace mlir::resize;

Executable::Executable(Signature ports, Kernels kernels,
                       std::vector<std::string> constants)
    : signature(std::move(ports)),
      inputs(signature.inputs.begin(), signature.inputs.end()),
      outputs(signature.outputs.begin(), signature.outputs.end()),
      kernels(std::move(kernels)), constants(std::move(constants)) {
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
  kernels.reset();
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

static void callWithMessage(LoadedModel::Function function,
                            SmallVectorImpl<void *> &arguments) {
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
  const LoadedModel &model = *kernels->get({})->model;
  callWithMessage(isRun ? model.run : model.shapes, arguments);
}

/// All that a call of `run` needs but its message.
struct Executable::Call {
  std::shared_ptr<const Kernel> kernel;
  /// `arguments` points into these, so they must not move.
  SmallVector<Argument, 6> taken;
  SmallVector<void *, 16> arguments;
  // Making an object may collect others, and run their finalizers.
  nb::list results = callPython([] { return nb::list(); });
};

void Executable::addInputs(Call &call, nb::handle feeds) const {
  bool mayView = kernels->getOptions().target == Target::CPU;
  Kernels::Layouts layouts;
  for (auto [i, name, slot] : llvm::enumerate(names, inputs)) {
    Argument &input = call.taken.emplace_back();
    slot.takeInput(input, PyDict_GetItem(feeds.ptr(), name.ptr()), mayView);
    if (!input.view)
      continue;
    layouts.resize(inputs.size());
    layouts[i] = input.view->layout;
  }
  call.kernel = kernels->get(layouts);
  for (auto [input, slot, port] :
       llvm::zip_equal(call.taken, inputs, call.kernel->signature.inputs)) {
    call.arguments.push_back(input.data);
    if (!slot.getFixedShape() && !(input.view && port.isStatic()))
      call.arguments.push_back(
          (input.view ? input.view->shape : input.shape).data());
    if (input.view)
      for (int64_t stride : input.view->strides)
        call.arguments.push_back(std::bit_cast<void *>(stride));
  }
}

void Executable::prepare(Call &call, nb::handle feeds, nb::handle out) const {
  checkCall(feeds, out);
  call.taken.reserve(inputs.size() + outputs.size());
  addInputs(call, feeds);

  SmallVector<SmallVector<int64_t, 6>, 2> shapes;
  if (!llvm::all_of(outputs, [](const Slot &slot) {
        return slot.getFixedShape().has_value();
      })) {
    SmallVector<void *, 16> query = call.arguments;
    shapes.resize(outputs.size());
    for (auto [shape, port] : llvm::zip_equal(shapes, signature.outputs)) {
      shape.resize(port.shape.size());
      query.push_back(shape.data());
    }
    callWithMessage(call.kernel->model->shapes, query);
  }

  for (auto [i, slot] : llvm::enumerate(outputs)) {
    ArrayRef<int64_t> shape =
        slot.getFixedShape() ? *slot.getFixedShape() : shapes[i];
    nb::object array = out.is_none() ? slot.makeOutput(shape) : out[i];
    if (!out.is_none()) {
      Argument &output = call.taken.emplace_back();
      slot.takeOutput(output, array, shape, ArrayRef(call.taken).drop_back());
    }
    call.arguments.push_back(getData(array));
    call.results.append(array);
  }
  if (signature.hasStream)
    call.arguments.push_back(nullptr);
}

nb::list Executable::run(nb::handle feeds, nb::handle out) const {
  Call call;
  prepare(call, feeds, out);
  callWithMessage(call.kernel->model->run, call.arguments);
  return std::move(call.results);
}

void Executable::runEach(const nb::list &feeds, const nb::list &outs) const {
  std::vector<Call> calls(feeds.size());
  std::vector<std::array<char, RESIZE_MESSAGE_SIZE>> messages(calls.size());
  for (auto [i, call] : llvm::enumerate(calls)) {
    prepare(call, feeds[i], outs[i]);
    call.arguments.push_back(messages[i].data());
  }
  std::vector<int32_t> statuses(calls.size());
  ReleasedGIL released;
  LoadedModel::runInParallel(
      calls.size(), kernels->getOptions().threads, [&](size_t i) {
        statuses[i] = calls[i].kernel->model->runAlone(calls[i].arguments);
      });
  for (auto [status, message] : llvm::zip_equal(statuses, messages))
    if (status != RESIZE_OK)
      throw PythonError(message.data());
}
