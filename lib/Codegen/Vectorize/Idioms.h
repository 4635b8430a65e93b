//===- Idioms.h - Integer arithmetic that is few instructions -------------===//

#ifndef RESIZE_LIB_CODEGEN_VECTORIZE_IDIOMS_H
#define RESIZE_LIB_CODEGEN_VECTORIZE_IDIOMS_H

#include "Evaluation.h"

namespace mlir::resize {

/// The vector of `value` in few instructions, if the target has some for it.
std::optional<Expr> buildIdiom(Evaluation &evaluation, Value value);
/// The same for sums of two products, side by side.
std::optional<Expr> buildPairProducts(Evaluation &evaluation,
                                      ArrayRef<Value> parts);
/// The same for a sum of bytes times weights that are the same in each lane.
std::optional<Expr> buildSumOfBytes(Evaluation &evaluation, Value value);

using Factors = std::pair<Value, Value>;
/// The narrow factors of a product. The second is signed, and the first is too
/// unless it is a byte.
std::optional<Factors> matchProduct(Value value, unsigned leftBits,
                                    unsigned rightBits);
/// The integer whose low and high half `parts` are, or null.
Value getJoinedHalves(ArrayRef<Value> parts);

Expr multiplyPairs(Emitter &e, Expr a, Expr b);

} // namespace mlir::resize

#endif // RESIZE_LIB_CODEGEN_VECTORIZE_IDIOMS_H
