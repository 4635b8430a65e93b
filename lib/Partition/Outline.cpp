//===- Outline.cpp - From a region of nodes to a function -----------------===//

#include "Outline.h"

#include "resize/Dialect/ResizeOps.h"

#include "mlir/IR/IRMapping.h"
#include "llvm/ADT/SetVector.h"

using namespace mlir;
using namespace mlir::resize;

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

func::FuncOp Outliner::add(ArrayRef<Operation *> ops) {
  DenseSet<Operation *> inside(ops.begin(), ops.end());
  SetVector<Value> inputs;
  for (Operation *op : ops)
    for (Value operand : op->getOperands())
      if (!inside.contains(operand.getDefiningOp()))
        inputs.insert(operand);

  Operation *last = ops.back();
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
  // One region's result may be another's input.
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
