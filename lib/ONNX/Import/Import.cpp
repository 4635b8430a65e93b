//===- Import.cpp - From a ModelProto to the resize dialect ---------------===//

#include "Import.h"
#include "lib/ONNX/Infer.h"

#include "resize/Dialect/Geometry.h"

#include "mlir/Dialect/Arith/IR/Arith.h"
#include "mlir/Dialect/Func/IR/FuncOps.h"

#include <deque>

using namespace mlir;
using namespace mlir::resize;
using onnx::AttributeProto;
using onnx::GraphProto;
using onnx::NodeProto;

namespace {
class Importer {
public:
  Importer(MLIRContext *context, const std::shared_ptr<ModelState> &state,
           bool isToEdit)
      : context(context), b(UnknownLoc::get(context), context), state(state),
        isToEdit(isToEdit) {}

  Imported run();

private:
  /// The names of one graph.
  struct Scope {
    llvm::StringMap<Value> values;
    llvm::StringMap<const onnx::TypeProto *> storedTypes;
  };

  void importMain(ModuleOp module);
  SmallVector<Value> importGraph(GraphProto &graph, Block &block);
  void importNode(NodeProto &node);
  Value importConstant(const NodeProto &node);
  Value importSparse(const onnx::SparseTensorProto &sparse);
  Operation *importOpaque(NodeProto &node, ArrayRef<Value> inputs);
  Type importStoredType(onnx::TypeProto type);
  void nameArguments(func::FuncOp main);
  void nameResults(const Scope &scope);
  void define(StringRef name, Value value);
  Value lookup(StringRef name);

  MLIRContext *context;
  ImplicitLocOpBuilder b;
  std::shared_ptr<ModelState> state;
  bool isToEdit;
  std::deque<Scope> scopes;
  Imported result;
};

/// Unwinds after an error that is already reported.
struct Reported {};
} // namespace

void Importer::define(StringRef name, Value value) {
  if (!name.empty() && !scopes.back().values.try_emplace(name, value).second)
    throw ModelError(quote(name) + " is defined twice");
}

Value Importer::lookup(StringRef name) {
  for (Scope &scope : llvm::reverse(scopes))
    if (Value value = scope.values.lookup(name))
      return value;
  throw ModelError(quote(name) + " is used, but nothing defines it");
}

/// A stored shape was seen for some input. Its extents hold for every input
/// only if the file allows no other.
Type Importer::importStoredType(onnx::TypeProto type) {
  const StoredInputs &inputs = state->storedInputs;
  onnx::TensorShapeProto *shape = findShape(type);
  if (!shape)
    return importType(context, type);
  for (auto [axis, dim] : llvm::enumerate(*shape->mutable_dim())) {
    int64_t extent = dim.dim_value();
    if (axis == 0 && !inputs.hasFixedBatch) {
      const auto *batch = llvm::find_if(inputs.pinnedBatches, [&](auto &pin) {
        return pin.second == extent ||
               (pin.first == dim.dim_param() && !isPlaceholder(pin.first));
      });
      extent = batch == inputs.pinnedBatches.end() ? 0 : batch->second;
    }
    dim.Clear();
    if (inputs.areFixed && extent > 0)
      dim.set_dim_value(extent);
  }
  return importType(context, type);
}

Value Importer::importSparse(const onnx::SparseTensorProto &sparse) {
  if (ElementsAttr numbers = importSparseTensor(context, sparse))
    return b.create<arith::ConstantOp>(numbers);
  NodeProto node;
  node.set_op_type("Constant");
  node.add_output();
  *setAttribute(node, "sparse_value", AttributeProto::SPARSE_TENSOR)
       .mutable_sparse_tensor() = sparse;
  return importOpaque(node, {})->getResult(0);
}

Value Importer::importConstant(const NodeProto &node) {
  if (node.attribute_size() != 1 || node.output_size() != 1)
    throw ModelError("Constant needs one attribute and one output");
  const AttributeProto &attr = node.attribute(0);
  if (attr.has_sparse_tensor())
    return importSparse(attr.sparse_tensor());
  if (attr.has_t())
    return b.create<arith::ConstantOp>(importTensor(context, attr.t(), state));

  onnx::TensorProto tensor;
  tensor.set_name(node.output(0));
  auto fill = [&](int type, auto &field, bool isList, const auto &list,
                  auto one) {
    tensor.set_data_type(type);
    if (!isList)
      return field.Add(std::move(one));
    field = list;
    tensor.add_dims(list.size());
  };
  StringRef kind = attr.name();
  bool isList = kind.consume_back("s");
  if (kind == "value_int")
    fill(tensor.INT64, *tensor.mutable_int64_data(), isList, attr.ints(),
         attr.i());
  else if (kind == "value_float")
    fill(tensor.FLOAT, *tensor.mutable_float_data(), isList, attr.floats(),
         attr.f());
  else if (kind == "value_string")
    fill(tensor.STRING, *tensor.mutable_string_data(), isList, attr.strings(),
         attr.s());
  else
    throw ModelError("Constant can't take its value from " +
                     quote(attr.name()));
  return b.create<arith::ConstantOp>(importTensor(context, tensor, nullptr));
}

