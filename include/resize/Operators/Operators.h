//===- Operators.h - What ONNX operators compute --------------------------===//
//
// Each operator is defined once, as a shape and a function from index to
// element. Folding evaluates that function; lowering wraps it in linalg.
//
//===----------------------------------------------------------------------===//

#ifndef RESIZE_OPERATORS_OPERATORS_H
#define RESIZE_OPERATORS_OPERATORS_H

#include "resize/Dialect/Checker.h"
#include "resize/Dialect/ResizeOps.h"

#include <functional>

namespace mlir::resize {

/// One output of a node.
struct Definition {
  Exprs shape;
  Scalar type;
  std::function<Expr(ArrayRef<Expr>)> element;
  /// Whether it is the first operand's elements, in the same order.
  bool keepsOrder = false;
  /// If it is the first operand and `fill` around that: how many elements come
  /// before the operand along each axis. A negative number crops it.
  Exprs before = {};
  std::function<Expr()> fill = nullptr;
};

/// How much of a node's outputs is the same in every runtime.
enum class Certainty { Types, Ranks, Shapes, Values };

struct NodeDefinition {
  SmallVector<Definition, 1> outputs;
  /// Tensors that the outputs read, to be computed first and in this order.
  std::vector<std::pair<Definition, std::shared_ptr<Tensor>>> steps;
  Certainty certainty = Certainty::Values;
  /// Set for a node in a form that can't be compiled. It may have no outputs.
  std::string unsupported;

  /// Whether evaluating the outputs' elements gives what any runtime would.
  bool isFoldable() const {
    return !outputs.empty() && steps.empty() && certainty == Certainty::Values;
  }
};

/// Whether `define` knows the operator.
bool isDefined(NodeOp op);

/// Whether the operator converts to or from quantized numbers.
bool isQuantized(NodeOp op);

/// Whether the values of that operand decide the shape of the outputs.
bool isShapeParameter(OpOperand &operand);

/// Defines the outputs of `op` in terms of `operands`. If a precondition is
/// known to fail, there are none and `checker` has the error.
NodeDefinition define(Emitter &e, Checker &checker, NodeOp op,
                      ArrayRef<Tensor> operands);

/// The scalar for one of ONNX's `TensorProto::DataType` numbers, if any.
std::optional<Scalar> getScalarForDataType(int64_t dataType);
/// The reverse; 0 for `Index`.
int64_t getDataType(Scalar type);

} // namespace mlir::resize

#endif // RESIZE_OPERATORS_OPERATORS_H
