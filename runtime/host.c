//===- host.c - Status, memory and the processor check --------------------===//

#include "runtime.h"

#include <cpuid.h>
#include <stdatomic.h>
#include <stdio.h>
#include <stdlib.h>

void resize_begin(ResizeCall *call, char *message) {
  call->status = RESIZE_OK;
  call->message = message ? message : call->spare;
  call->blocks = NULL;
  call->finish = NULL;
}

int32_t resize_end(ResizeCall *call) {
  if (call->finish)
    call->finish(call);
  while (call->blocks) {
    void *block = call->blocks;
    call->blocks = *(void **)block;
    free(block);
  }
  return call->status;
}

char *resize_fail(ResizeCall *call, int32_t status) {
  call->status = status;
  return call->message;
}

__attribute__((noinline)) void *resize_allocate(ResizeCall *call,
                                                int64_t bytes) {
  enum { ALIGNMENT = 64 };
  char *block = bytes < 0 ? NULL : malloc((size_t)bytes + ALIGNMENT);
  if (!block) {
    snprintf(resize_fail(call, RESIZE_OUT_OF_MEMORY), RESIZE_MESSAGE_SIZE,
             "out of memory: %lld bytes can't be allocated", (long long)bytes);
    return NULL;
  }
  *(void **)block = call->blocks;
  call->blocks = block;
  // malloc's own alignment leaves room for the link.
  return block + ALIGNMENT - ((uintptr_t)block % ALIGNMENT);
}

static int has(unsigned bits, unsigned wanted) {
  return (bits & wanted) == wanted;
}

static int find_x86_level(void) {
  unsigned unused = 0;
  unsigned basic = 0;
  unsigned extended = 0;
  unsigned structured = 0;
  __get_cpuid(1, &unused, &unused, &basic, &unused);
  __get_cpuid(0x80000001, &unused, &unused, &extended, &unused);
  __get_cpuid_count(7, 0, &unused, &structured, &unused, &unused);
  if (!has(basic, bit_SSE3 | bit_SSSE3 | bit_SSE4_1 | bit_SSE4_2 | bit_POPCNT))
    return 1;
  if (!has(basic, bit_OSXSAVE | bit_AVX | bit_FMA | bit_F16C | bit_MOVBE) ||
      !has(structured, bit_AVX2 | bit_BMI | bit_BMI2) ||
      !has(extended, bit_LZCNT))
    return 2;
  // The operating system must save the wide registers, too.
  unsigned saved = 0;
  __asm__ volatile("xgetbv" : "=a"(saved), "=d"(unused) : "c"(0));
  if (!has(saved, 0x06))
    return 2;
  return has(saved, 0xe0) &&
                 has(structured, bit_AVX512F | bit_AVX512BW | bit_AVX512CD |
                                     bit_AVX512DQ | bit_AVX512VL)
             ? 4
             : 3;
}

enum { EXTENSIONS = sizeof resizeExtensions / sizeof *resizeExtensions };

static int find_x86_extensions(void) {
  // A subleaf that the processor doesn't know gives zeros.
  unsigned words[2][4] = {0};
  for (int i = 0; i < 2; ++i)
    __get_cpuid_count(7, i, &words[i][0], &words[i][1], &words[i][2],
                      &words[i][3]);
  int found = 0;
  for (int i = 0; i < EXTENSIONS; ++i) {
    const ResizeExtension *extension = &resizeExtensions[i];
    found |= (words[extension->subleaf][extension->word] >> extension->bit & 1)
             << i;
  }
  return found;
}

int32_t resize_check_x86(int32_t level, int32_t extensions, char *message) {
  // In a virtual machine, cpuid takes longer than a small resize.
  static atomic_int cached;
  int found = cached;
  if (found == 0)
    cached = found = find_x86_extensions() << 8 | find_x86_level();
  int ownLevel = found & 0xff;
  int missing = extensions & ~(found >> 8);
  if (ownLevel >= level && !missing)
    return RESIZE_OK;
  if (!message)
    return RESIZE_UNSUPPORTED_CPU;
  int length = snprintf(message, RESIZE_MESSAGE_SIZE,
                        "the model is compiled for x86-64-v%d", level);
  const char *joint = " with ";
  for (int i = 0; i < EXTENSIONS; ++i) {
    if (!(missing >> i & 1))
      continue;
    length += snprintf(message + length, RESIZE_MESSAGE_SIZE - length, "%s%s",
                       joint, resizeExtensions[i].name);
    joint = " and ";
  }
  snprintf(message + length, RESIZE_MESSAGE_SIZE - length,
           ownLevel < level
               ? ", but this processor has only the instructions of level %d"
               : ", which this processor of level %d lacks",
           ownLevel);
  return RESIZE_UNSUPPORTED_CPU;
}