Operation *Importer::importOpaque(NodeProto &node, ArrayRef<Value> inputs) {
  SmallVector<Value> operands;
  for (Value input : inputs)
    operands.push_back(input ? input : b.create<NoneOp>());
  NamedAttrList attrs;
  SmallVector<StringRef> subgraphs;
  for (const AttributeProto &attr : node.attribute()) {
    if (attr.name().empty() || attrs.get(attr.name()))
      throw ModelError("the attribute " + quote(attr.name()) +
                       " is unnamed or repeated");
    if (attr.has_g() || attr.graphs_size() > 0)
      subgraphs.append(attr.has_g() + attr.graphs_size(), attr.name());
    else
      attrs.set(attr.name(), importAttribute(context, attr, state));
  }

  // Stored shapes can be stale, so they count only where there is no rule.
  SmallVector<Type> types;
  for (const std::string &output : node.output()) {
    const onnx::TypeProto *stored = scopes.back().storedTypes.lookup(output);
    types.push_back(stored ? importStoredType(*stored)
                           : getUnknownType(context));
  }
  auto op = b.create<NodeOp>(
      types, operands, node.op_type(), getOpset(state->proto, node.domain()),
      isStandard(node) ? nullptr : b.getStringAttr(node.domain()),
      attrs.empty() ? nullptr : attrs.getDictionary(context),
      subgraphs.empty() ? nullptr : b.getStrArrayAttr(subgraphs),
      subgraphs.size());

  if (canInfer(op))
    for (Value value : op.getResults())
      value.setType(dropShape(value.getType()));

  Region *region = op.getBodies().begin();
  forEachSubgraph(node, [&](GraphProto &graph) {
    OpBuilder::InsertionGuard guard(b);
    SmallVector<Value> outputs = importGraph(graph, region++->emplaceBlock());
    b.setLoc(op.getLoc());
    b.create<YieldOp>(outputs);
  });

  std::vector<onnx::TypeProto> inferred;
  try {
    inferred =
        inferTypes(op, llvm::map_to_vector(op.getOperandTypes(), exportType))
            .types;
  } catch (const std::exception &) {
    // Folding sees more, and reports the fault if there still is one.
    inferred.resize(types.size());
  }
  for (auto [value, type] : llvm::zip(op.getResults(), inferred))
    value.setType(importType(context, type));
  return op;
}

void Importer::importNode(NodeProto &node) {
  b.setLoc(NameLoc::get(b.getStringAttr(getName(node))));
  if (isStandard(node) && node.op_type() == "Constant") {
    Value value = importConstant(node);
    return define(node.output(0), value);
  }
  SmallVector<Value> inputs;
  for (const std::string &name : node.input())
    inputs.push_back(name.empty() ? Value() : lookup(name));

  Operation *op = nullptr;
  if (isResize(node)) {
    ResizeOp resize = importResize(b, node, getOpset(state->proto, ""), inputs,
                                   state->fractionalCorners);
    if (failed(resize.verify()))
      throw Reported();
    if (RankedTensorType type = inferResultType(resize))
      resize.getResult().setType(type);
    op = resize;
  } else {
    op = importOpaque(node, inputs);
  }
  result.nodes[op] = &node;
  for (auto [name, value] : llvm::zip_equal(node.output(), op->getResults()))
    define(name, value);
}

SmallVector<Value> Importer::importGraph(GraphProto &graph, Block &block) {
  Scope &scope = scopes.emplace_back();
  for (const auto *infos : {&graph.value_info(), &graph.output()})
    for (const onnx::ValueInfoProto &info : *infos)
      scope.storedTypes[info.name()] = &info.type();

  b.setInsertionPointToStart(&block);
  b.setLoc(b.getUnknownLoc());
  bool isEdited = isToEdit && scopes.size() == 1;
  // Before IR version 4, every initializer had to be listed as an input.
  llvm::StringSet<> fed;
  if (isEdited && state->proto.ir_version() >= 4)
    for (const onnx::ValueInfoProto &input : graph.input())
      fed.insert(input.name());
  for (const onnx::TensorProto &tensor : graph.initializer())
    if (!fed.contains(tensor.name()))
      define(tensor.name(),
             b.create<arith::ConstantOp>(importTensor(context, tensor, state)));
  for (const onnx::SparseTensorProto &sparse : graph.sparse_initializer())
    if (!fed.contains(sparse.values().name()))
      define(sparse.values().name(), importSparse(sparse));
  for (const onnx::ValueInfoProto &input : graph.input()) {
    Value known = scope.values.lookup(input.name());
    if (!known || isa<BlockArgument>(known))
      define(input.name(),
             block.addArgument(
                 scopes.size() == 1 ? importType(context, input.type())
                                    : importStoredType(input.type()),
                 getInputLocation(b.getStringAttr(input.name()))));
  }
  for (NodeProto &node : *graph.mutable_node())
    importNode(node);
  if (isEdited)
    nameResults(scope);

  b.setLoc(b.getUnknownLoc());
  SmallVector<Value> outputs;
  for (const onnx::ValueInfoProto &output : graph.output())
    outputs.push_back(lookup(output.name()));
  scopes.pop_back();
  return outputs;
}

