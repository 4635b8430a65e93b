//===- Text.h - Text from a model, in messages ----------------------------===//

#ifndef RESIZE_SUPPORT_TEXT_H
#define RESIZE_SUPPORT_TEXT_H

#include "mlir/Support/LLVM.h"

#include <string>

namespace mlir::resize {

/// Replaces what isn't valid UTF-8.
std::string toUTF8(StringRef text);

/// Also escapes the characters that a terminal would act on.
std::string escape(StringRef text);

/// Also adds quotes.
std::string quote(StringRef text);

} // namespace mlir::resize

#endif // RESIZE_SUPPORT_TEXT_H
