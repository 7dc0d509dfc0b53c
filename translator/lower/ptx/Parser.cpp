#include "translator/lower/ptx/Lexer.h"
#include "translator/lower/ptx/Syntax.h"

#include <llvm/ADT/ScopeExit.h>
#include <llvm/ADT/StringExtras.h>
#include <llvm/ADT/StringSwitch.h>

#include <bit>

using namespace llvm;

namespace cuport::ptx {
namespace {

using Kind = Operand::Kind;

Operand parseNumber(StringRef text) {
  uint64_t bits = 0;
  bool isSingle = text.starts_with_insensitive("0f");
  if (isSingle || text.starts_with_insensitive("0d")) {
    if (text.size() == (isSingle ? 10 : 18) && !text.substr(2).getAsInteger(16, bits))
      return {.kind = Kind::Real, .number = static_cast<int64_t>(bits), .isSingle = isSingle};
  } else if (!text.rtrim("uU").getAsInteger(0, bits)) {
    return {.number = static_cast<int64_t>(bits)};
  } else if (double real = 0;
             text.find_first_of(".eE") != StringRef::npos && to_float(text, real)) {
    return {.kind = Kind::Real, .number = std::bit_cast<int64_t>(real)};
  }
  throw Error("'" + text.str() + "' is not a number");
}

/// Zero for a token that is no binary operator.
int precedenceOf(StringRef spelling) {
  return StringSwitch<int>(spelling)
      .Cases("*", "/", "%", 6)
      .Cases("+", "-", 5)
      .Cases("<<", ">>", 4)
      .Case("&", 3)
      .Case("^", 2)
      .Case("|", 1)
      .Default(0);
}

int64_t evaluate(StringRef spelling, int64_t left, int64_t right) {
  auto first = static_cast<uint64_t>(left), second = static_cast<uint64_t>(right);
  if ((spelling == "/" || spelling == "%") && right == 0) throw Error("a constant divides by zero");
  switch (spelling[0]) {
  case '*': return static_cast<int64_t>(first * second);
  case '/': return right == -1 ? static_cast<int64_t>(0 - first) : left / right;
  case '%': return static_cast<int64_t>(first % second);
  case '+': return static_cast<int64_t>(first + second);
  case '-': return static_cast<int64_t>(first - second);
  case '<': return second > 63 ? 0 : static_cast<int64_t>(first << second);
  case '>': return left >> std::min<uint64_t>(second, 63);
  case '&': return left & right;
  case '^': return left ^ right;
  default: return left | right;
  }
}

class Parser {
public:
  explicit Parser(StringRef text) : lexer(text) {}

  std::vector<Statement> run() {
    while (lexer.peek().kind != Token::Kind::End) parseStatement();
    return std::move(statements);
  }

private:
  void parseStatement() {
    if (lexer.accept(";")) return;
    if (lexer.accept("{")) return statements.push_back({Statement::Kind::OpenScope});
    if (lexer.accept("}")) return statements.push_back({Statement::Kind::CloseScope});
    Statement statement;
    if (lexer.accept("@")) statement.guard.push_back(parseUnary());
    StringRef first = takeWord("an instruction");
    if (statement.guard.empty() && lexer.accept(":"))
      return statements.push_back({Statement::Kind::Label, {first.str()}});
    if (first == ".pragma") {
      while (lexer.peek().kind == Token::Kind::String || lexer.peek().text == ",") lexer.take();
      return lexer.expect(";");
    }
    appendWords(statement, first);
    while (lexer.peek().kind == Token::Kind::Word && lexer.peek().text.starts_with("."))
      appendWords(statement, lexer.take().text);
    if (statement.words.empty()) lexer.failExpecting("an instruction");

    if (first.starts_with(".")) {
      parseDeclaration(statement);
    } else if (lexer.peek().text != ";") {
      do statement.operands.push_back(parseOperand());
      while (lexer.accept(","));
    }
    lexer.expect(";");
    statements.push_back(std::move(statement));
  }

  static void appendWords(Statement &statement, StringRef dotted) {
    for (StringRef word : split(dotted, '.'))
      if (!word.empty()) statement.words.push_back(word.str());
  }

