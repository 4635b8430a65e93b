//===- Partition.cpp - What to take from ONNX Runtime ---------------------===//

#include "resize/Partition/Partition.h"

#include "Chain.h"
#include "Outline.h"

namespace mlir::resize {
#define GEN_PASS_DEF_PARTITIONPASS
#include "resize/Passes.h.inc"
} // namespace mlir::resize

using namespace mlir;
using namespace mlir::resize;

/// Why `op` can't be a custom operator, or "".
static StringRef findObstacle(ResizeOp op) {
  if (!isa<func::FuncOp>(op->getParentOp()))
    return "it is inside a subgraph";
  if (op->use_empty())
    return "nothing uses it";
  for (Value operand : op.getOperands())
    if (!canPass(operand))
      return isa<RankedTensorType>(operand.getType())
                 ? "the type of an input is unknown, or isn't real numbers"
                 : "the rank of an input is unknown";
  return canPass(op.getResult()) ? "" : "the rank of its output is unknown";
}

/// Whether a cut after `op` converts its whole result once more. ONNX Runtime
/// runs float16 as float32, and nearest on the bytes of a quantized tensor.
static bool addsConversion(ResizeOp op) {
  bool isDequantized =
      isAnyOf(op.getInput().getDefiningOp(), {"DequantizeLinear"});
  return llvm::any_of(op->getUsers(), [&](Operation *user) {
    return (isDequantized && isAnyOf(user, {"QuantizeLinear"})) ||
           (getScalar(op.getType()) == Scalar::F16 && isa<NodeOp>(user));
  });
}

/// Why taking the chain wouldn't pay, or "". Our kernel is the quicker by
/// itself, so that is a matter of what ONNX Runtime saves around it.
static StringRef findDrawback(ResizeOp op, const Chain &chain,
                              FoldAnalysis &facts, const Host &host) {
  Value result = op.getResult();
  if (host.isConstant(result))
    return "ONNX Runtime computes it once, from constants";
  if (facts.getExtents(op.getInput()) == facts.getExtents(result))
    return "it changes no length, so ONNX Runtime only copies";
  unsigned kept = host.getHeld(result) & host.getWanted(result);
  if (kept & Host::Interleaved)
    return "it is between quantized convolutions, where ours would cost two "
           "transposes";
  if (kept & Host::Blocked)
    return "ONNX Runtime may keep it in the blocked layout of the convolutions "
           "around it, where ours would cost two reorders";
  if (op.getMode() == Mode::nearest && chain.back() == op && addsConversion(op))
    return "converting its result would cost what our nearest saves";
  return "";
}

static StringRef describeGain(ResizeOp op, const Host &host) {
  if (!host.getHeld(op.getInput()))
    return "its input is in the plain layout";
  if (!host.getWanted(op.getResult()))
    return "its result is needed in the plain layout";
  return "ONNX Runtime would change the layout for it too";
}

namespace {
struct Candidate {
  ResizeOp op;
  std::string reason;
  /// Empty if it is left.
  Chain chain = {};
};
} // namespace

static Candidate judge(ResizeOp op, const ChainFinder &finder,
                       FoldAnalysis &facts, const Host &host, bool takeAll) {
  if (StringRef obstacle = findObstacle(op); !obstacle.empty())
    return {op, obstacle.str()};
  Chain chain = finder.find(op);
  StringRef drawback = findDrawback(op, chain, facts, host);
  if (drawback.empty())
    return {op, describeGain(op, host).str(), chain};
  if (takeAll)
    return {op, "all were asked for, though " + drawback.str(), chain};
  return {op, drawback.str()};
}

/// Two results that the graph joins must be sized by one rule.
static void keepSizesAlike(MutableArrayRef<Candidate> candidates,
                           const Host &host) {
  auto doubtful = llvm::make_filter_range(candidates, [&](Candidate &each) {
    return !each.op->use_empty() && host.maySizeOtherwise(each.op);
  });
  if (llvm::none_of(doubtful,
                    [](Candidate &each) { return each.chain.empty(); }))
    return;
  for (Candidate &each : doubtful)
    if (!each.chain.empty())
      each = {each.op, "at a borderline scale its size could differ from that "
                       "of another Resize, which is left"};
}

FailureOr<std::vector<Decision>>
resize::partition(func::FuncOp function, const PartitionPassOptions &options) {
  std::optional<FoldAnalysis> facts =
      FoldAnalysis::run(function, options.opset);
  if (!facts)
    return failure();
  Host host(function.front(), *facts);
  ChainFinder finder(*facts, host);
  std::vector<Candidate> candidates;
  function.walk([&](ResizeOp op) {
    candidates.push_back(judge(op, finder, *facts, host, options.takeAll));
    finder.claim(candidates.back().chain);
  });
  keepSizesAlike(candidates, host);

  Outliner outliner(function, *facts);
  std::vector<Decision> decisions;
  for (auto &[op, reason, chain] : candidates) {
    Decision &decision =
        decisions.emplace_back(op.getLoc(), Placement{{}, reason});
    for (Operation *member : chain) {
      auto node = dyn_cast<NodeOp>(member);
      decision.placement.nodes.emplace_back(getNodeName(member->getLoc()),
                                            node ? node.getOpType() : "Resize");
    }
    if (!chain.empty())
      decision.callee = outliner.add(finder.getRegion(chain));
  }
  outliner.finish();
  return decisions;
}

namespace {
struct PartitionPass : resize::impl::PartitionPassBase<PartitionPass> {
  using Base::Base;

  void runOnOperation() override {
    for (auto function :
         llvm::to_vector(getOperation().getOps<func::FuncOp>())) {
      if (function.isExternal())
        continue;
      FailureOr<std::vector<Decision>> decisions =
          partition(function, {takeAll, opset});
      if (failed(decisions))
        return signalPassFailure();
      for (const Decision &decision : *decisions)
        if (!decision.callee)
          emitRemark(decision.loc, "left, as ") << decision.placement.reason;
    }
  }
};
} // namespace
