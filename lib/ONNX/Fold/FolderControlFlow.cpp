//===- FolderControlFlow.cpp - Folding in subgraphs -----------------------===//

#include "Folder.h"

#include "llvm/Support/SaveAndRestore.h"

using namespace mlir;
using namespace mlir::resize;

/// Trial runs multiply with nesting, so deeper loops assume nothing.
static constexpr int trialDepthLimit = 3;

static OperandRange getOutputs(Region &region) {
  return region.front().back().getOperands();
}

static bool isIf(NodeOp op) {
  return op.is("If") && op.getNumOperands() == 1 && op->getNumRegions() == 2 &&
         llvm::all_of(op.getBodies(), [&](Region &branch) {
           return branch.getNumArguments() == 0 &&
                  getOutputs(branch).size() == op.getNumResults();
         });
}

static StringRef getSubgraphName(NodeOp op, Region &region) {
  return cast<StringAttr>(op.getSubgraphsAttr()[region.getRegionNumber()]);
}

Region *Folder::getTakenBranch(NodeOp op) {
  DenseElementsAttr condition =
      isIf(op) ? getConstantValue(op.getOperand(0)) : nullptr;
  if (!condition || condition.size() != 1 ||
      !condition.getElementType().isInteger(1))
    return nullptr;
  for (Region &branch : op.getBodies())
    if (getSubgraphName(op, branch) ==
        (condition.getSplatValue<bool>() ? "then_branch" : "else_branch"))
      return &branch;
  return nullptr;
}

LogicalResult Folder::inlineBranch(NodeOp op, Region &branch) {
  Block &block = branch.front();
  if (failed(foldBlock(block)))
    return failure();
  SmallVector<Value> outputs = getOutputs(branch);
  block.back().erase();
  op->getBlock()->getOperations().splice(op->getIterator(),
                                         block.getOperations());
  setFacts(op, llvm::map_to_vector(
                   outputs, [&](Value output) { return getFact(output); }));
  for (FoldListener *listener : getListeners())
    listener->inlined(op, getSubgraphName(op, branch));
  replace(op, outputs);
  return success();
}

/// What holds of a value that may be either. An extent that both have is
/// defined outside both.
Folder::Fact Folder::join(const Fact &a, const Fact &b) {
  auto tensor = dyn_cast<TensorType>(a.type);
  if (!tensor || !isa<TensorType>(b.type))
    return {a.type == b.type ? a.type : getUnknownType(e.getContext())};
  if (!tensor.hasRank() || !isa<RankedTensorType>(b.type) ||
      a.shape.size() != b.shape.size())
    return {UnrankedTensorType::get(tensor.getElementType())};
  Exprs shape;
  for (auto [x, y] : llvm::zip_equal(a.shape, b.shape))
    shape.push_back(x.getValue() == y.getValue() && x.isSame(y) ? x
                                                                : unknown());
  return {getTensorType(shape, tensor.getElementType()), shape};
}

/// What holds of a body's output once its iterations are stacked on `axis`.
Folder::Fact Folder::stack(Value output, Region &body, int64_t axis,
                           Expr length) {
  Fact fact = getFact(output);
  auto tensor = dyn_cast<RankedTensorType>(fact.type);
  if (!tensor)
    return {isa<TensorType>(fact.type) ? fact.type
                                       : getUnknownType(e.getContext())};
  for (Expr &extent : fact.shape)
    if (!extent.isConstant() &&
        body.isAncestor(extent.getValue().getParentRegion()))
      extent = unknown();
  int64_t rank = tensor.getRank() + 1;
  axis = std::clamp<int64_t>(axis < 0 ? axis + rank : axis, 0, rank - 1);
  fact.shape.insert(fact.shape.begin() + axis, length);
  return fact;
}

LogicalResult Folder::foldBody(Region &body, ArrayRef<Fact> arguments) {
  llvm::SaveAndRestore conditional(isConditional, true);
  for (auto [argument, fact] : llvm::zip(body.getArguments(), arguments))
    setFact(argument, fact);
  for (FoldListener *listener : getListeners())
    if (!arguments.empty())
      listener->bound(
          body.getParentOp(),
          llvm::map_to_vector(body.getArguments(), [&](Value argument) {
            return describe(argument, names);
          }));
  return foldBlock(body.front());
}

/// Weakens the facts on a Loop's arguments until an iteration keeps them true.
void Folder::widenCarried(NodeOp op, MutableArrayRef<Fact> arguments) {
  ScopedDiagnosticHandler silence(e.getContext(),
                                  [](Diagnostic &) { return success(); });
  llvm::SaveAndRestore depth(trials, trials + 1);
  for (bool changed = true; changed;) {
    changed = false;
    e.moveTo(op);
    Operation *trial = e.clone(*op);
    Region &body = trial->getRegion(0);
    markShapeCode(trial);
    bool ran =
        trials <= trialDepthLimit && succeeded(foldBody(body, arguments));
    for (auto [fact, output] :
         llvm::zip(arguments.drop_front(2), getOutputs(body).drop_front())) {
      auto tensor = dyn_cast<TensorType>(fact.type);
      Fact joint = tensor
                       ? join(fact, ran ? getFact(output)
                                        : Fact{getUnknownType(e.getContext())})
                       : Fact{getUnknownType(e.getContext())};
      changed |= joint.type != fact.type ||
                 !llvm::equal(joint.shape, fact.shape, [](Expr a, Expr b) {
                   return a.getValue() == b.getValue();
                 });
      fact = joint;
    }
    forget(trial);
  }
}

