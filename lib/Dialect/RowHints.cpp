//===- RowHints.cpp - What tiling tells the vectorizer --------------------===//

#include "resize/Dialect/RowHints.h"

#include "mlir/IR/Builders.h"

using namespace mlir;
using namespace mlir::resize;

static constexpr std::pair<StringLiteral, int64_t RowHints::*> counts[] = {
    {"lanes", &RowHints::lanes}, {"unroll", &RowHints::unroll}};
static constexpr std::pair<StringLiteral, bool RowHints::*> flags[] = {
    {"overrun", &RowHints::overrun},
    {"streams", &RowHints::streams},
    {"fused", &RowHints::fused}};

std::optional<RowHints> RowHints::get(Operation *op) {
  auto entries = op->getAttrOfType<DictionaryAttr>(attrName);
  if (!entries)
    return std::nullopt;
  RowHints hints;
  for (auto [name, field] : counts)
    if (auto count = entries.getAs<IntegerAttr>(name))
      hints.*field = count.getInt();
  for (auto [name, field] : flags)
    hints.*field = entries.contains(name);
  return hints;
}

static bool isValidHint(NamedAttribute entry) {
  if (llvm::is_contained(llvm::make_first_range(flags), entry.getName()))
    return isa<UnitAttr>(entry.getValue());
  auto count = dyn_cast<IntegerAttr>(entry.getValue());
  return llvm::is_contained(llvm::make_first_range(counts), entry.getName()) &&
         count && count.getType().isSignlessInteger(64) &&
         llvm::isPowerOf2_64(count.getInt()) && uint64_t(count.getInt()) <= 128;
}

LogicalResult RowHints::verify(Operation *op, Attribute attr) {
  auto entries = dyn_cast<DictionaryAttr>(attr);
  if (!entries)
    return op->emitOpError("has '") << attrName << "' that is no dictionary";
  for (NamedAttribute entry : entries)
    if (!isValidHint(entry))
      return op->emitOpError("has the row hint ")
             << entry.getName().getValue() << " = " << entry.getValue()
             << "; lanes and unroll are powers of two up to 128, and overrun, "
                "streams and fused have no value";
  return success();
}

void RowHints::attachTo(Operation *op) const {
  Builder b(op->getContext());
  NamedAttrList entries;
  for (auto [name, field] : counts)
    if (this->*field != 1)
      entries.set(name, b.getI64IntegerAttr(this->*field));
  for (auto [name, field] : flags)
    if (this->*field)
      entries.set(name, b.getUnitAttr());
  op->setAttr(attrName, entries.getDictionary(b.getContext()));
}
