//===- pool.c - The default pool of threads -------------------------------===//
//
// A caller hires the idle workers, in order, and offers each a task: so a task
// tends to meet the same cache at every call, and concurrent callers share the
// workers without a lock. It then works too, and takes back each offer that
// hasn't been accepted, so it waits only for tasks that are running.
//
//===----------------------------------------------------------------------===//

#define _GNU_SOURCE

#include "parallel.h"

#include <pthread.h>
#include <semaphore.h>
#include <signal.h>
#include <stdatomic.h>
#include <stdbool.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>

/// Long enough to bridge calls that come back to back, as waking a thread takes
/// longer than a small resize.
enum { SPIN_NANOSECONDS = 200000 };

typedef struct Job {
  ResizeTask *task;
  void *data;
  size_t count;
  /// The first task that nobody has.
  atomic_size_t next;
} Job;

/// Where one thread sleeps.
typedef struct Bed {
  atomic_int isTaken;
  sem_t alarm;
} Bed;

/// From HIRED to DONE, a worker belongs to one caller.
enum State { ABSENT, IDLE, HIRED, OFFERED, RUNNING, DONE, DISMISSED };

typedef struct Worker {
  _Alignas(128) atomic_int state;
  Job *job;
  size_t index;
  /// The next worker of the same caller.
  struct Worker *next;
  pthread_t thread;
  Bed own, callers;
} Worker;

static Worker workers[RESIZE_MOST_THREADS - 1];
/// No worker from this one on has ever been started.
static atomic_int reach;
/// Both count the caller, and are 0 until the limits are read.
static atomic_int mostThreads, defaultThreads;
static atomic_int isOpen;

static bool move(Worker *worker, int from, int to) {
  return atomic_compare_exchange_strong(&worker->state, &from, to);
}

static int64_t getNanoseconds(void) {
  struct timespec now;
  clock_gettime(CLOCK_MONOTONIC, &now);
  return now.tv_sec * 1000000000 + now.tv_nsec;
}

static bool isIn(Worker *worker, unsigned states) {
  return states >> worker->state & 1;
}

static bool spinUntil(Worker *worker, unsigned states) {
  for (int64_t deadline = 0;;) {
    for (int i = 0; i < 32; ++i) {
      if (isIn(worker, states))
        return true;
      __builtin_ia32_pause();
    }
    int64_t now = getNanoseconds();
    if (deadline == 0)
      deadline = now + SPIN_NANOSECONDS;
    else if (now > deadline)
      return false;
  }
}

/// `states` has a bit for each. An alarm that comes late costs one more spin.
static void waitUntil(Worker *worker, unsigned states, Bed *bed) {
  while (!spinUntil(worker, states)) {
    // A cancelled caller would leave its job to a worker, on a dead stack.
    int cancels;
    pthread_setcancelstate(PTHREAD_CANCEL_DISABLE, &cancels);
    bed->isTaken = 1;
    if (!isIn(worker, states))
      sem_wait(&bed->alarm);
    bed->isTaken = 0;
    pthread_setcancelstate(cancels, &cancels);
  }
}

static void announce(Worker *worker, int state, Bed *bed) {
  worker->state = state;
  if (bed->isTaken && atomic_exchange(&bed->isTaken, 0))
    sem_post(&bed->alarm);
}

/// Runs the task `index`, and then those that nobody has.
static void work(Job *job, size_t index) {
  do
    job->task(job->data, index);
  while (job->next < job->count && (index = job->next++) < job->count);
}

static void *serve(void *argument) {
  Worker *worker = argument;
  pthread_setname_np(pthread_self(), "resize-mlir");
  resize_adopt_affinity();
  while (worker->state != DISMISSED) {
    waitUntil(worker, 1 << OFFERED | 1 << DISMISSED, &worker->own);
    if (move(worker, OFFERED, RUNNING)) {
      work(worker->job, worker->index);
      announce(worker, DONE, &worker->callers);
    }
  }
  return NULL;
}

static bool start(Worker *worker) {
  sem_init(&worker->own.alarm, 0, 0);
  sem_init(&worker->callers.alarm, 0, 0);

  // The program's signals are for its own threads. A fault can't go elsewhere.
  sigset_t blocked, before;
  sigfillset(&blocked);
  sigdelset(&blocked, SIGBUS);
  sigdelset(&blocked, SIGFPE);
  sigdelset(&blocked, SIGILL);
  sigdelset(&blocked, SIGSEGV);
  pthread_sigmask(SIG_SETMASK, &blocked, &before);
  int error = pthread_create(&worker->thread, NULL, serve, worker);
  pthread_sigmask(SIG_SETMASK, &before, NULL);
  if (error)
    worker->state = ABSENT;
  return !error;
}

/// Returns a list of at most `count` workers, and gives them the tasks from 1
/// on.
static Worker *hire(Job *job, size_t count) {
  Worker *team = NULL;
  int available = isOpen ? mostThreads - 1 : 0;
  size_t hired = 0;
  for (int i = 0; i < available && hired < count; ++i) {
    Worker *worker = &workers[i];
    if (!move(worker, IDLE, HIRED)) {
      for (int seen = reach; seen <= i;)
        atomic_compare_exchange_strong(&reach, &seen, i + 1);
      if (!move(worker, ABSENT, HIRED))
        continue;
      if (!start(worker))
        break;
    }
    worker->job = job;
    worker->index = ++hired;
    worker->next = team;
    team = worker;
  }
  return team;
}

static void parallelFor(void *context, ResizeTask *task, void *data,
                        size_t count) {
  _Alignas(64) Job job = {.task = task, .data = data, .count = count};
  Worker *team = hire(&job, count - 1);
  atomic_init(&job.next, team ? team->index + 1 : 1);
  for (Worker *worker = team; worker; worker = worker->next)
    announce(worker, OFFERED, &worker->own);

  work(&job, 0);
  for (Worker *worker = team; worker; worker = worker->next) {
    if (move(worker, OFFERED, HIRED)) {
      task(data, worker->index);
      worker->state = DONE;
    }
  }
  while (team) {
    Worker *worker = team;
    team = worker->next;
    waitUntil(worker, 1 << DONE, &worker->callers);
    worker->state = IDLE;
  }
}

/// A child has none of its parent's threads, and may be given other limits.
static void forgetWorkers(void) {
  memset(workers, 0, reach * sizeof(Worker));
  reach = mostThreads = defaultThreads = 0;
}

/// No thread may outlive its code. One that is at work is left alone: then the
/// process is exiting under another thread's call, and the code stays.
static void dismissWorkers(void) {
  isOpen = 0;
  for (Worker *worker = workers; worker < workers + reach; ++worker) {
    if (move(worker, IDLE, HIRED)) {
      announce(worker, DISMISSED, &worker->own);
      pthread_join(worker->thread, NULL);
    }
  }
}

/// In a shared library, `dlclose` runs the one handler and drops the other.
static void openPool(void) {
  isOpen = pthread_atfork(NULL, NULL, forgetWorkers) == 0 &&
           atexit(dismissWorkers) == 0;
}

int32_t resize_update_pool(void) {
  static pthread_once_t once = PTHREAD_ONCE_INIT;
  pthread_once(&once, openPool);
  int32_t most = resize_count_processors();
  int32_t wanted = resize_count_wanted_threads();
  mostThreads = most;
  return defaultThreads = wanted < most ? wanted : most;
}

void resize_get_pool(ResizePool *pool) {
  int32_t threads = defaultThreads;
  *pool =
      (ResizePool){parallelFor, NULL, threads ? threads : resize_update_pool()};
}
