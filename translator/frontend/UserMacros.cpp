#include "translator/frontend/UserMacros.h"

#include "translator/system/Installation.h"

#include <clang/Lex/Preprocessor.h>
#include <llvm/ADT/SetVector.h>

using namespace clang;

namespace cuport {
namespace {

/// The names in our headers' code have no underscore, unless they are reserved or CUDA's.
bool mayBeSetting(StringRef macro) {
  return macro.contains('_') || macro.starts_with_insensitive("cu") || macro == "NDEBUG";
}

class Hider : public PPCallbacks {
public:
  explicit Hider(Preprocessor &preprocessor) : preprocessor(preprocessor) {}

  void MacroDefined(const Token &name, const MacroDirective *) override {
    if (!mayBeSetting(name.getIdentifierInfo()->getName()) &&
        !preprocessor.getSourceManager().isInSystemHeader(name.getLocation()))
      userMacros.insert(name.getIdentifierInfo());
  }

  void LexedFileChanged(FileID file, LexedFileChangeReason reason, SrcMgr::CharacteristicKind,
                        FileID previous, SourceLocation location) override {
    if (reason == LexedFileChangeReason::ExitFile && previous == outermost) restore(location);
    // The runtime's header, which comes unasked, is left to the command line's macros.
    if (reason == LexedFileChangeReason::EnterFile && outermost.isInvalid() &&
        previous != preprocessor.getPredefinesFileID() && isToolkitHeader(file))
      hide(file);
  }

private:
  bool isToolkitHeader(FileID file) const {
    const OptionalFileEntryRef entry = preprocessor.getSourceManager().getFileEntryRefForID(file);
    return entry && entry->getName().starts_with(includeFolder());
  }

  void hide(FileID file) {
    outermost = file;
    const SourceLocation start = preprocessor.getSourceManager().getLocForStartOfFile(file);
    for (IdentifierInfo *name : userMacros)
      if (MacroInfo *definition = preprocessor.getMacroInfo(name)) {
        hidden.emplace_back(name, definition);
        preprocessor.appendMacroDirective(name, new (preprocessor.getPreprocessorAllocator())
                                                    UndefMacroDirective(start));
      }
  }

  void restore(SourceLocation location) {
    outermost = {};
    for (const auto &[name, definition] : std::exchange(hidden, {}))
      if (!preprocessor.getMacroInfo(name))
        preprocessor.appendDefMacroDirective(name, definition, location);
  }

  Preprocessor &preprocessor;
  llvm::SetVector<IdentifierInfo *> userMacros;
  FileID outermost;
  std::vector<std::pair<IdentifierInfo *, MacroInfo *>> hidden;
};

} // namespace

void hideUserMacrosFromToolkit(Preprocessor &preprocessor) {
  preprocessor.addPPCallbacks(std::make_unique<Hider>(preprocessor));
}

} // namespace cuport
