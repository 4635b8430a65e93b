// Linked beside a compiled model with --wrap=malloc, to add up its requests.

#include <stddef.h>

size_t requested;

void *__real_malloc(size_t bytes);

void *__wrap_malloc(size_t bytes) {
  requested += bytes;
  return __real_malloc(bytes);
}
