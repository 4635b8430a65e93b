//===- stand_in.c - A libcuda.so.1 without a GPU --------------------------===//
//
// It records calls, fails the one that it is told to, and refuses misuse as the
// driver would. Copies work, but kernels don't run. Device addresses aren't
// mapped, so host code that touches one crashes. stand_in.py is its other half.
//
//===----------------------------------------------------------------------===//

#include <pthread.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

enum { INVALID_VALUE = 1, INVALID_CONTEXT = 201, NOT_FOUND = 500 };
enum { FIRST_CONTEXT = 0x100, MOST_BLOCKS = 256 };
static const uint64_t deviceBit = 1ull << 62;

struct {
  int version, deviceCount, architecture, hasPools, isCapturing;
  /// The call with this number, counted from 1, returns `error`.
  int failingCall, error;
  int calls, liveBlocks;
} state;
FILE *trace;

static pthread_mutex_t mutex = PTHREAD_MUTEX_INITIALIZER;
static struct Block {
  uint64_t address, size;
  int device;
} blocks[MOST_BLOCKS];
static _Thread_local int contexts[8], depth;

typedef struct {
  const char *ptx;
  int device;
} Module;

/// Writes a line: the function, the current device or -1, and the details.
#define RECORD(format, ...)                                                    \
  do {                                                                         \
    pthread_mutex_lock(&mutex);                                                \
    fprintf(trace, "%s %d " format "\n", __func__,                             \
            current() __VA_OPT__(, ) __VA_ARGS__);                             \
    int fails = ++state.calls == state.failingCall;                            \
    pthread_mutex_unlock(&mutex);                                              \
    if (fails)                                                                 \
      return state.error;                                                      \
  } while (0)

#define RECORD_IN_CONTEXT(...)                                                 \
  do {                                                                         \
    RECORD(__VA_ARGS__);                                                       \
    if (depth == 0)                                                            \
      return INVALID_CONTEXT;                                                  \
  } while (0)

int current(void) { return depth ? contexts[depth - 1] : -1; }

void reset(const char *path) {
  if (trace)
    fclose(trace);
  trace = fopen(path, "w");
  setvbuf(trace, NULL, _IOLBF, 0);
  memset(blocks, 0, sizeof(blocks));
  state = (typeof(state)){13000, 2, 90, 1, 0, 0, 0, 0, 0};
  depth = 0;
}

void *toHost(uint64_t address) { return (void *)(address & ~deviceBit); }

uint64_t allocate(int device, size_t size) {
  pthread_mutex_lock(&mutex);
  struct Block *block = blocks;
  while (block->address)
    ++block;
  uint64_t address = (uint64_t)calloc(size, 1) | deviceBit;
  *block = (struct Block){address, size, device};
  ++state.liveBlocks;
  pthread_mutex_unlock(&mutex);
  return address;
}

static struct Block *find(uint64_t address, size_t size) {
  pthread_mutex_lock(&mutex);
  struct Block *found = NULL;
  for (struct Block *block = blocks; block < blocks + MOST_BLOCKS; ++block)
    if (block->address <= address &&
        address + size <= block->address + block->size)
      found = block;
  pthread_mutex_unlock(&mutex);
  return found;
}

static int release(uint64_t address) {
  struct Block *block = find(address, 1);
  if (!block || block->address != address)
    return INVALID_VALUE;
  pthread_mutex_lock(&mutex);
  *block = (struct Block){};
  --state.liveBlocks;
  pthread_mutex_unlock(&mutex);
  free(toHost(address));
  return 0;
}

int cuGetErrorName(int error, const char **name) {
  *name = error < 1000 ? "CUDA_ERROR_STAND_IN" : NULL;
  return *name ? 0 : INVALID_VALUE;
}

int cuGetErrorString(int error, const char **text) {
  *text = error < 1000 ? "as the test asked" : NULL;
  return *text ? 0 : INVALID_VALUE;
}

int cuDriverGetVersion(int *version) {
  RECORD("");
  *version = state.version;
  return 0;
}

int cuInit(unsigned flags) {
  RECORD("%u", flags);
  return state.deviceCount ? 0 : 100;
}

int cuDeviceGetCount(int *count) {
  RECORD("");
  *count = state.deviceCount;
  return 0;
}

int cuDeviceGet(int *device, int ordinal) {
  RECORD("%d", ordinal);
  *device = ordinal;
  return ordinal < state.deviceCount ? 0 : INVALID_VALUE;
}

int cuDeviceGetAttribute(int *value, int attribute, int device) {
  RECORD("%d %d", attribute, device);
  *value = attribute == 75    ? state.architecture / 10
           : attribute == 76  ? state.architecture % 10
           : attribute == 115 ? state.hasPools
                              : -1;
  return *value < 0 ? INVALID_VALUE : 0;
}

int cuDevicePrimaryCtxRetain(intptr_t *context, int device) {
  RECORD("%d", device);
  *context = FIRST_CONTEXT + device;
  return 0;
}