  void parseDeclaration(Statement &statement) {
    if (statement.words.front() != "reg")
      throw Error("the directive '." + statement.words.front() + "' has no translation to OpenCL");
    statement.kind = Statement::Kind::Declaration;
    statement.words.erase(statement.words.begin());
    do {
      std::string name = takeWord("a register's name").str();
      if (!lexer.accept("<")) {
        statement.operands.push_back({Kind::Name, name});
        continue;
      }
      int64_t count = integerOf(parseUnary());
      if (count < 0 || count > kMaxRegistersInRange)
        throw Error("a range may declare up to " + std::to_string(kMaxRegistersInRange) +
                    " registers");
      for (int64_t index = 0; index < count; ++index)
        statement.operands.push_back({Kind::Name, name + std::to_string(index)});
      lexer.expect(">");
    } while (lexer.accept(","));
  }

  StringRef takeWord(StringRef what) {
    if (lexer.peek().kind != Token::Kind::Word) lexer.failExpecting(what);
    return lexer.take().text;
  }

  Operand parseOperand() {
    if (lexer.accept("[")) {
      Operand base = parseExpression();
      lexer.expect("]");
      int64_t offset = base.kind == Kind::Name ? std::exchange(base.number, 0) : 0;
      return {.kind = Kind::Address, .number = offset, .elements = {base}};
    }
    Operand first{.kind = Kind::Vector};
    if (lexer.accept("{")) {
      do first.elements.push_back(parseExpression());
      while (lexer.accept(","));
      lexer.expect("}");
    } else {
      first = parseExpression();
    }
    if (!lexer.accept("|")) return first;
    return {.kind = Kind::Pair, .elements = {first, parseUnary()}};
  }

  static int64_t integerOf(const Operand &operand) {
    if (operand.kind != Kind::Integer) throw Error("only integer constants can be computed with");
    return operand.number;
  }

  /// A constant, or a name with a constant added.
  Operand parseExpression(int leastPrecedence = 1) {
    Operand left = parseUnary();
    while (precedenceOf(lexer.peek().text) >= leastPrecedence) {
      StringRef spelling = lexer.peek().text;
      if (left.kind == Kind::Name && spelling != "+" && spelling != "-") break;
      lexer.take();
      int64_t right = integerOf(parseExpression(precedenceOf(spelling) + 1));
      left.number =
          evaluate(spelling, left.kind == Kind::Name ? left.number : integerOf(left), right);
    }
    return left;
  }

  Operand parseUnary() {
    if (++nesting > kMaxNesting)
      throw Error("an operand nests more than " + std::to_string(kMaxNesting) + " deep");
    auto leave = make_scope_exit([&] { --nesting; });
    if (lexer.accept("+")) return parseUnary();
    if (lexer.accept("~")) return {.number = ~integerOf(parseUnary())};
    if (lexer.peek().text == "-" || lexer.peek().text == "!") {
      bool isMinus = lexer.take().text == "-";
      return negate(parseUnary(), isMinus);
    }
    if (lexer.accept("(")) {
      Operand inner = parseExpression();
      lexer.expect(")");
      return inner;
    }
    if (lexer.peek().kind == Token::Kind::Number) return parseNumber(lexer.take().text);
    auto [name, suffix] = takeWord("an operand").split('.');
    if (name == "WARP_SZ") return {.number = 32};
    return {Kind::Name, name.str(), suffix.str()};
  }

  static Operand negate(Operand operand, bool isMinus) {
    if (operand.kind == Kind::Name)
      operand.isNegated = !operand.isNegated;
    else if (!isMinus)
      operand.number = integerOf(operand) == 0;
    else if (operand.kind == Kind::Integer)
      operand.number = evaluate("-", 0, operand.number);
    else
      operand.number ^= operand.isSingle ? int64_t{1} << 31 : INT64_MIN;
    return operand;
  }

  Lexer lexer;
  std::vector<Statement> statements;
  unsigned nesting = 0;
};

} // namespace

std::vector<Statement> parse(std::string_view text) { return Parser(text).run(); }

} // namespace cuport::ptx
