//===- Choices.h - How a kernel does its job ------------------------------===//

#ifndef RESIZE_LIB_CODEGEN_CPU_CHOICES_H
#define RESIZE_LIB_CODEGEN_CPU_CHOICES_H

#include "Horizontal.h"
#include "Job.h"

namespace mlir::resize {

/// What is settled already. The rest is chosen by cost.
struct Request {
  static Request get(PlanAttr plan);

  /// Of equal costs, the last wins.
  SmallVector<Method> methods = {Method::copy,   Method::pairs,
                                 Method::planes, Method::windows,
                                 Method::dot,    Method::pixels};
  bool forced = false;
  Order order = Order::cheaper;
  std::optional<Numbers> numbers;
  std::optional<int64_t> batch;
};

/// Planning makes these choices as far as the geometry is known. Tiling makes
/// them again within the plan, which builds the code that makes the rest.
class Choices {
public:
  /// Lays the job out. Fails, with a message, if `request` can't be met.
  static std::unique_ptr<Choices> make(Job &job, const Request &request);

  PlanAttr getPlan() const;

  Arithmetic arithmetic;
  std::optional<Horizontal> horizontal;
  /// Whether Y is blended after the horizontal pass.
  Expr blendsLast;
  /// Estimated cycles for one plane.
  Expr planeCycles;

private:
  Choices(Job &job, Numbers numbers);
  LogicalResult chooseOrder(const Job &job, Order order);

  MLIRContext *context;
  std::optional<RowProblem> problem;
  bool forced = false;
  Order order = Order::cheaper;
};

} // namespace mlir::resize

#endif // RESIZE_LIB_CODEGEN_CPU_CHOICES_H
