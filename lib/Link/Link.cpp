//===- Link.cpp - From an object to a shared library ----------------------===//

#include "Link.h"
#include "Glibc.h"

#include "resize/Support/OutputFiles.h"
#include "resize/Support/Text.h"

#include "lld/Common/Driver.h"
#include "llvm/ADT/ScopeExit.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Object/ObjectFile.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/MemoryBuffer.h"
#include "llvm/Support/Path.h"
#include "llvm/Support/Signals.h"

#include <mutex>

LLD_HAS_DRIVER(elf)

using namespace mlir;
using namespace mlir::resize;
namespace fs = llvm::sys::fs;

#pragma clang diagnostic ignored "-Wc23-extensions"
static constexpr unsigned char x86Start[] = {
#embed "runtime/library-x86_64.o"
};
static constexpr unsigned char aarch64Start[] = {
#embed "runtime/library-aarch64.o"
};

namespace {
/// Runs lld, which takes only files, in a folder of its own.
struct Linker {
  llvm::Expected<std::string> linkModel(ArrayRef<std::string> objects,
                                        StringRef soname);

  std::string folder;
  llvm::Triple::ArchType architecture;

private:
  bool isX86() const { return architecture == llvm::Triple::x86_64; }
  std::string locate(const Twine &name) const {
    return (folder + "/" + name).str();
  }
  llvm::Error write(const Twine &name, StringRef contents) const;
  llvm::Error link(StringRef name, StringRef soname,
                   ArrayRef<std::string> inputs) const;
};
} // namespace

llvm::Error Linker::write(const Twine &name, StringRef contents) const {
  return writeFile(locate(name), [&](raw_ostream &os) {
    os << contents;
    return llvm::Error::success();
  });
}

llvm::Error Linker::link(StringRef name, StringRef soname,
                         ArrayRef<std::string> inputs) const {
  std::string output = locate(name);
  std::string naming = ("--soname=" + soname).str();
  // A mapped output would be a crash on a full disk.
  SmallVector<const char *> arguments = {"ld.lld",
                                         "--shared",
                                         "-m",
                                         isX86() ? "elf_x86_64"
                                                 : "aarch64linux",
                                         "--as-needed",
                                         "--no-undefined",
                                         "--no-dependent-libraries",
                                         "--gc-sections",
                                         "--eh-frame-hdr",
                                         "-znow",
                                         "--threads=1",
                                         "--no-mmap-output-file",
                                         naming.c_str(),
                                         "-o",
                                         output.c_str()};
  for (const std::string &input : inputs)
    arguments.push_back(input.c_str());
  std::string messages;
  llvm::raw_string_ostream os(messages);
  if (lld::lldMain(arguments, os, os, {{lld::Gnu, &lld::elf::link}}).retCode)
    return llvm::createStringError(StringRef(messages).rtrim());
  return llvm::Error::success();
}

llvm::Expected<std::string> Linker::linkModel(ArrayRef<std::string> objects,
                                              StringRef soname) {
  ArrayRef<unsigned char> start = x86Start;
  if (!isX86())
    start = aarch64Start;
  auto all = llvm::to_vector_of<StringRef>(objects);
  all.push_back(llvm::toStringRef(start));
  SmallVector<std::string> inputs;
  for (auto [i, object] : llvm::enumerate(all)) {
    std::string name = std::to_string(i) + ".o";
    if (llvm::Error error = write(name, object))
      return error;
    inputs.push_back(locate(name));
  }
  for (const auto &[name, script] : getGlibcStubs(architecture)) {
    if (llvm::Error error = write(name + ".ld", script))
      return error;
    if (llvm::Error error = link(name, name, locate(name + ".ld")))
      return error;
    inputs.push_back(locate(name));
  }
  if (llvm::Error error = link("model.so", soname, inputs))
    return error;
  auto library = llvm::MemoryBuffer::getFile(locate("model.so"));
  if (!library)
    return llvm::errorCodeToError(library.getError());
  return (*library)->getBuffer().str();
}

static llvm::Expected<std::string> linkInFolder(ArrayRef<std::string> objects,
                                                StringRef soname) {
  auto parsed =
      llvm::object::ObjectFile::createObjectFile({objects.front(), "model"});
  if (!parsed)
    return parsed.takeError();
  SmallString<128> folder;
  if (std::error_code error = fs::createUniqueDirectory("resize-mlir", folder))
    return llvm::createStringError("can't make a temporary folder in " +
                                   quote(llvm::sys::path::parent_path(folder)) +
                                   ": " + error.message());
  auto remove =
      llvm::make_scope_exit([&] { (void)fs::remove_directories(folder); });
  // A relative TMPDIR could look like an option.
  return Linker{getRealPath(folder), (*parsed)->getArch()}.linkModel(objects,
                                                                     soname);
}

llvm::Expected<std::string>
resize::linkSharedLibrary(ArrayRef<std::string> objects, StringRef soname) {
  // lld has one state for the process.
  static std::mutex mutex;
  std::lock_guard lock(mutex);
  llvm::Expected<std::string> library = linkInFolder(objects, soname);
  // It has installed LLVM's handlers, and the process may be Python's.
  llvm::sys::unregisterHandlers();
  if (library)
    return library;
  return llvm::createStringError("can't link the library: " +
                                 toString(library.takeError()));
}
