// Addresses as polynomials, modulo 2^32. Two addresses in one allocation below kAllocationLimit are
// as far apart as their polynomials say, read as a signed number, whatever wraps on the way.
#pragma once

#include <llvm/ADT/DenseMap.h>
#include <llvm/ADT/SmallVector.h>

#include <map>
#include <optional>

namespace llvm {
class Value;
} // namespace llvm

namespace cuport {

class Emitter;

constexpr uint64_t kAllocationLimit = uint64_t{1} << 31;

struct Polynomial {
  /// The sorted numbers of the atoms that are multiplied.
  using Product = llvm::SmallVector<unsigned, 2>;

  void add(const Product &product, uint32_t factor);
  Polynomial operator+(const Polynomial &other) const;
  Polynomial operator-(const Polynomial &other) const;
  Polynomial operator*(const Polynomial &other) const;
  int32_t constantTerm() const;
  std::optional<int32_t> asConstant() const;

  static Polynomial of(uint64_t number);

  std::map<Product, uint32_t> terms;
};

/// Takes values apart down to atoms: those that are no sum, product, address or change of width.
class Polynomials {
public:
  Polynomial of(llvm::Value &value);
  llvm::Value *atom(unsigned number) const { return atoms[number]; }
  /// An i32. No atom may be a pointer.
  llvm::Value *emit(Emitter &emit, const Polynomial &polynomial) const;

private:
  std::optional<Polynomial> expand(llvm::Value &value);

  llvm::DenseMap<const llvm::Value *, Polynomial> known;
  llvm::SmallVector<llvm::Value *> atoms;
  unsigned depth = 0;
};

} // namespace cuport
