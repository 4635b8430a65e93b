//===- Graphs.h - Helpers on ONNX graphs ----------------------------------===//

#ifndef RESIZE_LIB_ONNX_GRAPHS_H
#define RESIZE_LIB_ONNX_GRAPHS_H

#include "resize/ONNX/Model.h"

#include "onnx/onnx_pb.h"
#include "llvm/ADT/StringMap.h"

#include <stdexcept>

namespace mlir::resize {

/// A fault of the model. Like libonnx's own exceptions it is thrown within this
/// folder and leaves it as a diagnostic, through `guard`.
struct ModelError : std::runtime_error {
  explicit ModelError(const Twine &message)
      : std::runtime_error(message.str()) {}
};

/// Runs `fn`, and reports what it throws at `loc`.
LogicalResult guard(Location loc, function_ref<void()> fn);

/// The limits that docs/limits.md states.
constexpr int64_t nestingLimit = 24;
constexpr int64_t nodeLimit = int64_t(1) << 21;
constexpr int64_t foldLimit = 1024;
constexpr int64_t rankLimit = 1024;
/// For a Resize of a constant: the elements of one tensor, and of all of them.
constexpr int64_t constantLimit = int64_t(1) << 24;
constexpr int64_t constantBudget = int64_t(1) << 26;
constexpr int64_t constantDepth = 64;

bool isStandardDomain(StringRef domain);
bool isStandard(const onnx::NodeProto &node);
bool isResize(const onnx::NodeProto &node);
/// The node's name or, if it has none, its first output's.
const std::string &getName(const onnx::NodeProto &node);
using Opsets = google::protobuf::RepeatedPtrField<onnx::OperatorSetIdProto>;
/// The version of `domain` among `opsets`, or 0.
int64_t getOpset(const Opsets &opsets, StringRef domain);
inline int64_t getOpset(const onnx::ModelProto &model, StringRef domain) {
  return getOpset(model.opset_import(), domain);
}

using Nodes = std::vector<std::unique_ptr<onnx::NodeProto>>;
/// Empties the graph of its nodes, which keep their addresses.
Nodes takeNodes(onnx::GraphProto &graph);
onnx::NodeProto &addNode(onnx::GraphProto &graph, StringRef type,
                         ArrayRef<std::string> inputs, StringRef output);
/// Defines `name` in a form that the model's versions allow: if they allow
/// both, as a Constant with `asNode`, and as an initializer without.
void addConstant(onnx::ModelProto &model, onnx::GraphProto &graph,
                 StringRef name, onnx::TensorProto value, bool asNode);
/// Gives the node an attribute without a value, in place of any of that name.
onnx::AttributeProto &setAttribute(onnx::NodeProto &node, StringRef name,
                                   onnx::AttributeProto::AttributeType type);

/// The names that a graph and those nested in it define.
class Names {
public:
  explicit Names(onnx::GraphProto &root);
  /// Takes `base`, or a name like it if that is taken.
  std::string getFresh(const Twine &base);
  /// Sibling graphs may each define a name.
  bool isRepeated(StringRef name) const { return counts.lookup(name) > 1; }

private:
  llvm::StringMap<int> counts;
};

void forEachSubgraph(onnx::NodeProto &node,
                     function_ref<void(onnx::GraphProto &)> fn);
/// Visits `graph`, then all graphs nested in it.
void forEachGraph(onnx::GraphProto &graph,
                  function_ref<void(onnx::GraphProto &)> fn);
/// Visits initializers and attributes, in nested graphs too.
void forEachTensor(onnx::GraphProto &graph,
                   function_ref<void(onnx::TensorProto &)> fn);
/// Visits the names that `graph` itself defines.
void forEachDefinition(onnx::GraphProto &graph,
                       function_ref<void(std::string &)> fn);
/// Visits the node's inputs, and the outer names that its subgraphs use.
void forEachUse(onnx::NodeProto &node, function_ref<void(std::string &)> fn);

/// Sorts topologically, keeping an order that is already valid.
void sortNodes(onnx::GraphProto &graph);

/// The shape of a tensor, or of the tensors in a sequence or an optional.
onnx::TensorShapeProto *findShape(onnx::TypeProto &type);

/// Whether exporters give that name to any dimension that they don't know.
bool isPlaceholder(StringRef name);

/// Nothing unless it is a tensor type of known rank.
std::optional<Dimensions> getDimensions(const onnx::TypeProto &type);

/// Whether it is a tensor type whose extents are all known.
bool isStatic(const onnx::TypeProto &type);

/// Removes the elements that `unwanted` picks, keeping the others' addresses.
template <typename T, typename Fn>
void eraseIf(google::protobuf::RepeatedPtrField<T> &field, Fn unwanted) {
  auto end = std::stable_partition(field.pointer_begin(), field.pointer_end(),
                                   [&](T *item) { return !unwanted(*item); });
  int kept = end - field.pointer_begin();
  field.DeleteSubrange(kept, field.size() - kept);
}

} // namespace mlir::resize

#endif // RESIZE_LIB_ONNX_GRAPHS_H
