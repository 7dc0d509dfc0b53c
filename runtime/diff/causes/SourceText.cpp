#include "runtime/diff/causes/SourceText.h"

#include <algorithm>
#include <cstdint>
#include <utility>

namespace cuport::diff {
namespace {

constexpr size_t npos = std::string_view::npos;

bool isDigit(char letter) { return letter >= '0' && letter <= '9'; }
bool isNamePart(char letter) {
  return std::isalnum(static_cast<unsigned char>(letter)) != 0 || letter == '_';
}

bool isOneOf(std::string_view text, std::initializer_list<std::string_view> choices) {
  return std::ranges::find(choices, text) != choices.end();
}

size_t endOf(std::string_view text, std::string_view terminator, size_t from) {
  const size_t found = text.find(terminator, from);
  return found == npos ? text.size() : found + terminator.size();
}

/// The length of the comment, blank or token that starts `text`.
size_t lengthOfFirst(std::string_view text) {
  if (text.starts_with("//")) return std::min(text.find('\n'), text.size());
  if (text.starts_with("/*")) return endOf(text, "*/", 2);
  if (text.starts_with("\\\n") || text.starts_with("\\\r\n")) return endOf(text, "\n", 0);
  size_t length = 1;
  if (text[0] == '"' || text[0] == '\'') {
    while (length < text.size() && text[length] != text[0]) length += text[length] == '\\' ? 2 : 1;
    return std::min(length + 1, text.size());
  }
  const bool isNumber = isDigit(text[0]) || (text[0] == '.' && text.size() > 1 && isDigit(text[1]));
  if (!isNumber && !isNamePart(text[0]))
    return isOneOf(text.substr(0, 2), {"->", "++", "--", "+=", "-=", "*=", "/=", "%=", "&=", "|=",
                                       "^=", "==", "!=", "<=", ">="})
               ? 2
               : 1;
  const auto continuesNumber = [&](size_t i) {
    return text[i] == '.' || ((text[i] == '+' || text[i] == '-') &&
                              std::string_view("eEpP").find(text[i - 1]) != npos);
  };
  while (length < text.size() &&
         (isNamePart(text[length]) || (isNumber && continuesNumber(length))))
    ++length;
  return length;
}

} // namespace

bool SourceText::Token::isNumber() const {
  return !text.empty() && (isDigit(text[0]) || (text[0] == '.' && text.size() > 1));
}

bool SourceText::Token::isName() const {
  return !text.empty() && isNamePart(text[0]) && !isDigit(text[0]) &&
         !isOneOf(text, {"return", "else", "do", "case", "if", "for", "while", "switch"});
}

bool SourceText::Token::endsOperand() const {
  return isName() || isNumber() || text == ")" || text == "]";
}

SourceText::SourceText(std::string source) : text(std::move(source)) {
  enum class Place : uint8_t { Code, DirectiveName, Macro, OtherDirective };
  Place place = Place::Code;
  unsigned line = 0;
  for (std::string_view rest = text; !rest.empty();) {
    const std::string_view first = rest.substr(0, lengthOfFirst(rest));
    rest.remove_prefix(first.size());
    const bool isBlank = std::isspace(static_cast<unsigned char>(first[0])) != 0 ||
                         first[0] == '\\' || first.starts_with("//") || first.starts_with("/*");
    // A directive ends like a statement, so that no expression runs across one.
    if (first == "\n" && std::exchange(place, Place::Code) == Place::Macro)
      tokens.push_back({first, line, 0, true});
    line += std::ranges::count(first, '\n');
    if (isBlank) continue;
    if (place == Place::Code && first == "#")
      place = Place::DirectiveName;
    else if (place == Place::DirectiveName)
      place = first == "define" ? Place::Macro : Place::OtherDirective;
    else if (place != Place::OtherDirective)
      tokens.push_back({first, line, 0, place == Place::Macro});
  }
  matchBrackets();
}

void SourceText::matchBrackets() {
  std::vector<size_t> open;
  unsigned depth = 0;
  for (size_t i = 0; i < tokens.size(); ++i) {
    Token &token = tokens[i];
    token.partner = i;
    if (token.text == "}" && depth > 0) --depth;
    token.depth = depth;
    if (token.text == "{") ++depth;
    if (isOneOf(token.text, {"(", "[", "{"})) open.push_back(i);
    if (!isOneOf(token.text, {")", "]", "}"}) || open.empty()) continue;
    std::swap(token.partner, tokens[open.back()].partner);
    open.pop_back();
  }
}

const SourceText::Token &SourceText::operator[](size_t index) const {
  static const Token none;
  return index < tokens.size() ? tokens[index] : none;
}

bool SourceText::mentions(std::string_view partOfName) const {
  return std::ranges::any_of(tokens, [&](const Token &token) {
    return token.isName() && token.text.find(partOfName) != npos;
  });
}

size_t SourceText::termStart(size_t index) const {
  while (true) {
    const Token &previous = (*this)[index - 1];
    const bool isSign = previous.text == "-" && isOneOf((*this)[index - 2].text, {"*", "/"});
    if (!previous.endsOperand() && !isSign && !isOneOf(previous.text, {"*", "/", "%", ".", "->"}))
      return index;
    if (previous.text == ")" && isOneOf((*this)[previous.partner - 1].text, {"if", "for", "while"}))
      return index;
    index = std::min(previous.partner, index - 1);
  }
}

size_t SourceText::operandEnd(size_t index) const {
  while (isOneOf((*this)[index].text, {"-", "+", "*", "&", "!", "~"})) ++index;
  index = std::max(index, (*this)[index].partner);
  while (true) {
    const Token &next = (*this)[index + 1];
    if (!next.isName() && !next.isNumber() && !isOneOf(next.text, {"(", "[", ".", "->"}))
      return index;
    index = std::max(index + 1, next.partner);
  }
}

size_t SourceText::expressionEnd(size_t index) const {
  while (index < size() && !isOneOf(tokens[index].text, {";", ",", ")", "]", "}", "\n"}))
    index = std::max(index, tokens[index].partner) + 1;
  return index - 1;
}

void Edits::replace(size_t token, std::string replacement) {
  edits.push_back({offsetOf(token), PTRDIFF_MAX, text[token].text.size(), std::move(replacement)});
}

void Edits::wrap(size_t first, size_t last, std::string before, std::string after) {
  if (first > last || last >= text.size()) return;
  // At one offset, what ends comes before what starts; the inner ends first, and starts last.
  const auto length = static_cast<ptrdiff_t>(last - first);
  const auto total = static_cast<ptrdiff_t>(text.size());
  edits.push_back({offsetOf(first), total - length, 0, std::move(before)});
  edits.push_back({offsetOf(last) + text[last].text.size(), length - total, 0, std::move(after)});
}

std::string Edits::result() const {
  std::vector<Edit> sorted = edits;
  std::ranges::sort(sorted, {}, [](const Edit &edit) { return std::pair(edit.offset, edit.rank); });
  std::string edited;
  size_t copied = 0;
  for (const Edit &edit : sorted) {
    if (edit.offset < copied) continue;
    edited.append(text.source(), copied, edit.offset - copied) += edit.inserted;
    copied = edit.offset + edit.erased;
  }
  return edited.append(text.source(), copied);
}

} // namespace cuport::diff