LogicalResult Folder::foldLoop(NodeOp op) {
  Region &body = op.getBodies()[0];
  SmallVector<Fact> arguments = {{RankedTensorType::get({}, e.getI64Type())},
                                 {UnrankedTensorType::get(e.getI1Type())}};
  // Exporters declare these two as scalars or as one-element vectors.
  for (unsigned i : {0, 1})
    if (auto type = dyn_cast<RankedTensorType>(body.getArgument(i).getType()))
      arguments[i] = {type, Exprs(type.getRank(), 1)};
  for (Value initial : op.getInputs().drop_front(2))
    arguments.push_back(getFact(initial));
  widenCarried(op, arguments);
  if (failed(foldBody(body, arguments)))
    return failure();

  SmallVector<Fact> results(ArrayRef(arguments).drop_front(2));
  for (Value output : getOutputs(body).drop_front(1 + results.size()))
    results.push_back(stack(output, body, 0, unknown()));
  setFacts(op, results);
  return success();
}

LogicalResult Folder::foldScan(NodeOp op, size_t states) {
  auto getAxis = [&](StringRef name, size_t i) -> int64_t {
    auto axes = op.lookup<DenseI64ArrayAttr>(name);
    return axes && int64_t(i) < axes.size() ? axes[i] : 0;
  };
  Region &body = op.getBodies()[0];
  SmallVector<Fact> arguments = llvm::map_to_vector(
      op.getInputs(), [&](Value input) { return getFact(input); });
  Expr length = unknown();
  for (auto [i, fact] : llvm::enumerate(llvm::drop_begin(arguments, states))) {
    int64_t rank = fact.shape.size();
    int64_t axis = getAxis("scan_input_axes", i);
    if (axis < -rank || axis >= rank)
      continue;
    Expr *scanned = fact.shape.begin() + (axis < 0 ? axis + rank : axis);
    length = length.isConstant() ? length : *scanned;
    fact.shape.erase(scanned);
  }
  if (failed(foldBody(body, arguments)))
    return failure();

  // Unlike a Loop's, a Scan's state must keep its shape.
  SmallVector<Fact> results(ArrayRef(arguments).take_front(states));
  for (auto [i, output] : llvm::enumerate(getOutputs(body).drop_front(states)))
    results.push_back(
        stack(output, body, getAxis("scan_output_axes", i), length));
  setFacts(op, results);
  return success();
}

/// A sequence's type holds the extents that all its tensors share.
LogicalResult Folder::foldSequenceMap(NodeOp op) {
  MLIRContext *context = e.getContext();
  Region &body = op.getBodies()[0];
  SmallVector<Fact> arguments;
  for (auto [input, declared] :
       llvm::zip_equal(op.getInputs(), body.getArgumentTypes())) {
    onnx::TypeProto type = exportType(input.getType());
    Fact &fact = arguments.emplace_back(getFact(input));
    // Without its type, an input may be a sequence or a tensor.
    if (type.value_case() == onnx::TypeProto::VALUE_NOT_SET)
      fact = {dropShape(declared)};
    else if (type.has_sequence_type() && failed(guard(op.getLoc(), [&] {
               fact = getFact(
                   importType(context, type.sequence_type().elem_type()));
             })))
      return failure();
  }
  if (failed(foldBody(body, arguments)))
    return failure();

  SmallVector<Fact> results;
  for (Value output : getOutputs(body)) {
    onnx::TypeProto element = exportType(output.getType());
    onnx::TypeProto sequence;
    if (element.has_tensor_type())
      *sequence.mutable_sequence_type()->mutable_elem_type() = element;
    results.push_back({importType(context, sequence)});
  }
  setFacts(op, results);
  return success();
}

LogicalResult Folder::foldRegions(NodeOp op) {
  Region &first = op.getBodies()[0];
  size_t inputs = op.getNumOperands();
  size_t results = op.getNumResults();
  if (op->getNumRegions() == 1 && first.getNumArguments() == inputs) {
    size_t outputs = getOutputs(first).size();
    if (op.is("Loop") && inputs >= 2 && results >= inputs - 2 &&
        outputs == results + 1)
      return foldLoop(op);
    if (op.is("SequenceMap") && outputs == results)
      return foldSequenceMap(op);
    size_t scans = op.lookupInt("num_scan_inputs", 0);
    if (op.is("Scan") && op.getOpset() >= 9 && scans <= inputs &&
        results >= inputs - scans && outputs == results)
      return foldScan(op, inputs - scans);
  }

  // In other subgraphs, the arguments are what they are declared to be.
  for (Region &body : op.getBodies())
    if (failed(foldBody(body, {})))
      return failure();
  SmallVector<Fact> facts;
  for (auto [i, type] : llvm::enumerate(op.getResultTypes()))
    facts.push_back(isIf(op) ? join(getFact(getOutputs(first)[i]),
                                    getFact(getOutputs(op.getBodies()[1])[i]))
                             : getFact(type));
  setFacts(op, facts);
  return success();
}
