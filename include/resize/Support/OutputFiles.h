//===- OutputFiles.h - Writing files without losing any -------------------===//
//
// Every file that a command writes goes through here.
//
//===----------------------------------------------------------------------===//

#ifndef RESIZE_SUPPORT_OUTPUTFILES_H
#define RESIZE_SUPPORT_OUTPUTFILES_H

#include "mlir/Support/LLVM.h"
#include "llvm/Support/Error.h"

#include <string>
#include <vector>

namespace mlir::resize {

/// Whether `path` is "-", a device or a pipe: something that isn't replaced.
bool isStream(StringRef path);

/// The absolute path of the file that `path` leads to, which needn't exist.
std::string getRealPath(StringRef path);

/// Files that are replaced together or not at all. Each keeps its mode, and a
/// symbolic link keeps leading to it.
class OutputFiles {
public:
  /// No output may take the place of one of `inputs`.
  explicit OutputFiles(ArrayRef<std::string> inputs = {});
  OutputFiles(const OutputFiles &) = delete;
  ~OutputFiles();

  bool isInput(StringRef path) const;

  using Writer = function_ref<llvm::Error(raw_ostream &)>;

  /// Writes a draft of `path`, or straight to it if it is a stream. A new file
  /// takes the mode of `sibling`, if that exists.
  llvm::Error add(StringRef path, Writer write, StringRef sibling = {});
  llvm::Error add(StringRef path, StringRef contents);

  /// Puts the drafts in place.
  llvm::Error commit();

private:
  struct Draft {
    /// As it was given, the file that it leads to, and the draft beside that.
    std::string path, target, temporary;
  };

  std::vector<std::string> inputs;
  std::vector<Draft> drafts;
};

/// Writes one file in that way.
llvm::Error writeFile(StringRef path, OutputFiles::Writer write,
                      ArrayRef<std::string> inputs = {});

} // namespace mlir::resize

#endif // RESIZE_SUPPORT_OUTPUTFILES_H
