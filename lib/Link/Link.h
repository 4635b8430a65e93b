//===- Link.h - From an object to a shared library ------------------------===//

#ifndef RESIZE_LIB_LINK_LINK_H
#define RESIZE_LIB_LINK_LINK_H

#include "mlir/Support/LLVM.h"
#include "llvm/Support/Error.h"

namespace mlir::resize {

/// Links objects that the compiler made, in this process and without a
/// sysroot. An empty `soname` is none. The library loads on glibc 2.28 and
/// later.
///
/// lld resets every `llvm::cl` option, so read those first. LLVM's signal
/// handlers are gone afterwards, until a file is next written.
llvm::Expected<std::string> linkSharedLibrary(ArrayRef<std::string> objects,
                                              StringRef soname);

} // namespace mlir::resize

#endif // RESIZE_LIB_LINK_LINK_H
