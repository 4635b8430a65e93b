//===- Tool.h - What the tools that read a model share --------------------===//

#ifndef RESIZE_TOOLS_TOOL_H
#define RESIZE_TOOLS_TOOL_H

#include "resize/Driver/Compiler.h"
#include "resize/Support/OutputFiles.h"

#include "llvm/Support/CommandLine.h"

namespace mlir::resize {

llvm::cl::OptionCategory &getToolCategory();

/// Parses the command line, reads the model that it names, and calls `body`.
/// Prints the diagnostics, and returns the exit status.
int runTool(int argc, char **argv, StringRef overview,
            function_ref<LogicalResult(Session &, Model &)> body);

/// Makes `error`, if it is one, an error of the session.
LogicalResult check(Session &session, llvm::Error error);
LogicalResult refuse(Session &session, const Twine &message);

/// For a file whose name isn't the user's choice, and that so may replace only
/// one that `isOurs`.
LogicalResult checkReplaceable(Session &session, StringRef what, StringRef path,
                               function_ref<bool(StringRef)> isOurs);

} // namespace mlir::resize

#endif // RESIZE_TOOLS_TOOL_H
