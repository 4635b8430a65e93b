//===- aarch64_harness.c - Runs a model under QEMU, without a libc --------===//
//
// Reads X_BYTES from standard input, and writes Y_BYTES to standard output.
// X_SHAPE is defined if the input is dynamic.
//
//===----------------------------------------------------------------------===//

#include "model.h"

#include <stddef.h>

enum { SYS_READ = 63, SYS_WRITE = 64, SYS_EXIT = 93 };

__attribute__((naked)) static long systemCall(long file, void *data, long size,
                                              long number) {
  __asm__("mov x8, x3\n svc 0\n ret");
}

static void quit(long status) { systemCall(status, NULL, 0, SYS_EXIT); }

static void transfer(long number, long file, char *data, long size) {
  while (size > 0) {
    long done = systemCall(file, data, size, number);
    if (done <= 0)
      quit(100);
    data += done;
    size -= done;
  }
}

void *malloc(size_t size) {
  static _Alignas(16) char heap[1 << 22];
  static size_t used;
  char *block = heap + used;
  used += (size + 15) / 16 * 16;
  return used <= sizeof heap ? block : NULL;
}

void free(void *block) {}

void *memcpy(void *to, const void *from, size_t size) {
  while (size--)
    ((char *)to)[size] = ((const char *)from)[size];
  return to;
}

int bcmp(const void *left, const void *right, size_t size) {
  for (size_t i = 0; i < size; ++i)
    if (((const char *)left)[i] != ((const char *)right)[i])
      return 1;
  return 0;
}

void *memset(void *to, int byte, size_t size) {
  while (size--)
    ((char *)to)[size] = (char)byte;
  return to;
}

int fegetround(void) { return 0; }

// Only a model that fails formats a message.
int snprintf(char *to, size_t size, const char *format, ...) {
  quit(101);
  return 0;
}

void _start(void) {
  char *x = malloc(X_BYTES);
  char *y = malloc(Y_BYTES);
  transfer(SYS_READ, 0, x, X_BYTES);
#ifdef X_SHAPE
  int32_t status = model_run((void *)x, (int64_t[]){X_SHAPE}, (void *)y, NULL);
#else
  int32_t status = model_run((void *)x, (void *)y, NULL);
#endif
  transfer(SYS_WRITE, 1, y, Y_BYTES);
  quit(status);
}
