// Versions of a kernel's source that each round differently in one respect.
#pragma once

#include "runtime/diff/causes/SourceText.h"

#include <map>
#include <optional>
#include <span>

namespace cuport::diff {

constexpr std::string_view kFlushHelper = "cuport_flush_f32";

/// Tokens of the source, by the user's `file:line`.
using Sites = std::map<std::string, std::vector<size_t>>;

/// A function whose result OpenCL or CUDA lets be inexact, or the operator `/`.
struct Operation {
  std::string name; ///< As the user would know it: `exp`, `__expf`, `native_exp`.
  std::string base; ///< The OpenCL function that it is or approximates.
  bool isApproximate = false;
  Sites sites;

  bool isDivisionOrRoot() const;
};

/// Nothing if `name` is no such function.
std::optional<Operation> operationNamed(std::string_view name);

class Rewriter {
public:
  /// Only lines that have one of `positions` are the user's, and are changed.
  Rewriter(const SourceText &text, std::vector<std::string> positions);

  const std::vector<Operation> &operations() const { return found; }
  /// Calls of `fma` and `mad`, and assignments in which a product meets a sum.
  const Sites &multiplyAdds() const { return sums; }
  bool usesAtomics() const;

  /// Without sites, these also reach the products that are summed in a later statement.
  std::string fused(const Sites *sites = nullptr) const;
  std::string unfused(const Sites *sites = nullptr) const;
  /// Each result is one ULP further from zero, or nearer to it.
  std::string nudged(const Sites &sites, bool isAway) const;
  /// With the accurate function in place of an approximate one, and the other way round.
  std::optional<std::string> swapped(const Operation &operation, const Sites &sites) const;
  /// Each result is computed in double precision, and rounded once.
  std::optional<std::string> correctlyRounded(const Operation &operation, const Sites &sites) const;
  /// Without the calls that stand for `-ftz=true`.
  std::string withoutFlushing() const;
  /// Blocks, and the threads of a block, trade places. Nothing if the source has no such indices.
  std::optional<std::string> reversed() const;

private:
  bool isUsers(size_t token) const;
  void note(Sites &sites, size_t token) const;
  bool mixesProductAndSum(size_t assignment) const;
  std::string withContraction(const Sites &sites, bool isOn) const;
  std::string renamed(const Sites &sites, const std::string &macro) const;

  const SourceText &text;
  std::vector<std::string> positions;
  std::vector<Operation> found;
  Sites sums;
};

} // namespace cuport::diff
