//===- upscale.c - Calls a compiled model from C --------------------------===//
//
//   resize-compile examples/upscale.onnxtxt -o upscale.o
//   cc -I. examples/upscale.c upscale.o -lm -o upscale
//
//===----------------------------------------------------------------------===//

#include "upscale.h"

#include <stdio.h>
#include <stdlib.h>

static int fail(const char *message) {
  fprintf(stderr, "upscale: %s\n", message);
  return EXIT_FAILURE;
}

int main(void) {
  const int64_t xShape[4] = {1, 3, 1, 2};
  const float x[] = {0, 4, 10, 14, 20, 24};
  char message[UPSCALE_MESSAGE_SIZE];

  int64_t yShape[4];
  if (upscale_shapes(x, xShape, yShape, message) != UPSCALE_OK)
    return fail(message);
  float *y = calloc(yShape[0] * yShape[1] * yShape[2] * yShape[3], sizeof *y);
  if (!y)
    return fail("out of memory");

  int32_t status = upscale_run(x, xShape, y, message);
  if (status == UPSCALE_OK)
    printf("%d by %d, first row: %g %g %g %g\n", (int)yShape[2], (int)yShape[3],
           y[0], y[1], y[2], y[3]);
  free(y);
  return status == UPSCALE_OK ? EXIT_SUCCESS : fail(message);
}
