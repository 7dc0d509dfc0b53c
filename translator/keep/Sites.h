// Tells the operations of the source apart in any lowering of it, however it was inlined.
#pragma once

#include <llvm/ADT/StringMap.h>

#include <map>
#include <set>
#include <vector>

namespace llvm {
class DILocation;
class Function;
class Instruction;
class Module;
} // namespace llvm

namespace cuport::keep {

/// A call or an operation of the source. Zero stands for one that lowering has made.
using Site = unsigned;
using Sites = std::set<Site>;

/// Gives each site a number, as the discriminator of its position; macros make positions ambiguous.
void numberSites(llvm::Module &module);
Site siteOf(const llvm::Instruction &instruction);

/// What lowering has decided about a kernel by looking across calls: which products are fused,
/// which operations are approximate, and which of those that need something of a device can run.
class Decisions {
public:
  explicit Decisions(llvm::Function &kernel);

  bool operator==(const Decisions &other) const { return decisions == other.decisions; }
  /// The kept calls that are most likely to be why these differ from `wanted`. Empty only if the
  /// kernel has none. With patience, only the innermost of a chain of calls is blamed.
  Sites callsToBlame(const Decisions &wanted, bool isPatient) const;

private:
  friend class Imposer;

  /// The calls that lead from the kernel to a site, and then that site.
  using Path = std::vector<Site>;
  struct Decision {
    Path operation;
    Path product;

    auto operator<=>(const Decision &) const = default;
  };
  struct Call {
    Path path;
    bool passesAddress;
  };

  static Path extended(Path start, const llvm::DILocation *location);
  void collect(llvm::Function &function, const Path &start);

  std::set<Decision> decisions;
  std::vector<Call> calls;
  std::map<Path, unsigned> sumCopies; ///< Fused or not; peeling a loop makes several.
};

/// Marks each sum with the product that `wanted`, which is by kernel, has fused into it. A function
/// alone shows too little for the same choice. Where its calls differ, most of them get their way.
void imposeFusions(llvm::Module &module, const llvm::StringMap<Decisions> &wanted);

} // namespace cuport::keep
