//===- Merge.cpp - From a module for each processor to one ----------------===//

#include "Steps.h"

#include "mlir/Dialect/LLVMIR/LLVMDialect.h"

using namespace mlir;
using namespace mlir::resize;

void resize::mergeVariants(ModuleOp module, ArrayRef<Variant> variants) {
  DenseSet<StringAttr> declared;
  // Variants often agree on their tables, and always on the model's constants.
  DenseMap<Attribute, StringAttr> constants;
  for (Variant variant : variants) {
    DenseMap<StringAttr, StringAttr> names;
    for (auto symbol :
         llvm::to_vector(variant.module.getOps<SymbolOpInterface>())) {
      StringAttr name = symbol.getNameAttr();
      auto function = dyn_cast<LLVM::LLVMFuncOp>(*symbol);
      if (function && function.isExternal()) {
        if (!declared.insert(name).second)
          symbol.erase();
        continue;
      }
      StringAttr &renamed = names[name];
      renamed = StringAttr::get(module.getContext(),
                                name.getValue() + variant.suffix);
      symbol.setName(renamed);
      auto global = dyn_cast<LLVM::GlobalOp>(*symbol);
      if (!global || !global.getConstant() || !global.getValueOrNull())
        continue;
      NamedAttrList contents(global->getAttrDictionary());
      contents.erase(global.getSymNameAttrName());
      auto [first, isNew] = constants.try_emplace(
          contents.getDictionary(module.getContext()), renamed);
      renamed = first->second;
      if (!isNew)
        global.erase();
    }

    // One walk; `SymbolTable::rename` would take one for each symbol.
    AttrTypeReplacer replacer;
    replacer.addReplacement([&](FlatSymbolRefAttr use) {
      auto renamed =
          FlatSymbolRefAttr::get(names.lookup_or(use.getAttr(), use.getAttr()));
      return std::pair(Attribute(renamed), WalkResult::skip());
    });
    replacer.recursivelyReplaceElementsIn(variant.module);
    module.getBody()->getOperations().splice(
        module.getBody()->end(), variant.module.getBody()->getOperations());
    variant.module.erase();
  }
}
