#include "translator/frontend/LaunchChevrons.h"

#include <clang/Basic/LangOptions.h>
#include <clang/Lex/Lexer.h>

#include <algorithm>

using namespace llvm;

namespace cuport {
namespace {

constexpr StringRef kBlanks = " \t\r\n";

/// The length of three `chevron`s, and any blanks between them, at the start of `text`; or zero.
size_t tripleLength(StringRef text, char chevron) {
  StringRef rest = text;
  for (int count = 0; count < 3; ++count) {
    if (count > 0) rest = rest.ltrim(kBlanks);
    if (!rest.starts_with(chevron)) return 0;
    rest = rest.drop_front();
  }
  return text.size() - rest.size();
}

bool mayHaveLaunch(StringRef text) {
  for (size_t at = text.find('<'); at != StringRef::npos; at = text.find('<', at + 1))
    if (tripleLength(text.substr(at), '<')) return true;
  return false;
}

/// The lexer keeps comments and literals out of it.
void joinChevrons(StringRef text, char *joined) {
  clang::LangOptions language;
  language.CPlusPlus = language.CPlusPlus11 = language.CPlusPlus14 = true;
  language.LineComment = language.RawStringLiterals = true;
  clang::Lexer lexer({}, language, text.begin(), text.begin(), text.end());
  bool inLaunch = false;
  bool afterOperator = false;
  clang::Token token;
  for (lexer.LexFromRawLexer(token); token.isNot(clang::tok::eof); lexer.LexFromRawLexer(token)) {
    const size_t start = lexer.getCurrentBufferOffset() - token.getLength();
    const char chevron = inLaunch ? '>' : '<';
    const size_t length = afterOperator ? 0 : tripleLength(text.substr(start), chevron);
    afterOperator = token.is(clang::tok::raw_identifier) && token.getRawIdentifier() == "operator";
    if (token.is(clang::tok::semi)) inLaunch = false;
    if (!length || (inLaunch && !text.substr(start + length).ltrim(kBlanks).starts_with('(')))
      continue;
    std::remove_copy(text.begin() + start, text.begin() + start + length, joined + start + 3,
                     chevron);
    std::fill_n(joined + start, 3, chevron);
    inLaunch = !inLaunch;
  }
}

class JoiningFile : public vfs::File {
public:
  explicit JoiningFile(std::unique_ptr<vfs::File> file) : file(std::move(file)) {}

  ErrorOr<vfs::Status> status() override { return file->status(); }
  ErrorOr<std::string> getName() override { return file->getName(); }
  std::error_code close() override { return file->close(); }

  ErrorOr<std::unique_ptr<MemoryBuffer>> getBuffer(const Twine &name, int64_t size, bool terminated,
                                                   bool isVolatile) override {
    auto buffer = file->getBuffer(name, size, terminated, isVolatile);
    if (!buffer || !terminated || !mayHaveLaunch((*buffer)->getBuffer())) return buffer;
    const StringRef text = (*buffer)->getBuffer();
    auto joined = WritableMemoryBuffer::getNewUninitMemBuffer(text.size(), name);
    llvm::copy(text, joined->getBufferStart());
    joinChevrons(text, joined->getBufferStart());
    return joined;
  }

private:
  std::unique_ptr<vfs::File> file;
};

class JoiningFileSystem : public vfs::ProxyFileSystem {
public:
  using ProxyFileSystem::ProxyFileSystem;

  ErrorOr<std::unique_ptr<vfs::File>> openFileForRead(const Twine &path) override {
    auto file = ProxyFileSystem::openFileForRead(path);
    if (!file) return file;
    return std::make_unique<JoiningFile>(std::move(*file));
  }
};

} // namespace

IntrusiveRefCntPtr<vfs::FileSystem>
joiningLaunchChevrons(IntrusiveRefCntPtr<vfs::FileSystem> files) {
  return makeIntrusiveRefCnt<JoiningFileSystem>(std::move(files));
}

} // namespace cuport
