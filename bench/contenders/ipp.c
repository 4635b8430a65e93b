// Calls one of IPP's resize functions on a stack of images. A call from Python
// for each image would cost more than a small one takes.

#include <stdint.h>

typedef struct {
  int x, y;
} Pair;

typedef int Plain(const char *, int, char *, int, Pair, Pair, const void *,
                  void *);
typedef int Bordered(const char *, int, char *, int, Pair, Pair, int,
                     const void *, const void *, void *);
typedef int GetSourceOffset(const void *, Pair, Pair *);

typedef struct {
  void *resize;
  GetSourceOffset *getSourceOffset;
  // IPP's number for the border rule, or 0 if the function takes none.
  int64_t border;
  const void *spec;
  const char *input;
  char *output;
  // Each thread has `bufferBytes` of it.
  char *buffer;
  int64_t bufferBytes, threads, images;
  int64_t inputRows, inputStep, outputRows, outputStep, outputWidth;
} Task;

static void resizeRows(const Task *task, int64_t image, int begin, int end,
                       char *buffer) {
  Pair to = {0, begin}, from = {0, 0}, size = {task->outputWidth, end - begin};
  if (begin > 0)
    task->getSourceOffset(task->spec, to, &from);
  const char *input =
      task->input + (image * task->inputRows + from.y) * task->inputStep;
  char *output =
      task->output + (image * task->outputRows + begin) * task->outputStep;
  if (task->border)
    ((Bordered *)task->resize)(input, task->inputStep, output, task->outputStep,
                               to, size, task->border, 0, task->spec, buffer);
  else
    ((Plain *)task->resize)(input, task->inputStep, output, task->outputStep,
                            to, size, task->spec, buffer);
}

// Threads share out the images or, if there is only one, its rows.
static void resizePart(const Task *task, int64_t part) {
  char *buffer = task->buffer + part * task->bufferBytes;
  int64_t count = task->images > 1 ? task->images : task->outputRows;
  int64_t begin = count * part / task->threads;
  int64_t end = count * (part + 1) / task->threads;
  if (task->images == 1)
    return resizeRows(task, 0, begin, end, buffer);
  for (int64_t image = begin; image < end; ++image)
    resizeRows(task, image, 0, task->outputRows, buffer);
}

void resizeAll(const Task *task) {
  if (task->threads == 1)
    return resizePart(task, 0);
#pragma omp parallel for num_threads(task->threads)
  for (int64_t part = 0; part < task->threads; ++part)
    resizePart(task, part);
}
