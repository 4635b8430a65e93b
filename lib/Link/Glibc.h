//===- Glibc.h - What generated code may call in glibc --------------------===//

#ifndef RESIZE_LIB_LINK_GLIBC_H
#define RESIZE_LIB_LINK_GLIBC_H

#include "mlir/Support/LLVM.h"
#include "llvm/ADT/SmallVector.h"
#include "llvm/TargetParser/Triple.h"

namespace mlir::resize {

/// A linker script whose output can stand for one of glibc's libraries in a
/// link. The code then asks for it, and for versions that glibc 2.28 has.
struct GlibcStub {
  StringRef soname;
  std::string script;
};

SmallVector<GlibcStub> getGlibcStubs(llvm::Triple::ArchType architecture);

} // namespace mlir::resize

#endif // RESIZE_LIB_LINK_GLIBC_H
