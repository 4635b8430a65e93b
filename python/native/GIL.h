//===- GIL.h - Giving up the GIL, and never getting it back ---------------===//

#ifndef RESIZE_PYTHON_NATIVE_GIL_H
#define RESIZE_PYTHON_NATIVE_GIL_H

#include <nanobind/nanobind.h>

#include <cxxabi.h>
#include <unistd.h>

namespace mlir::resize {

/// Wraps a call that may give up the GIL. Before 3.14, Python ends a daemon
/// thread that wants it back during shutdown, by unwinding its stack. That
/// would abort in C++, so the thread sleeps here, as in later versions.
template <typename Call>
auto callPython(Call call) {
  try {
    return call();
  } catch (abi::__forced_unwind &) {
    while (true)
      pause();
  }
}

/// Like `nanobind::gil_scoped_release`, but safe in a daemon thread.
class ReleasedGIL {
public:
  ReleasedGIL() = default;
  ReleasedGIL(const ReleasedGIL &) = delete;
  ~ReleasedGIL() {
    callPython([&] { PyEval_RestoreThread(state); });
  }

private:
  PyThreadState *state = PyEval_SaveThread();
};

} // namespace mlir::resize

#endif // RESIZE_PYTHON_NATIVE_GIL_H
