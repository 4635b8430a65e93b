//===- ExternalData.cpp - Weights that lie beside a model -----------------===//

#include "Load.h"
#include "lib/ONNX/Protos.h"

#include "resize/Support/OutputFiles.h"

#include "onnx/checker.h"
#include "llvm/ADT/ScopeExit.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/FileSystem.h"

#include <filesystem>

using namespace mlir;
using namespace mlir::resize;
using Path = std::filesystem::path;

/// The folder that the data must lie in, and its name there. A download cache
/// links the model and its data into one folder of blobs; that is the only kind
/// of link that is followed, as any other could bring in someone's secrets.
static std::pair<Path, Path> locate(const Path &model, const Path &location) {
  Path folder = model.has_parent_path() ? model.parent_path() : ".";
  Path data = folder / location;
  if (location.is_relative() && !llvm::is_contained(location, "..") &&
      is_symlink(model) && is_symlink(data)) {
    Path blob = getRealPath(data.native());
    if (blob.parent_path() == Path(getRealPath(model.native())).parent_path())
      return {blob.parent_path(), blob.filename()};
  }
  return {folder, location};
}

static void readTensor(onnx::TensorProto &tensor, ModelState &state) {
  std::string location;
  uint64_t offset = 0;
  uint64_t length = 0;
  std::string subject = "the external data of " + quote(tensor.name());
  for (const onnx::StringStringEntryProto &entry : tensor.external_data()) {
    if (entry.key() == "location")
      location = entry.value();
    else if ((entry.key() == "offset" || entry.key() == "length") &&
             !llvm::to_integer(entry.value(),
                               entry.key() == "offset" ? offset : length, 10))
      throw ModelError(subject + " has the " + entry.key() + " " +
                       quote(entry.value()));
  }
  if (length == 0)
    length = getDataSize(tensor);
  subject += ", " + quote(location) + ",";
  if (state.path.empty())
    throw ModelError(subject + " can be found only if the model is given as "
                               "a path");
  int file = -1;
  try {
    auto [folder, name] = locate(state.path, location);
    file = onnx::checker::open_external_data(folder, name, tensor.name(), true);
    state.dataFiles.insert((folder / name).native());
  } catch (const std::exception &error) {
    throw ModelError(subject +
                     " is missing, or isn't a plain file inside the model's "
                     "folder; copy it there, in place of any link (" +
                     escape(error.what()) + ")");
  }
  auto close =
      llvm::make_scope_exit([&] { (void)llvm::sys::fs::closeFile(file); });

  llvm::sys::fs::file_status status;
  if (llvm::sys::fs::status(file, status) || offset > status.getSize() ||
      length > status.getSize() - offset)
    throw ModelError(subject + " is truncated: it has " +
                     Twine(status.getSize()) + " bytes");
  std::string &data = *tensor.mutable_raw_data();
  data.resize(length);
  for (size_t done = 0; done < data.size();) {
    std::optional<size_t> read =
        llvm::expectedToOptional(llvm::sys::fs::readNativeFileSlice(
            file, {data.data() + done, data.size() - done}, offset + done));
    if (read.value_or(0) == 0)
      throw ModelError(subject + " can't be read");
    done += *read;
  }
}

void resize::readExternalData(ModelState &state) {
  forEachTensor(*state.proto.mutable_graph(), [&](onnx::TensorProto &tensor) {
    if (tensor.data_location() == onnx::TensorProto::EXTERNAL)
      readTensor(tensor, state);
  });
}
