//===- Text.cpp - Text from a model, in messages --------------------------===//

#include "resize/Support/Text.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/JSON.h"

using namespace mlir;

std::string resize::toUTF8(StringRef text) {
  return llvm::json::isUTF8(text) ? text.str() : llvm::json::fixUTF8(text);
}

std::string resize::escape(StringRef text) {
  std::string escaped;
  for (char c : toUTF8(text)) {
    if (llvm::isASCII(c) && !llvm::isPrint(c))
      escaped += "\\x" + llvm::toHex(StringRef(&c, 1));
    else
      escaped += c;
  }
  return escaped;
}

std::string resize::quote(StringRef text) { return "'" + escape(text) + "'"; }
