//===- Commands.h - The commands, as functions ----------------------------===//
//
// A wheel has room for one copy of LLVM, so its commands run inside the Python
// module. Each registers options of its own, and so only one may be called in a
// process.
//
//===----------------------------------------------------------------------===//

#ifndef RESIZE_TOOLS_COMMANDS_H
#define RESIZE_TOOLS_COMMANDS_H

namespace mlir::resize {

int onnxToMLIRMain(int argc, char **argv);
int resizeCompileMain(int argc, char **argv);
int resizeOptMain(int argc, char **argv);

} // namespace mlir::resize

#endif // RESIZE_TOOLS_COMMANDS_H
