//===- Infer.h - The types of a node that has no rule in Operators --------===//

#ifndef RESIZE_LIB_ONNX_INFER_H
#define RESIZE_LIB_ONNX_INFER_H

#include "Protos.h"

namespace onnx {
class OpSchema;
} // namespace onnx

namespace mlir::resize {

using TypeProtos = std::vector<onnx::TypeProto>;

struct Inference {
  /// Empty if the operator or an input's type is unknown. Outputs at the end
  /// may be left out.
  TypeProtos types;
  /// Whether libonnx, and so ONNX's checker, finds other extents.
  bool contradictsLibonnx = false;
  /// Then, if there are any, attributes with which the node computes the same
  /// and libonnx agrees.
  DictionaryAttr restated = {};
};

/// The types of the node's outputs, given those of its inputs and the operands
/// that are constant. Throws if the node is invalid.
Inference inferTypes(NodeOp op, ArrayRef<onnx::TypeProto> inputs);

/// Whether `inferTypes` knows the operator.
bool canInfer(NodeOp op);

/// Null if libonnx doesn't know the operator.
const onnx::OpSchema *findSchema(StringRef domain, StringRef type,
                                 int64_t opset);
/// The newest version of the standard operators that libonnx knows.
int64_t getLatestOpset();

// What the files of inference share.

/// The types if the node were the standard operator `type` on the operands that
/// `picks` numbers, with those of its attributes that `type` has.
TypeProtos inferAs(NodeOp op, StringRef type, ArrayRef<onnx::TypeProto> inputs,
                   ArrayRef<unsigned> picks);

using ContribRule =
    std::function<TypeProtos(NodeOp, ArrayRef<onnx::TypeProto>)>;
/// The rule of an operator that ONNX Runtime adds, or null.
const ContribRule *findContribRule(NodeOp op);

/// Corrects the extents that libonnx gives the standard operator `type` where
/// no runtime computes them, and clears those on which runtimes disagree.
void correctExtents(NodeOp op, StringRef type, ArrayRef<onnx::TypeProto> inputs,
                    TypeProtos &outputs);

/// Changes to the node's attributes that leave its result, of the type
/// `output`, as it is, and that may make libonnx find that type.
SmallVector<DictionaryAttr>
proposeRestatements(NodeOp op, ArrayRef<onnx::TypeProto> inputs,
                    const onnx::TypeProto &output);

} // namespace mlir::resize

#endif // RESIZE_LIB_ONNX_INFER_H
