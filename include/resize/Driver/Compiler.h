//===- Compiler.h - From a model to machine code --------------------------===//

#ifndef RESIZE_DRIVER_COMPILER_H
#define RESIZE_DRIVER_COMPILER_H

#include "resize/ONNX/Model.h"
#include "resize/Passes.h"
#include "resize/Staging/Scalar.h"

#include "mlir/IR/Diagnostics.h"

#include <stop_token>

namespace mlir::resize {

/// A context that keeps its diagnostics, as text for people.
class Session {
public:
  Session();

  MLIRContext context;
  std::vector<std::string> errors, warnings;
};

struct CompileOptions : PipelineOptions {
  /// The C identifier that the functions' names begin with.
  std::string name = "model";
};

/// An input or an output.
struct Port {
  bool isStatic() const { return resize::isStatic(shape); }

  std::string name;
  Scalar type;
  Dimensions shape;
  /// False for memory on the GPU.
  bool onHost = true;
  /// The axes whose strides are arguments.
  SmallVector<int64_t, 2> strided = {};
};

struct Signature {
  std::vector<Port> inputs, outputs;
  bool hasStream = false;
};

/// That of the function `main` of an imported module, as the CPU takes it.
Signature readSignature(ModuleOp module);

/// How the functions take their arguments, which are pointers or strides. No
/// shared library exports those that take an array.
enum class Convention { Plain, PackedInArray };

/// Takes the function `main` of an imported module through each stage.
class Compiler {
public:
  /// Once `stop` is requested, each step fails soon and without a diagnostic.
  /// Giving one takes the place of the context's action handler.
  Compiler(ModuleOp module, CompileOptions options, std::stop_token stop = {})
      : module(module), options(std::move(options)), stop(std::move(stop)) {}

  /// Takes the module to `stage`. This comes first.
  LogicalResult lowerTo(Stage stage);
  const Signature &getSignature() const { return signature; }

  // These need `Stage::LLVM`.
  std::optional<std::string> emitPTX();
  std::optional<std::string> emitLLVM();
  std::optional<std::string> emitObject(Convention convention);

private:
  std::optional<std::string> emitCode(Convention convention, bool asText);

  ModuleOp module;
  CompileOptions options;
  std::stop_token stop;
  Signature signature;
};

/// `text` with all that C doesn't allow in an identifier replaced.
std::string toIdentifier(StringRef text);

/// A C99 header that declares and documents the compiled functions.
std::string getHeader(const Signature &signature,
                      const CompileOptions &options);

/// Whether `text` began as such a header.
bool isGeneratedHeader(StringRef text);

} // namespace mlir::resize

#endif // RESIZE_DRIVER_COMPILER_H