int cuCtxPushCurrent_v2(intptr_t context) {
  RECORD("%ld", context - FIRST_CONTEXT);
  if (context < FIRST_CONTEXT)
    return INVALID_CONTEXT;
  contexts[depth++] = context - FIRST_CONTEXT;
  return 0;
}

int cuCtxPopCurrent_v2(intptr_t *context) {
  RECORD_IN_CONTEXT("");
  *context = FIRST_CONTEXT + contexts[--depth];
  return 0;
}

int cuCtxGetDevice(int *device) {
  RECORD_IN_CONTEXT("");
  *device = current();
  return 0;
}

int cuPointerGetAttribute(int *device, int attribute, uint64_t address) {
  RECORD("%lu", address);
  struct Block *block = find(address, 1);
  if (!block || attribute != 9)
    return INVALID_VALUE;
  *device = block->device;
  return 0;
}

int cuModuleLoadDataEx(Module **module, const char *ptx, unsigned count,
                       int *options, void **values) {
  if (count == 2 && options[0] == 5 && options[1] == 6 &&
      state.failingCall == state.calls + 1)
    snprintf(values[0], (size_t)values[1], "the assembler's log");
  RECORD_IN_CONTEXT("");
  // Lets other threads catch up with one that is loading.
  usleep(5000);
  *module = malloc(sizeof(Module));
  **module = (Module){ptx, current()};
  return 0;
}

/// A function is the place in the PTX where its parameters begin.
int cuModuleGetFunction(const char **function, Module *module,
                        const char *name) {
  RECORD_IN_CONTEXT("");
  char heading[64];
  snprintf(heading, sizeof(heading), ".entry %s(", name);
  *function = strstr(module->ptx, heading);
  return module->device != current() ? INVALID_CONTEXT
         : *function                 ? 0
                                     : NOT_FOUND;
}

/// Records as many arguments as the kernel declares, at their declared widths.
int cuLaunchKernel(const char *function, unsigned gridX, unsigned gridY,
                   unsigned gridZ, unsigned blockX, unsigned blockY,
                   unsigned blockZ, unsigned shared, uint64_t stream,
                   void **arguments, void **extra) {
  char text[2048] = "";
  int isValid = gridX && gridY * gridZ * blockY * blockZ == 1 && !extra;
  const char *end = strchr(function, ')');
  while ((function = strstr(function + 1, ".param .")) && function < end) {
    uint64_t value = 0;
    memcpy(&value, *arguments++, atoi(function + strlen(".param .u")) / 8);
    sprintf(text + strlen(text), " %lu", value);
    if (strncmp(function, ".param .u64 .ptr", 16) == 0)
      isValid &= find(value, 1) && find(value, 1)->device == current();
  }
  RECORD_IN_CONTEXT("%lu %u %u %u%s", stream, gridX, blockX, shared, text);
  return isValid ? 0 : INVALID_VALUE;
}

int cuMemAlloc_v2(uint64_t *address, size_t size) {
  RECORD_IN_CONTEXT("%zu", size);
  *address = size ? allocate(current(), size) : 0;
  return size ? 0 : INVALID_VALUE;
}

int cuMemAllocAsync(uint64_t *address, size_t size, uint64_t stream) {
  RECORD_IN_CONTEXT("%lu %zu", stream, size);
  *address = size && state.hasPools ? allocate(current(), size) : 0;
  return *address ? 0 : INVALID_VALUE;
}

int cuMemFree_v2(uint64_t address) {
  RECORD_IN_CONTEXT("%lu", address);
  return release(address);
}

int cuMemFreeAsync(uint64_t address, uint64_t stream) {
  RECORD_IN_CONTEXT("%lu %lu", stream, address);
  return release(address);
}

static int copy(uint64_t target, int toDevice, uint64_t source, int fromDevice,
                size_t size) {
  if (toDevice != !!find(target, size) || fromDevice != !!find(source, size))
    return INVALID_VALUE;
  memcpy(toHost(target), toHost(source), size);
  return 0;
}

#define DEFINE_COPY(name, toDevice, fromDevice)                                \
  int name(uint64_t target, uint64_t source, size_t size, uint64_t stream) {   \
    RECORD_IN_CONTEXT("%lu %lu %lu %zu", stream, target, source, size);        \
    return copy(target, toDevice, source, fromDevice, size);                   \
  }
DEFINE_COPY(cuMemcpyHtoDAsync_v2, 1, 0)
DEFINE_COPY(cuMemcpyDtoHAsync_v2, 0, 1)
DEFINE_COPY(cuMemcpyDtoDAsync_v2, 1, 1)

int cuStreamIsCapturing(uint64_t stream, int *status) {
  RECORD_IN_CONTEXT("%lu", stream);
  *status = state.isCapturing;
  return 0;
}

int cuStreamSynchronize(uint64_t stream) {
  RECORD_IN_CONTEXT("%lu", stream);
  return 0;
}
