#include "translator/lower/PoolLiterals.h"

#include <llvm/ADT/StringMap.h>
#include <llvm/IR/Constants.h>
#include <llvm/IR/Module.h>

using namespace llvm;

namespace cuport {
namespace {

std::optional<StringRef> textOf(const GlobalVariable &variable) {
  if (!variable.isConstant() || !variable.hasPrivateLinkage() || !variable.hasGlobalUnnamedAddr() ||
      variable.getAlign().valueOrOne() > 1)
    return std::nullopt;
  const auto *data = dyn_cast<ConstantDataArray>(variable.getInitializer());
  if (!data || !data->isCString()) return std::nullopt;
  return data->getAsString();
}

} // namespace

void poolLiterals(Module &module, PassContext & /*context*/) {
  std::string text;
  StringMap<uint64_t> starts;
  std::vector<std::pair<GlobalVariable *, uint64_t>> literals;
  for (GlobalVariable &variable : module.globals())
    if (std::optional<StringRef> own = textOf(variable)) {
      auto [start, isNew] = starts.try_emplace(*own, text.size());
      if (isNew) text += *own;
      literals.emplace_back(&variable, start->second);
    }
  if (literals.empty()) return;

  LLVMContext &context = module.getContext();
  Constant *bytes = ConstantDataArray::getString(context, text, /*AddNull=*/false);
  auto *pool = new GlobalVariable(module, bytes->getType(), true, GlobalValue::PrivateLinkage,
                                  bytes, kLiteralPoolName);
  for (auto [variable, start] : literals) {
    Constant *place = ConstantExpr::getInBoundsGetElementPtr(
        Type::getInt8Ty(context), pool, ConstantInt::get(Type::getInt64Ty(context), start));
    variable->replaceAllUsesWith(ConstantExpr::getPointerCast(place, variable->getType()));
    variable->eraseFromParent();
  }
}

} // namespace cuport
