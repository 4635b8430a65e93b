//===- library_host.c - Loads a library, runs it and unloads it -----------===//
//
// Usage: host LIBRARY HEIGHT WIDTH, for a library of upscale.onnxtxt. Prints
// the status, the sum of the output and the message.
//
//===----------------------------------------------------------------------===//

#include <assert.h>
#include <dlfcn.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/wait.h>
#include <unistd.h>

typedef int32_t Run(const float *, const int64_t *, float *, char *);
typedef int32_t RunOnStream(const float *, const int64_t *, float *, void *,
                            char *);

int main(int argc, char **argv) {
  int64_t shape[] = {1, 3, atoi(argv[2]), atoi(argv[3])};
  size_t size = 3 * shape[2] * shape[3];
  float *x = malloc(size * sizeof(float));
  float *y = calloc(4 * size, sizeof(float));
  for (size_t i = 0; i < size; ++i)
    x[i] = 1;

  void *library = dlopen(argv[1], RTLD_NOW);
  if (!library)
    return puts(dlerror());
  void *run = dlsym(library, "model_run");
  char message[1024] = "";
  int32_t status = dlsym(library, "model_run_on")
                       ? ((Run *)run)(x, shape, y, message)
                       : ((RunOnStream *)run)(x, shape, y, NULL, message);
  double sum = 0;
  for (size_t i = 0; i < 4 * size; ++i)
    sum += y[i];
  dlclose(library);

  // A handler that outlived the library would crash a fork or the exit.
  int ending = -1;
  if (fork() == 0)
    _exit(0);
  wait(&ending);
  assert(ending == 0);
  printf("%d %.0f %s\n", status, sum, message);
  return 0;
}
