//===- pool_host.c - A program around a threaded model --------------------===//
//
// Runs the scenario that its argument names. The linker wraps three functions:
// files are read from the working directory in place of /, the affinity has
// $PROCESSORS processors, and with $NO_THREADS no thread can be created.
//
//===----------------------------------------------------------------------===//

#define _GNU_SOURCE

#include "model.h"
#include "runtime/parallel.h"

#include <assert.h>
#include <errno.h>
#include <fenv.h>
#include <glob.h>
#include <pthread.h>
#include <signal.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>

FILE *__real_fopen(const char *path, const char *mode);
FILE *__wrap_fopen(const char *path, const char *mode) {
  return __real_fopen(path + 1, mode);
}

int __wrap_sched_getaffinity(pid_t process, size_t size, cpu_set_t *set) {
  CPU_ZERO_S(size, set);
  for (int i = atoi(getenv("PROCESSORS")); i-- > 0;)
    CPU_SET_S(i, size, set);
  return 0;
}

typedef int Create(pthread_t *, const pthread_attr_t *, void *(*)(void *),
                   void *);
Create __real_pthread_create;
int __wrap_pthread_create(pthread_t *thread, const pthread_attr_t *attributes,
                          void *(*run)(void *), void *argument) {
  return getenv("NO_THREADS")
             ? EAGAIN
             : __real_pthread_create(thread, attributes, run, argument);
}

static pthread_t spawn(void *(*run)(void *), void *argument) {
  pthread_t thread;
  assert(__real_pthread_create(&thread, NULL, run, argument) == 0);
  return thread;
}

static glob_t listThreads(void) {
  glob_t paths;
  assert(glob("/proc/self/task/*/status", 0, NULL, &paths) == 0);
  return paths;
}

static int countThreads(void) { return listThreads().gl_pathc; }

/// What follows `key` in a thread's status.
static const char *readStatus(const char *path, const char *key) {
  static char text[1 << 14];
  FILE *file = __real_fopen(path, "r");
  text[fread(text, 1, sizeof text - 1, file)] = 0;
  fclose(file);
  return strstr(text, key) + strlen(key);
}

typedef struct {
  float x[X_SIZE], y[Y_SIZE], expected[Y_SIZE];
} Data;

/// The expected output is that of one task, on this thread.
static Data *makeData(unsigned seed) {
  Data *data = malloc(sizeof *data);
  for (int i = 0; i < X_SIZE; ++i)
    data->x[i] = rand_r(&seed) / 3.f;
  resize_mlir_pool none = {0};
  assert(model_run_on(&none, data->x, data->expected, NULL) == MODEL_OK);
  return data;
}

static void check(Data *data, const resize_mlir_pool *pool) {
  memset(data->y, 0, sizeof data->y);
  assert((pool ? model_run_on(pool, data->x, data->y, NULL)
               : model_run(data->x, data->y, NULL)) == MODEL_OK);
  assert(memcmp(data->y, data->expected, sizeof data->y) == 0);
}

static void count(void) {
  check(makeData(1), NULL);
  printf("%d", countThreads());
}

static void together(void *(*run)(void *)) {
  pthread_t callers[5];
  for (size_t i = 0; i < 5; ++i)
    callers[i] = spawn(run, (void *)i);
  for (size_t i = 0; i < 5; ++i)
    pthread_join(callers[i], NULL);
}

static void *callOften(void *number) {
  Data *data = makeData((size_t)number);
  for (int i = 0; i < 100; ++i)
    check(data, NULL);
  return NULL;
}

static void callers(void) { together(callOften); }

static void *callForever(void *data) {
  for (;;)
    check(data, NULL);
}

/// The process then exits under the other thread's call, too.
static void forks(void) {
  spawn(callForever, makeData(1));
  Data *data = makeData(2);
  for (int i = 0; i < 20; ++i) {
    pid_t child = fork();
    if (child == 0) {
      alarm(100);
      check(data, NULL);
      exit(countThreads());
    }
    int status;
    assert(waitpid(child, &status, 0) == child && WIFEXITED(status));
    assert(WEXITSTATUS(status) == atoi(getenv("PROCESSORS")));
    check(data, NULL);
  }
}

static void idle(void) {
  check(makeData(1), NULL);
  glob_t threads = listThreads();
  assert(threads.gl_pathc > 1);
  for (size_t i = 0; i < threads.gl_pathc; ++i) {
    const char *path = threads.gl_pathv[i];
    bool isWorker = atoi(readStatus(path, "\nPid:")) != getpid();
    while (isWorker && *readStatus(path, "State:\t") != 'S')
      sched_yield();
    uint64_t blocked = strtoull(readStatus(path, "SigBlk:"), NULL, 16);
    assert((blocked >> (SIGINT - 1) & 1) == isWorker);
    assert((blocked >> (SIGSEGV - 1) & 1) == 0);
  }
}

static pthread_barrier_t barrier;

static void meet(void *threads, size_t index) {
  ((pid_t *)threads)[index] = gettid();
  pthread_barrier_wait(&barrier);
  // The caller has time to fall asleep.
  if (index == 1)
    usleep(2000);
}

/// Tasks that wait for each other end only if each has a thread.
static void team(void) {
  ResizePool pool;
  resize_get_pool(&pool);
  pthread_barrier_init(&barrier, NULL, pool.threads);
  pid_t first[RESIZE_MOST_THREADS] = {0}, later[RESIZE_MOST_THREADS] = {0};
  pool.parallelFor(pool.context, meet, first, pool.threads);
  assert(pool.threads > 1 && first[0] == gettid());
  for (int i = 0; i < 10; ++i) {
    usleep(i % 2 * 2000);
    pool.parallelFor(pool.context, meet, later, pool.threads);
    assert(memcmp(first, later, sizeof first) == 0);
  }
}

static void runBackwards(void *tasks, ResizeTask *task, void *data,
                         size_t count) {
  *(size_t *)tasks += count;
  while (count-- > 0)
    task(data, count);
}

static void *callWithHook(void *number) {
  Data *data = makeData((size_t)number);
  size_t tasks = 0;
  resize_mlir_pool pool = {runBackwards, &tasks, 2 + (size_t)number};
  for (int i = 0; i < 20; ++i)
    check(data, &pool);
  assert(tasks == 20 * (size_t)pool.threads);
  return NULL;
}

static void hook(void) {
  callWithHook(NULL);
  assert(countThreads() == 1);
  together(callWithHook);
}

static void runRoundingDown(void *tasks, ResizeTask *task, void *data,
                            size_t count) {
  fesetround(FE_DOWNWARD);
  runBackwards(tasks, task, data, count);
  assert(fegetround() == FE_DOWNWARD);
  fesetround(FE_TONEAREST);
}

static void rounding(void) {
  size_t tasks = 0;
  check(makeData(1), &(resize_mlir_pool){runRoundingDown, &tasks, 2});
  assert(tasks == 2);
}

int main(int argc, char **argv) {
  const struct {
    const char *name;
    void (*run)(void);
  } scenarios[] = {{"count", count},      {"callers", callers},
                   {"forks", forks},      {"idle", idle},
                   {"team", team},        {"hook", hook},
                   {"rounding", rounding}};
  // This turns a deadlock into a failure.
  alarm(120);
  for (size_t i = 0; i < sizeof scenarios / sizeof *scenarios; ++i) {
    if (strcmp(argv[1], scenarios[i].name) == 0) {
      scenarios[i].run();
      return 0;
    }
  }
  return 2;
}
