//===- Machine.h - What every part of a CPU kernel works with -------------===//

#ifndef RESIZE_LIB_CODEGEN_CPU_MACHINE_H
#define RESIZE_LIB_CODEGEN_CPU_MACHINE_H

#include "Costs.h"

#include "resize/Codegen/Storage.h"
#include "resize/Codegen/Target.h"

namespace mlir::resize {

struct Machine {
  Machine(Storage &storage, CPUTarget target)
      : e(storage.e), storage(storage), target(std::move(target)) {}

  int64_t getLanes(Scalar type) const { return target.getLanes(type); }

  /// The elements that one shuffle picks among.
  int64_t getWindowSize(Scalar type) const {
    return (target.permutes(type) ? target.vectorBytes : 16) / sizeOf(type);
  }

  /// A job of this many bytes is likely to miss the cache in part.
  int64_t getLargeBytes() const { return target.streamingBytes * 2 / 3; }
  /// How far ahead memory is then asked for. Longer rows would ask for too much
  /// at once.
  static constexpr int64_t prefetchBytes = 8 << 10;

  /// Whether rows of `length` elements should bypass the cache, in a job that
  /// touches `bytes` of memory.
  Expr shouldStream(Expr bytes, Expr length, Scalar type) const {
    Expr rowBytes = length * sizeOf(type);
    Expr pays = (bytes >= target.streamingBytes) |
                ((bytes >= getLargeBytes()) & (rowBytes > prefetchBytes));
    // The ends of a row must be whole words, unless it is long.
    return (target.isX86() && !isComplex(type)) & pays & (rowBytes >= 64) &
           ((sizeOf(type) >= 4) | (rowBytes % 16 == 0) | (rowBytes >= 4096));
  }

  Emitter &e;
  Storage &storage;
  CPUTarget target;
  Costs costs = target.vectorBytes == 64 ? avx512Costs : avx2Costs;
};

} // namespace mlir::resize

#endif // RESIZE_LIB_CODEGEN_CPU_MACHINE_H
