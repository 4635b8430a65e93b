//===- Alpha.cpp - Premultiplied alpha, as Pillow rounds it ---------------===//

#include "resize/Transforms/Rewrites.h"

using namespace mlir;
using namespace mlir::resize;
using enum Scalar;

/// Replaces each colour with `weigh(colour, alpha)`, unless `keeps` holds.
static Tensor mapColours(Emitter &e, const Tensor &pixels, Expr keeps,
                         function_ref<Expr(Expr, Expr)> weigh) {
  return generate(e, pixels.getShape(), U8, [&](ArrayRef<Expr> index) {
    Exprs last(index);
    last.back() = pixels.getShape().back() - 1;
    Expr own = pixels.at(index);
    return select(keeps | (index.back() == last.back()), own,
                  weigh(own, pixels.at(last)).to(U8));
  });
}

Tensor resize::multiplyByAlpha(Emitter &e, const Tensor &pixels, Expr keeps) {
  return mapColours(e, pixels, keeps, [](Expr colour, Expr alpha) {
    // The rounded quotient by 255.
    Expr product = colour.to(U16) * alpha.to(U16) + 128;
    return (product + (product >> 8)) >> 8;
  });
}

Tensor resize::divideByAlpha(Emitter &e, const Tensor &pixels, Expr keeps) {
  return mapColours(e, pixels, keeps, [](Expr colour, Expr alpha) {
    // Float32 divides in vectors, and is exact enough for the floor.
    Expr divisor = select(alpha == 0, 255, alpha).to(F32);
    return min((colour.to(F32) * 255.0 / divisor).to(I32), 255);
  });
}
