#include "translator/pipeline/PassRegistry.h"

namespace cuport {

#define PASS(NAME, FUNCTION) void FUNCTION(llvm::Module &, PassContext &);
#include "translator/pipeline/Passes.def"
#undef PASS

namespace {

struct NamedPass {
  std::string_view name;
  void (*run)(llvm::Module &, PassContext &);
};

const std::vector<NamedPass> &passes() {
  static const std::vector<NamedPass> all = {
#define PASS(NAME, FUNCTION) {NAME, FUNCTION},
#include "translator/pipeline/Passes.def"
#undef PASS
  };
  return all;
}

} // namespace

bool runNamedPass(std::string_view name, llvm::Module &module, PassContext &context) {
  for (const NamedPass &pass : passes()) {
    if (pass.name != name) continue;
    pass.run(module, context);
    return true;
  }
  return false;
}

std::vector<std::string_view> passNames() {
  std::vector<std::string_view> names;
  for (const NamedPass &pass : passes()) names.push_back(pass.name);
  return names;
}

} // namespace cuport
