// The text of one asm statement, parsed.
#pragma once

#include <cstdint>
#include <stdexcept>
#include <string>
#include <string_view>
#include <vector>

namespace cuport::ptx {

/// PTX that is malformed or has no translation. The message is for the user.
class Error : public std::runtime_error {
public:
  using std::runtime_error::runtime_error;
};

struct Operand {
  enum class Kind : uint8_t {
    Name,    ///< A register, label or variable; the asm statement's operands are `$0`, `$1`, ...
    Integer, ///< `number`
    Real,    ///< `number` holds the bits of a double.
    Address, ///< `[elements[0] + number]`
    Vector,  ///< `{a, b}`
    Pair,    ///< `d|p`
  };
  Kind kind = Kind::Integer;
  std::string name{};
  std::string suffix{}; ///< `x` in `%tid.x`, `b1` in `a.b1`
  int64_t number = 0;
  bool isSingle = false; ///< A Real written `0f...`: `number` holds the bits of a float.
  bool isNegated = false;
  std::vector<Operand> elements{};
};

struct Statement {
  enum class Kind : uint8_t { OpenScope, CloseScope, Declaration, Label, Instruction };
  Kind kind = Kind::Instruction;
  /// An instruction's opcode and modifiers, a declaration's type, or a label's name.
  std::vector<std::string> words{};
  /// For a declaration the registers, with `r<3>` spelled out.
  std::vector<Operand> operands{};
  std::vector<Operand> guard{}; ///< None or one.
};

constexpr unsigned kMaxNesting = 64;
constexpr unsigned kMaxRegistersInRange = 4096;

/// Braces need not balance, as one asm statement may close what another opened. Throws Error.
std::vector<Statement> parse(std::string_view text);

} // namespace cuport::ptx