void Importer::nameResults(const Scope &scope) {
  DenseMap<Operation *, SmallVector<StringRef, 1>> names;
  for (const auto &[name, value] : scope.values) {
    if (auto output = dyn_cast<OpResult>(value)) {
      SmallVector<StringRef, 1> &own = names[output.getOwner()];
      own.resize(output.getOwner()->getNumResults());
      own[output.getResultNumber()] = name;
    }
  }
  for (auto &[op, own] : names)
    op->setAttr(resultsAttrName, b.getStrArrayAttr(own));
}

/// Exporters give one name to extents that differ, so a name that is repeated
/// means an equal extent only for the batch. Elsewhere it is just a label.
void Importer::nameArguments(func::FuncOp main) {
  llvm::StringMap<SmallVector<std::string>> labels;
  llvm::StringMap<int> uses;
  for (const onnx::ValueInfoProto &input : state->proto.graph().input()) {
    for (const Dimension &dimension :
         getDimensions(input.type()).value_or(Dimensions())) {
      const auto *text = std::get_if<std::string>(&dimension);
      ++uses[labels[input.name()].emplace_back(text ? *text : "")];
    }
  }
  SmallVector<DictionaryAttr> attrs;
  for (BlockArgument argument : main.getArguments()) {
    StringRef name = getNodeName(argument.getLoc());
    auto given = llvm::to_vector_of<StringRef>(labels[name]);
    SmallVector<StringRef> trusted;
    for (auto [axis, label] : llvm::enumerate(given))
      trusted.push_back(!isPlaceholder(label) && (axis == 0 || uses[label] == 1)
                            ? label
                            : "");
    NamedAttrList list;
    list.set(nameAttrName, b.getStringAttr(name));
    if (!llvm::all_of(trusted, std::mem_fn(&StringRef::empty)))
      list.set(dimsAttrName, b.getStrArrayAttr(trusted));
    if (given != trusted)
      list.set(labelsAttrName, b.getStrArrayAttr(given));
    attrs.push_back(list.getDictionary(context));
  }
  main.setAllArgAttrs(attrs);
}

void Importer::importMain(ModuleOp module) {
  GraphProto &graph = *state->proto.mutable_graph();
  b.setInsertionPointToStart(module.getBody());
  auto main = b.create<func::FuncOp>("main", b.getFunctionType({}, {}));
  Block &body = *main.addEntryBlock();
  SmallVector<Value> outputs = importGraph(graph, body);
  b.create<func::ReturnOp>(outputs);
  main.setType(b.getFunctionType(body.getArgumentTypes(),
                                 ValueRange(outputs).getTypes()));

  nameArguments(main);
  SmallVector<DictionaryAttr> attrs;
  for (const onnx::ValueInfoProto &output : graph.output())
    attrs.push_back(b.getDictionaryAttr(
        b.getNamedAttr(nameAttrName, b.getStringAttr(output.name()))));
  main.setAllResultAttrs(attrs);
}

Imported Importer::run() {
  context->loadDialect<ResizeDialect, func::FuncDialect>();
  OwningOpRef<ModuleOp> module = ModuleOp::create(b.getLoc());
  try {
    importMain(*module);
    result.module = std::move(module);
  } catch (const std::exception &error) {
    emitError(b.getLoc(), error.what());
  } catch (Reported) {
    result.nodes.clear();
  }
  return std::move(result);
}

Imported resize::importModel(MLIRContext *context,
                             const std::shared_ptr<ModelState> &state,
                             bool isToEdit) {
  return Importer(context, state, isToEdit).run();
}

OwningOpRef<ModuleOp> Model::import() const {
  return importModel(context, state).module;
}

OwningOpRef<ModuleOp> Model::importToEdit() const {
  return importModel(context, state, /*isToEdit=*/true).module;
}
