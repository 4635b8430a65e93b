// The least that any resize does: read the rows that count, and fill the
// output.

#include <stdint.h>
#include <string.h>

typedef struct {
  int64_t offset, length;
} Span;

typedef struct {
  const uint8_t *input;
  const Span *spans;
  int64_t spanCount;
  uint8_t *output;
  int64_t outputSize;
  int64_t threads;
  int64_t stores;
} Task;

// Which is quickest depends on the CPU and on the size of the output.
enum { Memset, Plain, Streaming };

typedef uint8_t Line __attribute__((vector_size(64)));

// `output` is aligned to a line. The attribute keeps the loops from becoming
// calls to memset.
__attribute__((no_builtin("memset"))) static void
fill(uint8_t *output, uint8_t value, int64_t size, int64_t stores) {
  Line *lines = (Line *)output, line = (Line){0} + value;
  int64_t count = stores == Memset ? 0 : size / sizeof(Line);
  if (stores == Streaming)
    for (int64_t i = 0; i < count; ++i)
      __builtin_nontemporal_store(line, lines + i);
  else
    for (int64_t i = 0; i < count; ++i)
      lines[i] = line;
  memset(lines + count, value, size - count * sizeof(Line));
}

static int64_t partStart(const Task *task, int64_t part) {
  int64_t start = task->outputSize * part / task->threads;
  return part == task->threads ? start : start - start % sizeof(Line);
}

static void touchPart(const Task *task, int64_t part) {
  uint8_t seen = 0;
  for (int64_t i = task->spanCount * part / task->threads,
               end = task->spanCount * (part + 1) / task->threads;
       i < end; ++i) {
    const uint8_t *bytes = task->input + task->spans[i].offset;
    for (int64_t j = 0; j < task->spans[i].length; ++j)
      seen |= bytes[j];
  }
  int64_t begin = partStart(task, part), end = partStart(task, part + 1);
  // Storing what was seen keeps the loads alive.
  fill(task->output + begin, seen, end - begin, task->stores);
}

void touch(const Task *task) {
  if (task->threads == 1) {
    touchPart(task, 0);
    return;
  }
#pragma omp parallel for num_threads(task->threads)
  for (int64_t part = 0; part < task->threads; ++part)
    touchPart(task, part);
}
