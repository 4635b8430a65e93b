//===- PixelRows.h - Doubling rows of wide pixels -------------------------===//

#ifndef RESIZE_LIB_CODEGEN_CPU_PERIODIC_PIXELROWS_H
#define RESIZE_LIB_CODEGEN_CPU_PERIODIC_PIXELROWS_H

#include "../Job.h"
#include "Period.h"
#include "RowGroup.h"

namespace mlir::resize {

/// Vectors run along the channels, and each step makes two by two outputs of
/// the same inputs. No access leaves its pixel.
class PixelRows {
public:
  PixelRows(const Job &job, const Arithmetic &arithmetic)
      : job(job), e(job.m.e), arithmetic(arithmetic), x(job.layout->x),
        channels(job.layout->channels), lanes(arithmetic.getLanes()) {}

  /// Whether it can take the job, if both axes have a period.
  Expr applies() const;
  /// Within a task, calls `body` with what makes groups.
  void withMaker(const Period &period,
                 function_ref<void(GroupMaker)> body) const;

private:
  /// So many `runs` of pixels from `pixel` on, which have `weights`. The first
  /// run reads the pixels from `input` on, and each moves on by one.
  void emitRuns(const RowGroup &group, Expr pixel, Expr input, Expr runs,
                ArrayRef<Exprs> weights, bool looksAhead) const;

  const Job &job;
  Emitter &e;
  const Arithmetic &arithmetic;
  const KernelAxis &x;
  Expr channels;
  int64_t lanes;
};

} // namespace mlir::resize

#endif // RESIZE_LIB_CODEGEN_CPU_PERIODIC_PIXELROWS_H
