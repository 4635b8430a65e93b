//===- Model.h - Reading, folding and writing ONNX ------------------------===//
//
// No ONNX or Protobuf type crosses this header, and no exception does. Failures
// are diagnostics on the context.
//
//===----------------------------------------------------------------------===//

#ifndef RESIZE_ONNX_MODEL_H
#define RESIZE_ONNX_MODEL_H

#include "resize/ONNX/Report.h"

#include "mlir/IR/BuiltinOps.h"
#include "mlir/IR/OwningOpRef.h"

#include <map>
#include <memory>

namespace mlir::resize {

class OutputFiles;
struct ModelState;

struct ModelOptions {
  /// Extents to pin, by input. An empty entry keeps that dimension as it is.
  std::map<std::string, std::vector<std::optional<int64_t>>> inputShapes;
  /// Values to pin, by input: numbers as text, in row-major order.
  std::map<std::string, std::vector<std::string>> inputValues;
  /// Whether `align_corners` divides by the unrounded output length.
  bool fractionalCorners = false;
};

/// A model with its functions inlined, its nodes sorted, its external data read
/// and its inputs pinned.
class Model {
public:
  /// Reads a binary or text file; "-" is standard input.
  static std::optional<Model> open(MLIRContext *context, StringRef path,
                                   const ModelOptions &options);
  static std::optional<Model> parse(MLIRContext *context, StringRef bytes,
                                    const ModelOptions &options);

  /// The graph as a function `main`.
  OwningOpRef<ModuleOp> import() const;

  /// The same for a caller that will `replace` nodes. Each op of the graph
  /// itself has the names of its results, and an initializer that can be fed is
  /// an input.
  OwningOpRef<ModuleOp> importToEdit() const;

  struct Folded {
    OwningOpRef<ModuleOp> module;
    /// Of each Resize in the model, and of those in the module.
    std::vector<ResizeSummary> summaries, kept;
  };
  /// Imports the graph and folds its shapes, to be compiled. Given a `node`,
  /// the module holds that Resize alone.
  std::optional<Folded> fold(StringRef node = {}) const;

  /// What `foldInPlace` would find.
  std::optional<std::vector<ResizeSummary>> report() const;

  /// Folds, and applies what that found to the model itself.
  std::optional<std::vector<ResizeSummary>> foldInPlace();

  /// A node of another domain, which computes a tensor of the graph from some
  /// that it depends on.
  struct Replacement {
    std::string type;
    std::vector<std::string> inputs;
    std::string output;
  };
  /// Gives each the place and the name of its output's node, and removes what
  /// only those nodes needed.
  void replace(StringRef domain, ArrayRef<Replacement> replacements);

  /// Writes the model, as text to an .onnxtxt file. Data that was external goes
  /// to `path` + ".data". On failure all existing files are left as they were.
  LogicalResult save(StringRef path);
  /// The same, together with the other `files`.
  LogicalResult save(StringRef path, OutputFiles &files);
  /// Writes the model, with all its data, to the memory that `allocate` gives.
  LogicalResult serialize(function_ref<char *(size_t)> allocate);

  /// The initializers that are also listed as inputs. They are constants.
  std::vector<std::string> getConstantInputs() const;
  /// The files that the model and its external data were read from.
  std::vector<std::string> getFiles() const;
  /// The version of the standard operators, and whether we know that one.
  int64_t getOpset() const;
  bool hasKnownOpset() const;
  /// Whether the domain of one of the graph's own nodes begins so.
  bool usesDomain(StringRef prefix) const;
  /// A hash of the bytes that it was read from.
  uint64_t getHash() const;
  MLIRContext *getContext() const { return context; }

private:
  Model(MLIRContext *context, std::shared_ptr<ModelState> state)
      : context(context), state(std::move(state)) {}

  static std::optional<Model> load(MLIRContext *context, StringRef bytes,
                                   StringRef path, const ModelOptions &options);

  MLIRContext *context;
  /// Shared with the attributes that point into its weights.
  std::shared_ptr<ModelState> state;
};

} // namespace mlir::resize

#endif // RESIZE_ONNX_MODEL_H
