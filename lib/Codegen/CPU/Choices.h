//===- Choices.h - How a kernel does its job ------------------------------===//

#ifndef RESIZE_LIB_CODEGEN_CPU_CHOICES_H
#define RESIZE_LIB_CODEGEN_CPU_CHOICES_H

#include "Horizontal.h"
#include "Job.h"

namespace mlir::resize {

/// Whether an order is a kernel of its own, which needs no method.
inline bool hasOwnKernel(Order order) {
  return order == Order::blocks || order == Order::periodic;
}

/// What is settled already. The rest is chosen by cost.
struct Request {
  static Request get(PlanAttr plan);

  /// Whether the kernel that an order has of its own may do the job.
  bool allows(Order own) const {
    return !forced && (order == Order::cheaper || order == own);
  }

  /// Of equal costs, the last wins.
  SmallVector<Method> methods = {Method::copy,  Method::planes,  Method::halves,
                                 Method::pairs, Method::windows, Method::dot,
                                 Method::pixels};
  bool forced = false;
  Order order = Order::cheaper;
  std::optional<Numbers> numbers = std::nullopt;
  std::optional<int64_t> batch = std::nullopt;
};

/// Planning makes these choices as far as the geometry is known. Tiling makes
/// them again within the plan, which builds the code that makes the rest.
class Choices {
public:
  /// The job must be laid out. Fails, with a message, if `request` can't be
  /// met.
  static std::unique_ptr<Choices> make(const Job &job, const Request &request);

  /// Until it is known that the job is neither, the order stays open.
  PlanAttr getPlan(Expr inBlocks, Expr isPeriodic) const;
  /// Lays out the tables, for a kernel.
  void pack();

  Arithmetic arithmetic;
  Weights xWeights, yWeights;
  /// Whether the arithmetic suits the tables. If not, `floating` takes over.
  Expr isSuited = true;
  std::optional<Horizontal> horizontal;
  /// Whether Y is blended after the horizontal pass, and whether in the same
  /// op.
  Expr blendsLast, isTogether;
  /// Whether that op then makes two rows of the same inputs.
  Expr makesTwins;
  /// Whether rows are stored as they are, with no need of the sink; and whether
  /// the horizontal pass does that, after Y is blended.
  Expr writesPlainly, isDirect;
  /// Whether it blends the few inputs that it reads, instead of whole rows.
  Expr isSparse;
  /// Estimated cycles for one plane.
  Expr planeCycles;

private:
  Choices(const Job &job, Numbers numbers);
  LogicalResult chooseMethod(const Job &job, const Request &request);
  /// For one plane, if Y is blended last, first, or together with X, in
  /// single rows or in twins.
  struct OrderCycles {
    Expr last, first, both, twins;
  };
  OrderCycles estimateOrders(const Job &job, Expr mayBeDirect) const;
  LogicalResult chooseOrder(const Job &job, Order order);

  MLIRContext *context;
  std::optional<RowProblem> problem;
  bool forced = false;
  Order order = Order::cheaper;
};

} // namespace mlir::resize

#endif // RESIZE_LIB_CODEGEN_CPU_CHOICES_H
