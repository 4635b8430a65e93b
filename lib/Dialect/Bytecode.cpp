//===- Bytecode.cpp - Reading the bytecode of every version ---------------===//
//
// Bytecode lists an op's properties without their names, so a new one would
// make old files unreadable. Each version adds its own at the end.
//
//===----------------------------------------------------------------------===//

#include "resize/Dialect/ResizeOps.h"

#include "mlir/Bytecode/BytecodeImplementation.h"
#include "mlir/Bytecode/Encoding.h"

using namespace mlir;
using namespace mlir::resize;

/// Files of version 1 don't say so. Version 2 adds `like` and `premultiply`.
static constexpr uint64_t latestVersion = 2;

namespace {
struct ResizeBytecode : BytecodeDialectInterface {
  explicit ResizeBytecode(Dialect *dialect)
      : BytecodeDialectInterface(dialect) {}

  void writeVersion(DialectBytecodeWriter &writer) const final {
    writer.writeVarInt(latestVersion);
  }

  std::unique_ptr<DialectVersion>
  readVersion(DialectBytecodeReader &reader) const final {
    uint64_t version = 0;
    if (failed(reader.readVarInt(version)))
      return nullptr;
    if (version == latestVersion)
      return std::make_unique<DialectVersion>();
    reader.emitError("the resize dialect of this file has version ")
        << version << "; up to " << latestVersion << " can be read";
    return nullptr;
  }
};
} // namespace

void ResizeDialect::addBytecodeVersion() { addInterfaces<ResizeBytecode>(); }

/// Visits the properties of `resize.resize` in their stored order, until
/// `visit` or `visitSegments` gives false. MLIR has had two places for the
/// segments.
static bool visitProperties(ResizeOp::Properties &p, uint64_t bytecodeVersion,
                            bool hasVersion, auto visit, auto visitSegments) {
  bool isSparse = bytecodeVersion >= bytecode::kNativePropertiesODSSegmentSize;
  auto optional = [&](auto &...attrs) {
    return (visit(attrs, /*isOptional=*/true) && ...);
  };
  return optional(p.antialias, p.axes, p.coordinates, p.cubic_coeff_a,
                  p.exclude_outside, p.extrapolation_value,
                  p.fractional_corners) &&
         visit(p.mode, /*isOptional=*/false) &&
         (isSparse || visitSegments(isSparse)) &&
         optional(p.policy, p.rounding, p.upsample) &&
         (!isSparse || visitSegments(isSparse)) &&
         (!hasVersion || optional(p.like, p.premultiply));
}

LogicalResult ResizeOp::readProperties(DialectBytecodeReader &reader,
                                       OperationState &state) {
  auto &properties = state.getOrAddProperties<Properties>();
  MutableArrayRef<int32_t> segments = properties.operandSegmentSizes;
  auto read = [&](auto &attr, bool isOptional) {
    return succeeded(isOptional ? reader.readOptionalAttribute(attr)
                                : reader.readAttribute(attr));
  };
  auto readSegments = [&](bool isSparse) {
    if (isSparse)
      return succeeded(reader.readSparseArray(segments));
    DenseI32ArrayAttr sizes;
    if (failed(reader.readAttribute(sizes)) || sizes.size() != 4)
      return false;
    llvm::copy(sizes.asArrayRef(), segments.begin());
    return true;
  };
  return success(
      visitProperties(properties, reader.getBytecodeVersion(),
                      succeeded(reader.getDialectVersion<ResizeDialect>()),
                      read, readSegments));
}

void ResizeOp::writeProperties(DialectBytecodeWriter &writer) {
  ArrayRef<int32_t> segments = getProperties().operandSegmentSizes;
  auto write = [&](Attribute attr, bool isOptional) {
    if (isOptional)
      writer.writeOptionalAttribute(attr);
    else
      writer.writeAttribute(attr);
    return true;
  };
  auto writeSegments = [&](bool isSparse) {
    if (isSparse)
      writer.writeSparseArray(segments);
    else
      writer.writeAttribute(DenseI32ArrayAttr::get(getContext(), segments));
    return true;
  };
  visitProperties(getProperties(), writer.getBytecodeVersion(),
                  /*hasVersion=*/true, write, writeSegments);
}
