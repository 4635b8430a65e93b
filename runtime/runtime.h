//===- runtime.h - What generated code calls ------------------------------===//
//
// These functions are compiled to bitcode and linked into each compiled model,
// with internal linkage. The bitcode serves x86-64 and AArch64 alike, so they
// define no variadic function and pass no struct by value.
//
//===----------------------------------------------------------------------===//

#ifndef RESIZE_RUNTIME_H
#define RESIZE_RUNTIME_H

#include <stdint.h>

enum ResizeStatus {
  RESIZE_OK,
  RESIZE_INVALID_ARGUMENT,
  RESIZE_OUT_OF_MEMORY,
  RESIZE_UNSUPPORTED_CPU,
  RESIZE_GPU_ERROR
};

enum { RESIZE_MESSAGE_SIZE = 512 };

/// The state of one call of a model, on its stack.
typedef struct ResizeCall {
  int32_t status;
  /// The caller's buffer, or `spare` if it gave none.
  char *message;
  /// A list of the blocks to free at the end.
  void *blocks;
  /// If set, runs first at the end of the call, and may still fail it.
  void (*finish)(struct ResizeCall *);
  /// Belongs to whoever set `finish`.
  void *device;
  char spare[RESIZE_MESSAGE_SIZE];
} ResizeCall;

void resize_begin(ResizeCall *call, char *message);
/// Frees what the call allocated, and returns its status.
int32_t resize_end(ResizeCall *call);
/// Sets the status, and returns where the message goes.
char *resize_fail(ResizeCall *call, int32_t status);
/// Memory aligned to 64 bytes, until the end of the call. Null fails the call.
void *resize_allocate(ResizeCall *call, int64_t bytes);

/// The same for a run of tables, which may stay in `memory` until the next
/// call. A model has one `memory`, aligned to 64 bytes. `key[0]` identifies the
/// run, and the rest is all that its sizes and contents depend on, besides the
/// tables before it. Sets `key[0]` to whether it has those contents already.
void *resize_allocate_tables(ResizeCall *call, char *memory, int64_t capacity,
                             int64_t bytes, int64_t *key, int64_t length);

/// An extension of the x86-64 levels, and its bit in leaf 7 of `cpuid`. Each
/// uses no registers but those of the level that it extends.
typedef struct ResizeExtension {
  /// LLVM's name.
  char name[16];
  /// `word` counts EAX, EBX, ECX and EDX from 0.
  uint8_t subleaf, word, bit;
} ResizeExtension;

static const ResizeExtension resizeExtensions[] = {
    {"avx512vbmi", 0, 2, 1}, {"avx512vnni", 0, 2, 11}, {"avxvnni", 1, 0, 4}};

/// Returns a status: whether this processor has x86-64 microarchitecture level
/// `level`, and those of `resizeExtensions` whose bits are in `extensions`.
/// `message` may be null.
int32_t resize_check_x86(int32_t level, int32_t extensions, char *message);

// The GPU functions return the call's status, or null, and have written the
// message if they failed.

/// Precedes the others. `output` is a device pointer, or null if it is empty.
int32_t resize_gpu_begin(ResizeCall *call, void *stream, void *output);
/// Gives the extent of an input or an output, which the emulator holds kernels
/// to.
int32_t resize_gpu_declare(ResizeCall *call, const void *data, int64_t bytes);
/// Device memory, until the work that the call queues is done.
void *resize_gpu_allocate(ResizeCall *call, int64_t bytes);
/// `source` is host memory that lasts only until the end of the call.
int32_t resize_gpu_upload(ResizeCall *call, void *target, const void *source,
                          int64_t bytes);
int32_t resize_gpu_copy(ResizeCall *call, void *target, const void *source,
                        int64_t bytes);
/// Queues the kernel `name` of `ptx` on a one-dimensional grid. Each model has
/// one `ptx`, and its own copy of this library's static data.
int32_t resize_gpu_launch(ResizeCall *call, const char *ptx, const char *name,
                          int64_t blocks, int64_t threads, void **arguments);

#endif // RESIZE_RUNTIME_H
