//===- NetworkFiles.h - A network and its library, on disk ----------------===//

#ifndef RESIZE_TOOLS_NETWORKFILES_H
#define RESIZE_TOOLS_NETWORKFILES_H

#include "resize/Driver/Network.h"

namespace mlir::resize {

/// Writes `model` to `path`, and beside it the library of `network`, which was
/// split from it. This links, and so resets the options.
LogicalResult writeNetwork(Session &session, Model &model,
                           const Network &network,
                           const PipelineOptions &options, StringRef path);

} // namespace mlir::resize

#endif // RESIZE_TOOLS_NETWORKFILES_H
