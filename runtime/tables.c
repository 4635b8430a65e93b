//===- tables.c - Tables that last from one call to the next --------------===//
//
// A model has one fixed block of memory for its tables, and a log of what it
// has put there. While a call asks for just what the log has, its tables are
// there already. One call at a time has the block; the others allocate theirs.
//
//===----------------------------------------------------------------------===//

#include "runtime.h"

#include <fenv.h>
#include <stdatomic.h>
#include <stdbool.h>
#include <string.h>

enum { LOG_LENGTH = 1024, ALIGNMENT = 64 };

static struct {
  atomic_flag isTaken;
  /// The words in the log, and those that this call has come to.
  size_t length, position;
  size_t usedBytes;
  /// How the tables were rounded.
  int rounding;
  /// Whether this call has a table that isn't kept. No later one is.
  bool hasOverflowed;
  int64_t log[LOG_LENGTH];
} kept;

static void giveBack(ResizeCall *call) {
  // A table may be in the log, and not yet filled.
  if (call->status != RESIZE_OK)
    kept.length = 0;
  atomic_flag_clear_explicit(&kept.isTaken, memory_order_release);
}

static void doNothing(ResizeCall *call) {}

/// Whether the call keeps its tables, and has room for so much more. It asks
/// for the memory once, since the log must start at its first table.
static bool hasRoom(ResizeCall *call, size_t words, size_t bytes,
                    size_t capacity) {
  if (!call->finish) {
    call->finish = doNothing;
    if (!atomic_flag_test_and_set_explicit(&kept.isTaken,
                                           memory_order_acquire)) {
      call->finish = giveBack;
      kept.position = kept.usedBytes = 0;
      kept.hasOverflowed = false;
      int rounding = fegetround();
      if (kept.rounding != rounding)
        kept.length = 0;
      kept.rounding = rounding;
    }
  }
  if (call->finish != giveBack || kept.hasOverflowed)
    return false;
  kept.hasOverflowed =
      words > LOG_LENGTH - kept.position || bytes > capacity - kept.usedBytes;
  if (kept.hasOverflowed)
    kept.length = kept.position;
  return !kept.hasOverflowed;
}

/// Returns whether the log has these words next. If not, they replace its rest.
static bool follow(const int64_t *words, size_t count) {
  int64_t *logged = kept.log + kept.position;
  kept.position += count;
  if (kept.position <= kept.length &&
      memcmp(logged, words, count * sizeof *words) == 0)
    return true;
  memcpy(logged, words, count * sizeof *words);
  kept.length = kept.position;
  return false;
}

void *resize_allocate_tables(ResizeCall *call, char *memory, int64_t capacity,
                             int64_t bytes, int64_t *key, int64_t length) {
  bool isKept = hasRoom(call, length, bytes, capacity);
  key[0] = isKept && follow(key, length);
  if (!isKept)
    return resize_allocate(call, bytes);
  char *block = memory + kept.usedBytes;
  kept.usedBytes += (bytes + ALIGNMENT - 1) & -ALIGNMENT;
  return block;
}
