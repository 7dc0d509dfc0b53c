#include "translator/frontend/DeviceLaunches.h"

#include <clang/Frontend/CompilerInstance.h>
#include <clang/Sema/Sema.h>
#include <clang/Sema/SemaCUDA.h>
#include <clang/Sema/TemplateInstCallback.h>

using namespace clang;

namespace cuport {
namespace {

using Places = SmallVector<SourceLocation>;

/// Clang reports a bad call once for each caller and place, and accepts it from then on.
void excuse(Sema &sema, const FunctionDecl &caller, const Places &places) {
  for (const SourceLocation place : places)
    sema.CUDA().LocsWithCUDACallDiags.insert({&caller, place});
}

/// Each instance of a template is a caller of its own.
struct InstanceExcuser : TemplateInstantiationCallback {
  explicit InstanceExcuser(Sema &sema) : sema(sema) {}

  void atTemplateBegin(const Sema &, const Sema::CodeSynthesisContext &context) override {
    const auto *instance = dyn_cast_or_null<FunctionDecl>(context.Entity);
    if (const FunctionDecl *pattern =
            instance ? instance->getTemplateInstantiationPattern() : nullptr)
      excuse(sema, *instance, launches.lookup(pattern));
  }
  void atTemplateEnd(const Sema &, const Sema::CodeSynthesisContext &) override {}
  void initialize(const Sema &) override {}
  void finalize(const Sema &) override {}

  Sema &sema;
  llvm::DenseMap<const FunctionDecl *, Places> launches;
};

/// The tokens of a method's body are read right after its declaration, and parsed later.
FunctionDecl *functionBeingRead(Sema &sema) {
  if (!sema.CurContext->isRecord()) return sema.getCurFunctionDecl(/*AllowLambda=*/true);
  FunctionDecl *last = nullptr;
  for (Decl *member : sema.CurContext->decls()) last = member->getAsFunction();
  return last;
}

class LaunchWatcher {
public:
  explicit LaunchWatcher(CompilerInstance &compiler) : compiler(compiler) {}

  void operator()(const Token &token) {
    if (token.isOneOf(tok::semi, tok::l_brace, tok::r_brace)) names.clear();
    if (token.is(tok::identifier)) names.push_back(token.getLocation());
    if (token.is(tok::lesslessless)) allowLaunch(compiler.getSema());
  }

private:
  void allowLaunch(Sema &sema) {
    FunctionDecl *caller = functionBeingRead(sema);
    if (!caller || sema.CUDA().IdentifyTarget(caller) == CUDAFunctionTarget::Host) return;
    // Overload resolution offers an implicit function candidates of every execution space.
    caller->setImplicit();
    excuse(sema, *caller, names);
    if (!instances) {
      auto owned = std::make_unique<InstanceExcuser>(sema);
      instances = owned.get();
      sema.TemplateInstCallbacks.push_back(std::move(owned));
    }
    instances->launches[caller].append(names);
  }

  CompilerInstance &compiler;
  Places names; ///< Those of the statement so far.
  InstanceExcuser *instances = nullptr;
};

} // namespace

std::function<void(const Token &)> makeLaunchWatcher(CompilerInstance &compiler) {
  if (!compiler.getLangOpts().GPURelocatableDeviceCode) return [](const Token &) {};
  return LaunchWatcher(compiler);
}

} // namespace cuport
