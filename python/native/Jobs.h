//===- Jobs.h - Compiling in a way that Ctrl-C can end --------------------===//
//
// One pass of LLVM can take many seconds, and nothing interrupts it. So the
// compiler works on a thread of its own, which its caller can leave behind.
//
//===----------------------------------------------------------------------===//

#ifndef RESIZE_PYTHON_NATIVE_JOBS_H
#define RESIZE_PYTHON_NATIVE_JOBS_H

#include <nanobind/nanobind.h>

#include <functional>
#include <stop_token>

namespace mlir::resize {

/// Waits for `work` without the GIL. If a signal's handler raises, so does
/// this, and `work` is told to stop. It must therefore own all that it uses,
/// except for the memory of `borrowed`, which is kept until it ends.
void runJob(std::function<void(std::stop_token)> work,
            nanobind::handle borrowed = {});

/// Call once. It makes `exit` and `fork` wait for jobs, within limits.
void watchJobs();

} // namespace mlir::resize

#endif // RESIZE_PYTHON_NATIVE_JOBS_H
