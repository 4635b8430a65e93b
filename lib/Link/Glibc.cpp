//===- Glibc.cpp - What generated code may call in glibc ------------------===//

#include "Glibc.h"

#include "llvm/ADT/MapVector.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/VersionTuple.h"
#include "llvm/Support/raw_ostream.h"

#include <map>

using namespace mlir;
using namespace mlir::resize;
using llvm::VersionTuple;

namespace {
/// Functions that glibc 2.28 has in one library, under one version on x86-64.
struct Functions {
  StringLiteral library;
  VersionTuple version;
  StringLiteral names;
};
} // namespace

static constexpr StringLiteral libc = "libc.so.6", libm = "libm.so.6",
                               libdl = "libdl.so.2",
                               libpthread = "libpthread.so.0";

/// What the run-time library calls, and what LLVM may turn that or a model's
/// arithmetic into. A reference without a version would get the oldest, such as
/// a slower `memcpy`.
static constexpr Functions glibc[] = {
    {libc, VersionTuple(2, 2, 5),
     "__cxa_atexit __cxa_finalize bcmp calloc fclose fgets fopen free getdelim "
     "getenv getpid malloc memchr memcmp memmove memset pthread_self realloc "
     "sigdelset sigfillset snprintf stpcpy strchr strcmp strcpy strcspn strlen "
     "strncmp strrchr strsep strspn strstr strtol"},
    {libc, VersionTuple(2, 3, 2), "__register_atfork"},
    {libc, VersionTuple(2, 3, 4), "sched_getaffinity sched_setaffinity"},
    {libc, VersionTuple(2, 6), "__sched_cpucount"},
    {libc, VersionTuple(2, 14), "memcpy"},
    {libc, VersionTuple(2, 17), "clock_gettime"},
    {libm, VersionTuple(2, 2, 5),
     "cbrt cbrtf ceil ceilf cos cosf exp exp10 exp10f exp2 fegetenv fegetround "
     "fesetenv floor floorf fma fmaf fmax fmaxf fmin fminf fmod fmodf ldexp "
     "ldexpf log log2 nearbyint nearbyintf pow rint rintf round roundf sin "
     "sincos sincosf sinf sqrt sqrtf tanh tanhf trunc truncf"},
    {libm, VersionTuple(2, 25), "fegetmode fesetmode roundeven roundevenf"},
    {libm, VersionTuple(2, 27), "exp2f expf log2f logf powf"},
    {libdl, VersionTuple(2, 2, 5), "dlerror dlopen dlsym"},
    {libpthread, VersionTuple(2, 2, 5),
     "pthread_create pthread_equal pthread_join pthread_mutex_lock "
     "pthread_mutex_unlock pthread_once pthread_setcancelstate pthread_sigmask "
     "sem_init sem_post sem_wait"},
    {libpthread, VersionTuple(2, 12), "pthread_setname_np"}};

static std::string
writeScript(const std::map<VersionTuple, SmallVector<StringRef>> &versions) {
  std::string script;
  llvm::raw_string_ostream os(script);
  for (const auto &[version, names] : versions) {
    for (StringRef name : names)
      os << name << " = 0;\n";
    os << "VERSION { GLIBC_" << version << " { " << llvm::join(names, "; ")
       << "; }; }\n";
  }
  return script;
}

SmallVector<GlibcStub>
resize::getGlibcStubs(llvm::Triple::ArchType architecture) {
  // No version is older than the port.
  VersionTuple first = architecture == llvm::Triple::aarch64
                           ? VersionTuple(2, 17)
                           : VersionTuple();
  llvm::MapVector<StringRef, std::map<VersionTuple, SmallVector<StringRef>>>
      libraries;
  for (const auto &[library, version, names] : glibc)
    names.split(libraries[library][std::max(version, first)], ' ');
  SmallVector<GlibcStub> stubs;
  for (const auto &[library, versions] : libraries)
    stubs.push_back({library, writeScript(versions)});
  return stubs;
}
