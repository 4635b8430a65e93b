//===- Attempt.h - Compiler work, with its diagnostics --------------------===//

#ifndef RESIZE_PYTHON_NATIVE_ATTEMPT_H
#define RESIZE_PYTHON_NATIVE_ATTEMPT_H

#include "Arguments.h"
#include "GIL.h"
#include "Jobs.h"

#include "llvm/ADT/StringExtras.h"

namespace mlir::resize {

/// What the steps of one call work on.
struct Work : Session {
  std::optional<Model> model;
  std::stop_token stop;
};

/// Runs `step` as a job, so it must capture by value. Its diagnostics become
/// warnings, and an exception if it gives no result. Given the last pointer to
/// `work`, the job also frees that, which takes a while for a large model.
template <typename Step>
auto attempt(std::shared_ptr<Work> work, Step step, nb::handle borrowed = {}) {
  struct Outcome {
    std::invoke_result_t<Step, Work &> result;
    std::vector<std::string> errors, warnings;
  };
  auto outcome = std::make_shared<Outcome>();
  runJob(
      [work = std::move(work), step = std::move(step),
       outcome](std::stop_token stop) {
        work->stop = std::move(stop);
        outcome->result = step(*work);
        outcome->errors = work->errors;
        outcome->warnings = std::exchange(work->warnings, {});
      },
      borrowed);
  for (const std::string &warning : outcome->warnings)
    if (callPython([&] {
          return PyErr_WarnEx(PyExc_UserWarning, warning.c_str(),
                              /*stack_level=*/2);
        }) < 0)
      throw nb::python_error();
  if (!outcome->result)
    throw PythonError(llvm::join(outcome->errors, "\n"));
  return std::move(*outcome->result);
}

} // namespace mlir::resize

#endif // RESIZE_PYTHON_NATIVE_ATTEMPT_H
