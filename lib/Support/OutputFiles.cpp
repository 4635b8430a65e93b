//===- OutputFiles.cpp - Writing files without losing any -----------------===//

#include "resize/Support/OutputFiles.h"
#include "resize/Support/Text.h"

#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/ScopeExit.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/Path.h"
#include "llvm/Support/Signals.h"

#include <csignal>
#include <fcntl.h>
#include <filesystem>
#include <unistd.h>

using namespace mlir;
using namespace mlir::resize;
namespace fs = llvm::sys::fs;

std::string resize::getRealPath(StringRef name) {
  constexpr int mostLinks = 40;
  std::error_code error;
  std::filesystem::path path = std::filesystem::absolute(name.str(), error);
  // realpath(3) stops at a link to a file that is yet to be made.
  for (int links = 0; links < mostLinks; ++links) {
    std::filesystem::path folder = canonical(path.parent_path(), error);
    if (error)
      break;
    path = folder / path.filename();
    // A link in /proc stands for a descriptor, not for a name.
    if (folder.native().starts_with("/proc/") || !is_symlink(path, error))
      break;
    path = folder / read_symlink(path, error);
  }
  return path;
}

bool resize::isStream(StringRef path) {
  bool isSpecial = false;
  return path == "-" || getRealPath(path).starts_with("/proc/") ||
         (!fs::is_other(path, isSpecial) && isSpecial);
}

static llvm::Error refuse(StringRef path, const Twine &reason) {
  return llvm::createStringError(
      "can't write " + (path == "-" ? "to standard output" : quote(path)) +
      ": " + reason);
}

static llvm::Error check(StringRef path, std::error_code error) {
  return error ? refuse(path, error.message()) : llvm::Error::success();
}

/// Calls `write`, and finds out whether all that it wrote has arrived.
static llvm::Error writeChecked(StringRef path, llvm::raw_fd_ostream &os,
                                OutputFiles::Writer write) {
  // A stream that is destroyed with an error ends the process.
  auto finish = llvm::make_scope_exit([&] {
    os.flush();
    os.clear_error();
  });
  if (llvm::Error error = write(os))
    return error;
  os.flush();
  return check(path, os.error());
}

OutputFiles::OutputFiles(ArrayRef<std::string> inputs) {
  for (const std::string &input : inputs)
    this->inputs.push_back(getRealPath(input));
}

OutputFiles::~OutputFiles() {
  for (const Draft &draft : drafts) {
    (void)fs::remove(draft.temporary);
    llvm::sys::DontRemoveFileOnSignal(draft.temporary);
  }
}

bool OutputFiles::isInput(StringRef path) const {
  return llvm::is_contained(inputs, getRealPath(path));
}

llvm::Error OutputFiles::add(StringRef path, Writer write, StringRef sibling) {
  if (isStream(path)) {
    std::error_code error;
    llvm::raw_fd_ostream os(path, error, fs::OF_Append);
    return error ? check(path, error) : writeChecked(path, os, write);
  }
  std::string target = getRealPath(path);
  if (isInput(path))
    return refuse(path, "the input would be lost; choose another name");
  if (llvm::any_of(drafts,
                   [&](Draft &other) { return other.target == target; }))
    return refuse(path, "another output goes to the same file");
  // A blob is named after its contents, and other revisions link to it.
  if (fs::is_symlink_file(path) &&
      llvm::sys::path::parent_path(target).ends_with("/blobs"))
    return refuse(path,
                  "it is a link into a download cache; choose another name");
  if (fs::is_directory(target))
    return refuse(path, "it is a folder");
  // Renaming would get past a file's own protection.
  std::error_code denied = fs::access(target, fs::AccessMode::Write);
  if (denied && denied != std::errc::no_such_file_or_directory)
    return check(path, denied);

  std::string temporary =
      (llvm::sys::path::parent_path(target) + "/.resize-XXXXXX").str();
  int file = mkostemp(temporary.data(), O_CLOEXEC);
  if (file < 0)
    return check(path, llvm::errnoAsErrorCode());
  auto close = llvm::make_scope_exit([&] { ::close(file); });
  drafts.push_back({path.str(), target, temporary});
  llvm::sys::RemoveFileOnSignal(temporary);
  llvm::raw_fd_ostream os(file, /*shouldClose=*/false);
  if (llvm::Error error = writeChecked(path, os, write))
    return error;

  auto mode = fs::perms((fs::all_read | fs::all_write) & ~fs::getUmask());
  if (fs::file_status old;
      !fs::status(target, old) || !fs::status(sibling, old)) {
    mode = old.permissions() & fs::all_all;
    // Only root can give a file away, but a member can keep its group.
    if (fs::changeFileOwnership(file, old.getUser(), old.getGroup()))
      (void)fs::changeFileOwnership(file, -1, old.getGroup());
  }
  // Some file systems have no modes, and some report a full disk only now.
  (void)fs::setPermissions(file, mode);
  return check(path,
               fsync(file) == 0 ? std::error_code() : llvm::errnoAsErrorCode());
}

llvm::Error OutputFiles::add(StringRef path, StringRef contents) {
  return add(path, [&](raw_ostream &os) {
    os << contents;
    return llvm::Error::success();
  });
}

llvm::Error OutputFiles::commit() {
  // An interrupt must not fall between two renames.
  sigset_t all;
  sigset_t before;
  sigfillset(&all);
  pthread_sigmask(SIG_BLOCK, &all, &before);
  auto unblock = llvm::make_scope_exit(
      [&] { pthread_sigmask(SIG_SETMASK, &before, nullptr); });

  SmallVector<std::pair<std::string, std::string>> moves;
  auto move = [&](const std::string &from, const std::string &to) {
    std::error_code error = fs::rename(from, to);
    if (!error)
      moves.emplace_back(from, to);
    return error;
  };
  for (const Draft &draft : drafts) {
    // Until the last file is in place, the old ones must be able to return.
    std::error_code error;
    if (&draft != &drafts.back() && fs::exists(draft.target))
      error = move(draft.target, draft.temporary + ".old");
    if (!error)
      error = move(draft.temporary, draft.target);
    if (!error)
      continue;
    for (const auto &[from, to] : llvm::reverse(moves))
      (void)fs::rename(to, from);
    return check(draft.path, error);
  }
  for (const Draft &draft : drafts)
    (void)fs::remove(draft.temporary + ".old");
  return llvm::Error::success();
}

llvm::Error resize::writeFile(StringRef path, OutputFiles::Writer write,
                              ArrayRef<std::string> inputs) {
  OutputFiles files(inputs);
  if (llvm::Error error = files.add(path, write))
    return error;
  return files.commit();
}
