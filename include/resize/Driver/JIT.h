//===- JIT.h - Loading compiled code into this process --------------------===//

#ifndef RESIZE_DRIVER_JIT_H
#define RESIZE_DRIVER_JIT_H

#include "mlir/Support/LLVM.h"
#include "llvm/Support/Error.h"

#include <memory>

namespace llvm::orc {
class LLJIT;
} // namespace llvm::orc

namespace mlir::resize {

/// An object of `Convention::PackedInArray`, ready to call. All of them share
/// one pool of threads and one emulator, so they are compiled without
/// `linksPool`.
class LoadedModel {
public:
  static llvm::Expected<std::unique_ptr<LoadedModel>> load(StringRef object,
                                                           StringRef name);
  ~LoadedModel();

  /// How many threads the process may use now. That holds for the pool, too.
  static int countThreads();

  using Function = int32_t (*)(void **arguments);
  Function shapes = nullptr, run = nullptr;
  /// Like `run`, but all on this thread.
  int32_t runAlone(ArrayRef<void *> arguments) const;

  /// Calls `task` with each number below `count`, on up to `threads` of the
  /// pool.
  static void runInParallel(size_t count, int threads,
                            function_ref<void(size_t)> task);

private:
  /// Null in a model without threads.
  Function runOn = nullptr;
  std::unique_ptr<llvm::orc::LLJIT> jit;
};

} // namespace mlir::resize

#endif // RESIZE_DRIVER_JIT_H
