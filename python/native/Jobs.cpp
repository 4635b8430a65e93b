//===- Jobs.cpp - Compiling in a way that Ctrl-C can end ------------------===//

#include "Jobs.h"
#include "Arguments.h"
#include "GIL.h"

#include "llvm/Support/Errno.h"

#include <pthread.h>

#include <condition_variable>
#include <cstdio>
#include <cstdlib>
#include <list>

using namespace mlir;
using namespace mlir::resize;
using namespace std::chrono_literals;

namespace {
struct Job {
  std::function<void(std::stop_token)> work;
  std::stop_source stop;
  std::exception_ptr failure;
};
using SharedJob = std::shared_ptr<Job>;

struct Jobs {
  bool waitForAll(std::unique_lock<std::mutex> &lock,
                  std::chrono::milliseconds limit) {
    return ended.wait_for(lock, limit, [&] { return running.empty(); });
  }

  /// Guards `running`. Its holder never waits for the GIL.
  std::mutex mutex;
  std::condition_variable ended;
  std::list<SharedJob> running;
  /// What interrupted jobs borrow. The GIL guards it.
  std::list<std::pair<SharedJob, nb::object>> loans;
};
} // namespace

/// Never destroyed, since threads may outlive that.
static auto *jobs = new Jobs;

static void *serve(void *argument) {
  auto *job = static_cast<Job *>(argument);
  try {
    // What the work owns is freed here too, and not under the GIL.
    std::exchange(job->work, nullptr)(job->stop.get_token());
  } catch (...) {
    job->failure = std::current_exception();
  }
  std::lock_guard lock(jobs->mutex);
  jobs->running.remove_if([&](SharedJob &other) { return other.get() == job; });
  jobs->ended.notify_all();
  return nullptr;
}

/// `llvm::thread` would abort on failure, and `std::thread` may have too small
/// a stack: 2 MiB where the main thread's is unlimited.
static pthread_t start(const SharedJob &job) {
  pthread_attr_t attributes;
  pthread_attr_init(&attributes);
  pthread_attr_setstacksize(&attributes, 16 << 20);
  std::lock_guard lock(jobs->mutex);
  pthread_t thread;
  int error = pthread_create(&thread, &attributes, serve, job.get());
  pthread_attr_destroy(&attributes);
  if (error)
    throw PythonError("can't start a thread for the compiler: " +
                      llvm::sys::StrError(error));
  jobs->running.push_back(job);
  return thread;
}

static bool waitFor(const SharedJob &job, std::chrono::milliseconds limit) {
  std::unique_lock lock(jobs->mutex);
  return jobs->ended.wait_for(
      lock, limit, [&] { return !llvm::is_contained(jobs->running, job); });
}

void resize::runJob(std::function<void(std::stop_token)> work,
                    nb::handle borrowed) {
  std::erase_if(jobs->loans,
                [](auto &loan) { return waitFor(loan.first, 0s); });
  auto job = std::make_shared<Job>();
  job->work = std::move(work);
  pthread_t thread = start(job);
  auto waitBriefly = [&] {
    ReleasedGIL released;
    return waitFor(job, 20ms);
  };
  while (!waitBriefly()) {
    if (PyErr_CheckSignals() < 0) {
      job->stop.request_stop();
      pthread_detach(thread);
      jobs->loans.emplace_back(job, nb::borrow(borrowed));
      throw nb::python_error();
    }
  }
  pthread_join(thread, nullptr);
  if (job->failure)
    std::rethrow_exception(job->failure);
}

/// Exit handlers destroy LLVM's and ONNX's globals, so none may run beside a
/// job. If one doesn't stop soon, the process ends without them.
static void beforeExit(int status, void *) {
  std::unique_lock lock(jobs->mutex);
  for (const SharedJob &job : jobs->running)
    job->stop.request_stop();
  if (jobs->waitForAll(lock, 500ms))
    return;
  std::fflush(nullptr);
  std::_Exit(status);
}

/// A child would inherit the locks that a job holds, most of all while LLVM
/// sets itself up. The limit is for a job that waits, as on a pipe.
static void beforeFork() {
  std::unique_lock lock(jobs->mutex);
  jobs->waitForAll(lock, 5s);
  lock.release();
}

void resize::watchJobs() {
  // The handler that is registered last runs first.
  Py_AtExit([] { on_exit(beforeExit, nullptr); });
  pthread_atfork(
      beforeFork, [] { jobs->mutex.unlock(); }, [] { jobs = new Jobs; });
}
