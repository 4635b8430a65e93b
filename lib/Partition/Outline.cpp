//===- Outline.cpp - From a chain of nodes to a function ------------------===//

#include "Outline.h"

#include "mlir/IR/IRMapping.h"
#include "mlir/IR/Matchers.h"
#include "llvm/ADT/SetVector.h"

using namespace mlir;
using namespace mlir::resize;

/// A larger constant is an input, so that weights stay in the model.
static constexpr int64_t copiedElements = 1024;

/// Null if the IR doesn't have it.
static StringAttr getTensorName(Value value) {
  if (auto input = dyn_cast<BlockArgument>(value))
    return cast<func::FuncOp>(input.getOwner()->getParentOp())
        .getArgAttrOfType<StringAttr>(input.getArgNumber(), nameAttrName);
  auto result = cast<OpResult>(value);
  auto names = result.getOwner()->getAttrOfType<ArrayAttr>(resultsAttrName);
  return names && result.getResultNumber() < names.size()
             ? dyn_cast<StringAttr>(names[result.getResultNumber()])
             : nullptr;
}

static bool isLeaf(Operation *op) {
  DenseElementsAttr value;
  return isa<NoneOp>(op) || (matchPattern(op, m_Constant(&value)) &&
                             value.size() <= copiedElements);
}

/// With the shape code inside, the kernel knows which axes are only copied.
bool Outliner::isCopied(Operation *op) const {
  // For a Shape, ONNX Runtime needn't make a tensor plain. For us, it must.
  return facts.isShapeCode(op) &&
         llvm::all_of(op->getOperands(), [&](Value operand) {
           return isa<NoneType>(operand.getType()) ||
                  (canPass(operand) &&
                   !(host.getHeld(operand) & Host::Interleaved));
         });
}

/// Gives the arguments their names, and one name to extents that are equal.
void Outliner::describeInputs(func::FuncOp callee, ArrayRef<Value> inputs) {
  Builder b(callee);
  DenseMap<int64_t, int64_t> counts;
  for (Value input : inputs)
    for (int64_t extent : facts.getExtents(input))
      ++counts[extent];
  DenseMap<int64_t, size_t> numbers;
  for (auto [i, input] : llvm::enumerate(inputs)) {
    if (StringAttr name = getTensorName(input)) {
      callee.setArgAttr(i, nameAttrName, name);
      callee.getArgument(i).setLoc(getInputLocation(name));
    }
    SmallVector<Attribute> names;
    bool hasName = false;
    for (int64_t extent : facts.getExtents(input)) {
      names.push_back(b.getStringAttr(""));
      if (extent >= 0 || counts[extent] == 1)
        continue;
      size_t number = numbers.try_emplace(extent, numbers.size()).first->second;
      names.back() = b.getStringAttr("d" + Twine(number));
      hasName = true;
    }
    if (hasName)
      callee.setArgAttr(i, dimsAttrName, b.getArrayAttr(names));
  }
}

func::FuncOp Outliner::add(const Chain &chain) {
  SetVector<Operation *> found(chain.begin(), chain.end());
  size_t room = shapeCodeLimit;
  for (size_t i = 0; i < found.size(); ++i) {
    for (Value operand : found[i]->getOperands()) {
      Operation *op = operand.getDefiningOp();
      if (op && isLeaf(op))
        found.insert(op);
      else if (op && room > 0 && isCopied(op))
        room -= found.insert(op);
    }
  }
  auto ops = llvm::to_vector(found);
  llvm::sort(ops, std::mem_fn(&Operation::isBeforeInBlock));
  SetVector<Value> inputs;
  for (Operation *op : found)
    for (Value operand : op->getOperands())
      if (!found.contains(operand.getDefiningOp()))
        inputs.insert(operand);

  Operation *last = chain.back();
  OpBuilder b(caller.getContext());
  auto callee = b.create<func::FuncOp>(
      last->getLoc(), "region" + std::to_string(calls.size()),
      b.getFunctionType(ValueRange(inputs.getArrayRef()).getTypes(),
                        last->getResultTypes()));
  callee.setPrivate();
  symbols.insert(callee);
  b.setInsertionPointToStart(callee.addEntryBlock());
  describeInputs(callee, inputs.getArrayRef());
  if (StringAttr name = getTensorName(last->getResult(0)))
    callee.setResultAttr(0, nameAttrName, name);
  IRMapping mapping;
  mapping.map(inputs, callee.getArguments());
  for (Operation *op : ops)
    b.clone(*op, mapping)->removeAttr(resultsAttrName);
  b.create<func::ReturnOp>(last->getLoc(), mapping.lookup(last->getResult(0)));

  copied.insert_range(ops);
  calls.push_back({last, callee, inputs.takeVector()});
  return callee;
}

void Outliner::finish() {
  // One chain's result may be another's input.
  SmallVector<func::CallOp> made;
  for (const Call &call : calls)
    made.push_back(OpBuilder(call.last).create<func::CallOp>(
        call.last->getLoc(), call.callee, call.inputs));
  for (auto [call, op] : llvm::zip_equal(calls, made))
    call.last->replaceAllUsesWith(op);
  for (Operation &op :
       llvm::make_early_inc_range(llvm::reverse(caller.front())))
    if (op.use_empty() && copied.contains(&op))
      op.erase();
}
