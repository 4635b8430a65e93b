//===- Jobs.cpp - Compiling in a way that Ctrl-C can end ------------------===//

#include "Jobs.h"
#include "GIL.h"

#include <pthread.h>

#include <cstdio>
#include <cstdlib>
#include <future>
#include <list>

using namespace mlir;
using namespace mlir::resize;
using namespace std::chrono_literals;
namespace nb = nanobind;

namespace {
struct Job {
  std::shared_future<void> end;
  std::stop_source stop;
  nb::object borrowed;
};
} // namespace

/// Those that may be running. The GIL guards it, and it is never destroyed.
static auto *jobs = new std::list<Job>;

static void forgetFinishedJobs() {
  std::erase_if(*jobs, [](const Job &job) {
    return job.end.wait_for(0s) == std::future_status::ready;
  });
}

void resize::runJob(std::function<void(std::stop_token)> work,
                    nb::handle borrowed) {
  std::stop_source stop;
  // Where no thread can start, this defers the work to `wait`. What the work
  // owns is freed with it, and not under the GIL.
  std::shared_future<void> end =
      std::async([work = std::move(work), token = stop.get_token()]() mutable {
        std::exchange(work, nullptr)(token);
      });
  jobs->push_back({end, stop, nb::borrow(borrowed)});
  auto waitBriefly = [&] {
    ReleasedGIL released;
    if (end.wait_for(20ms) == std::future_status::timeout)
      return false;
    end.wait();
    return true;
  };
  while (!waitBriefly()) {
    if (PyErr_CheckSignals() < 0) {
      stop.request_stop();
      throw nb::python_error();
    }
  }
  forgetFinishedJobs();
  end.get();
}

/// Exit handlers destroy LLVM's and ONNX's globals, so none may run beside a
/// job. If one doesn't stop soon, the process ends without them.
static void stopJobs(int status, void *) {
  for (Job &job : *jobs)
    job.stop.request_stop();
  auto deadline = std::chrono::steady_clock::now() + 500ms;
  for (Job &job : *jobs) {
    if (job.end.wait_until(deadline) != std::future_status::ready) {
      std::fflush(nullptr);
      std::_Exit(status);
    }
  }
}

void resize::watchJobs() {
  // The handler that is registered last runs first.
  Py_AtExit([] { on_exit(stopJobs, nullptr); });
  // A child has none of the threads.
  pthread_atfork(nullptr, nullptr, [] { jobs = new std::list<Job>; });
}
