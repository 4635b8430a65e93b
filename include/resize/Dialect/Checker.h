//===- Checker.h - Staged preconditions -----------------------------------===//

#ifndef RESIZE_DIALECT_CHECKER_H
#define RESIZE_DIALECT_CHECKER_H

#include "resize/Staging/Tensor.h"

#include <string>

namespace mlir::resize {

/// Collects the preconditions of one node. One that is known to fail is kept as
/// the node's error. One that depends on run-time values is a `resize.check`.
class Checker {
public:
  enum class Mode { Full, CompileTimeOnly };

  explicit Checker(Emitter &emitter, Mode mode = Mode::Full)
      : e(emitter), mode(mode) {}

  /// Each `{}` of the message stands for one of `values`. Returns false if this
  /// or an earlier check is known to fail.
  bool require(Expr condition, const Twine &message,
               ArrayRef<Expr> values = {});

  /// Requires `holds` of each element. A `{}` stands for one that fails.
  bool requireAll(const Tensor &tensor, function_ref<Expr(Expr)> holds,
                  const Twine &message);

  /// Requires that a tensor of `shape` can be addressed.
  bool requireAddressable(ArrayRef<Expr> shape, int64_t elementSize);

  bool failed() const { return !error.empty(); }
  StringRef getError() const { return error; }
  /// Reports the error, if there is one, at `op`.
  LogicalResult report(Operation *op) const;

private:
  Emitter &e;
  Mode mode;
  std::string error;
};

/// Replaces the `i`th `{}` of `message` with `text(i)`.
std::string fillMessage(StringRef message,
                        function_ref<std::string(size_t)> text);

/// How messages print a float, at compile time and at run time.
constexpr const char *floatFormat = "%.7g";

} // namespace mlir::resize

#endif // RESIZE_DIALECT_CHECKER_H
