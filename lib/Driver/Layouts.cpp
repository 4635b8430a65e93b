//===- Layouts.cpp - Compiling for arrays that aren't dense ---------------===//

#include "resize/Driver/Layouts.h"
#include "resize/Dialect/ResizeOps.h"

#include "mlir/Dialect/Arith/IR/Arith.h"
#include "mlir/Dialect/Func/IR/FuncOps.h"
#include "mlir/Dialect/Utils/IndexingUtils.h"

using namespace mlir;
using namespace mlir::resize;

static Value createNode(ImplicitLocOpBuilder &b, StringRef name, Type type,
                        ValueRange inputs, DictionaryAttr attrs = nullptr) {
  constexpr int64_t opset = 19;
  return b
      .create<NodeOp>(type, inputs, name, opset, /*domain=*/nullptr, attrs,
                      /*subgraphs=*/nullptr, /*bodiesCount=*/0)
      .getResult(0);
}

static Value createReversal(ImplicitLocOpBuilder &b, Value input,
                            int64_t axis) {
  SmallVector<Value> operands = {input};
  for (int64_t number : {int64_t(-1), INT64_MIN, axis, int64_t(-1)})
    operands.push_back(b.create<arith::ConstantOp>(b.getI64TensorAttr(number)));
  return createNode(b, "Slice", input.getType(), operands);
}

/// Then the code checks that the extents are equal, unless one is fixed.
static bool sharesName(func::FuncOp main, BlockArgument input, int64_t axis) {
  StringRef name = getDimensionName(main, input.getArgNumber(), axis);
  int64_t count = 0;
  for (auto [i, type] : llvm::enumerate(main.getArgumentTypes()))
    if (auto tensor = dyn_cast<RankedTensorType>(type))
      for (int64_t other : llvm::seq(tensor.getRank()))
        count += getDimensionName(main, i, other) == name;
  return !name.empty() && count > 1;
}

/// The argument becomes the array as it lies. Ops that fusion moves past each
/// resample make the model's input of that.
static void reorderInput(func::FuncOp main, BlockArgument input,
                         const InputLayout &layout) {
  auto type = cast<RankedTensorType>(input.getType());
  SmallVector<int64_t> shape = applyPermutation(type.getShape(), layout.order);
  if (layout.channelAxis >= 0 &&
      !sharesName(main, input, layout.order[layout.channelAxis]))
    shape[layout.channelAxis] = layout.channels;
  input.setType(type.clone(shape));
  for (StringRef name : {dimsAttrName, labelsAttrName})
    if (auto names =
            main.getArgAttrOfType<ArrayAttr>(input.getArgNumber(), name))
      main.setArgAttr(
          input.getArgNumber(), name,
          ArrayAttr::get(main.getContext(),
                         applyPermutation(names.getValue(), layout.order)));

  auto uses = llvm::to_vector(llvm::make_pointer_range(input.getUses()));
  auto b = ImplicitLocOpBuilder::atBlockBegin(input.getLoc(), &main.front());
  Value stored =
      layout.isReversed ? createReversal(b, input, layout.channelAxis) : input;
  NamedAttribute perm(
      "perm", b.getDenseI64ArrayAttr(invertPermutationVector(layout.order)));
  Value logical =
      createNode(b, "Transpose", type, stored, b.getDictionaryAttr(perm));
  for (OpOperand *use : uses)
    use->set(logical);
}

void resize::setInputLayouts(ModuleOp module, ArrayRef<InputLayout> layouts) {
  auto main = module.lookupSymbol<func::FuncOp>("main");
  Builder b(module);
  for (auto [input, layout] : llvm::zip(main.getArguments(), layouts)) {
    if (!layout.order.empty())
      reorderInput(main, input, layout);
    if (!layout.strided.empty())
      main.setArgAttr(input.getArgNumber(), stridedAttrName,
                      b.getDenseI64ArrayAttr(layout.strided));
  }
  main.setType(b.getFunctionType(main.front().getArgumentTypes(),
                                 main.getResultTypes()));
}

/// Null, with a message, unless `type` has those axes.
static DenseI64ArrayAttr chooseStridedAxes(Location loc, StringRef name,
                                           Type type, ArrayRef<int64_t> given) {
  auto tensor = dyn_cast<RankedTensorType>(type);
  ArrayRef<int64_t> shape = tensor ? tensor.getShape() : ArrayRef<int64_t>();
  int64_t rank = shape.size();
  SmallVector<int64_t> axes(given);
  auto hasFew = [&](int64_t back) {
    return rank >= 3 && shape[rank - back] >= 0 &&
           shape[rank - back] <= fewChannels;
  };
  if (axes.empty() && rank >= 3 && !hasFew(1) && !hasFew(3)) {
    emitError(loc, "the channels of ")
        << quote(name) << " may be first or last; give the axis of its rows, "
        << "as in --row-stride " << escape(name) << "=" << rank - 2;
    return nullptr;
  }
  if (axes.empty())
    axes = {rank - (hasFew(1) ? 3 : 2)};
  llvm::sort(axes);
  if (axes.front() >= 0 && axes.back() < rank &&
      llvm::unique(axes) == axes.end())
    return DenseI64ArrayAttr::get(loc.getContext(), axes);
  emitError(loc) << quote(name) << " has rank " << rank
                 << (given.empty()
                         ? ", and so no rows"
                         : "; --row-stride needs axes below that, each once");
  return nullptr;
}

LogicalResult resize::addStrides(ModuleOp module, StringRef name,
                                 ArrayRef<int64_t> axes) {
  auto main = module.lookupSymbol<func::FuncOp>("main");
  Location loc = UnknownLoc::get(module.getContext());
  auto wanted = StringAttr::get(module.getContext(), name);
  bool isFound = false;
  for (auto [i, type] : llvm::enumerate(llvm::concat<const Type>(
           main.getArgumentTypes(), main.getResultTypes()))) {
    bool isInput = i < main.getNumArguments();
    unsigned number = isInput ? i : i - main.getNumArguments();
    if ((isInput ? main.getArgAttr(number, nameAttrName)
                 : main.getResultAttr(number, nameAttrName)) != wanted)
      continue;
    DenseI64ArrayAttr strided = chooseStridedAxes(loc, name, type, axes);
    if (!strided)
      return failure();
    if (isInput)
      main.setArgAttr(number, stridedAttrName, strided);
    else
      main.setResultAttr(number, stridedAttrName, strided);
    isFound = true;
  }
  if (!isFound)
    return emitError(loc, "--row-stride names ")
           << quote(name)
           << ", which is no input or output of the compiled code";
  return success();
}
