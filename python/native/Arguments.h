//===- Arguments.h - Checking what a model is called on -------------------===//

#ifndef RESIZE_PYTHON_NATIVE_ARGUMENTS_H
#define RESIZE_PYTHON_NATIVE_ARGUMENTS_H

#include "Views.h"

#include "resize/Driver/Compiler.h"

#include <nanobind/nanobind.h>

namespace mlir::resize {

namespace nb = nanobind;

/// Becomes `resize_mlir.Error`.
struct PythonError : std::runtime_error {
  explicit PythonError(const Twine &message)
      : std::runtime_error(toUTF8(message.str())) {}
};

/// Memory of a port's type: a NumPy array's, or a GPU tensor's.
struct Argument {
  Argument() = default;
  Argument(const Argument &) = default;
  ~Argument();

  /// The array or the tensor.
  nb::object value;
  /// The array that the caller gave, unless that is dense. Then `value` is a
  /// dense copy, or there is a `view`.
  nb::object original;
  std::shared_ptr<ArrayView> view;
  /// DLPack's claim on a tensor. Nothing consumes it, so dropping it releases
  /// the tensor.
  nb::object capsule;
  char *data = nullptr;
  int64_t bytes = 0;
  /// A copy, since another thread may reshape an array during the call.
  SmallVector<int64_t, 6> shape;

  bool isOnGPU() const { return capsule.is_valid(); }
};

/// Takes the values for one input or output, or raises what is wrong with them.
/// It fills in a new `argument`, as moving one shows in the time of a call.
/// `isTensor` is a Python function that tells which values are on a GPU, or
/// null if none may be.
class Slot {
public:
  /// `port` must outlive the slot.
  explicit Slot(const Port &port);

  const auto &getFixedShape() const { return fixedShape; }

  /// Copies an array that isn't dense, unless it `mayView` that.
  void takeInput(Argument &argument, nb::handle value, bool mayView,
                 nb::handle isTensor = {}) const;
  void takeOutput(Argument &argument, nb::handle value, ArrayRef<int64_t> shape,
                  ArrayRef<Argument> others, nb::handle isTensor = {}) const;
  /// A new array.
  nb::object makeOutput(ArrayRef<int64_t> shape) const;

private:
  [[noreturn]] void refuse(StringRef role, const Twine &reason) const;
  [[noreturn]] void refuseType(StringRef role, const Twine &given) const;
  nb::object own(function_ref<PyObject *()> call, StringRef role,
                 StringRef failure) const;
  void takeArray(Argument &argument, StringRef role, nb::object array) const;
  void takeTensor(Argument &argument, StringRef role, nb::handle tensor) const;

  const Port &port;
  nb::object type;
  std::optional<SmallVector<int64_t, 6>> fixedShape;
};

/// The elements of a NumPy array.
void *getData(nb::handle array);

/// Python's `str`.
std::string toText(nb::handle value);

} // namespace mlir::resize

#endif // RESIZE_PYTHON_NATIVE_ARGUMENTS_H
