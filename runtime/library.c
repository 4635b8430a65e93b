//===- library.c - What a C compiler adds to a shared library -------------===//
//
// These stand in for the start files and the static part of glibc. They tie
// each handler to the library, so that `dlclose` runs or drops it. This is
// compiled for each architecture, and so includes no header.
//
//===----------------------------------------------------------------------===//

typedef void Handler(void);

// NOLINTBEGIN(bugprone-reserved-identifier,readability-identifier-naming)
void *__dso_handle = &__dso_handle;
int __cxa_atexit(Handler *handler, void *argument, void *handle);
void __cxa_finalize(void *handle);
int __register_atfork(Handler *before, Handler *inParent, Handler *inChild,
                      void *handle);
// NOLINTEND(bugprone-reserved-identifier,readability-identifier-naming)

int atexit(Handler *handler) { return __cxa_atexit(handler, 0, &__dso_handle); }

int pthread_atfork(Handler *before, Handler *inParent, Handler *inChild) {
  return __register_atfork(before, inParent, inChild, &__dso_handle);
}

__attribute__((destructor)) static void finalize(void) {
  __cxa_finalize(&__dso_handle);
}
