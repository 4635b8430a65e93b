//===- NetworkFiles.cpp - A network and its library, on disk --------------===//

#include "NetworkFiles.h"
#include "Tool.h"

#include "lib/Link/Link.h"

#include "llvm/ADT/SmallString.h"
#include "llvm/Support/Path.h"

using namespace mlir;
using namespace mlir::resize;

LogicalResult resize::writeNetwork(Session &session, Model &model,
                                   const Network &network,
                                   const PipelineOptions &options,
                                   StringRef path) {
  if (isStream(path))
    return refuse(session, "--emit=onnxruntime writes two files, so the output "
                           "can't be a stream");
  SmallString<128> libraryPath(path);
  llvm::sys::path::replace_extension(libraryPath, "so");
  if (libraryPath == path)
    return refuse(session, "the output can't end in .so; that is its library");
  if (failed(
          checkReplaceable(session, "library", libraryPath, isNetworkLibrary)))
    return failure();

  std::optional<std::vector<std::string>> objects = network.compile(options);
  if (!objects)
    return failure();
  // With a soname, one model's library could be taken for another's.
  llvm::Expected<std::string> library = linkSharedLibrary(*objects, "");
  if (!library)
    return check(session, library.takeError());
  OutputFiles files(model.getFiles());
  if (failed(check(session, files.add(libraryPath, *library))))
    return failure();
  return model.save(path, files);
}
