//===- parallel.c - From generated code to a pool -------------------------===//

#define _GNU_SOURCE

#include "parallel.h"

#include <fenv.h>

typedef struct Loop {
  ResizeTask *task;
  void *data;
  femode_t mode;
} Loop;

/// Rounds and flushes denormals as the caller does, or the bits of an output
/// would depend on which thread computed it.
static void runAsCaller(void *data, size_t index) {
  const Loop *loop = data;
  femode_t own;
  fegetmode(&own);
  fesetmode(&loop->mode);
  loop->task(loop->data, index);
  fesetmode(&own);
}

static ResizePool orDefault(const ResizePool *given) {
  ResizePool pool;
  if (given)
    pool = *given;
  else
    resize_get_pool(&pool);
  return pool;
}

void resize_parallel_for(const ResizePool *given, ResizeTask *task, void *data,
                         int64_t count) {
  if (count <= 1 || (given && !given->parallelFor)) {
    for (int64_t index = 0; index < count; ++index)
      task(data, index);
    return;
  }
  Loop loop = {.task = task, .data = data};
  fegetmode(&loop.mode);
  ResizePool pool = orDefault(given);
  pool.parallelFor(pool.context, runAsCaller, &loop, count);
}

int32_t resize_count_threads(const ResizePool *given) {
  int32_t threads = orDefault(given).threads;
  if (threads < 1)
    return 1;
  return threads < RESIZE_MOST_THREADS ? threads : RESIZE_MOST_THREADS;
}
