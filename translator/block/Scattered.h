// Addresses that differ among lanes in no fixed way. Most are one pointer and a 32-bit index for
// each lane, which take half the work of whole addresses.
#pragma once

#include "translator/block/GangValues.h"

namespace cuport::block {

/// The addresses of one part.
class Scattered {
public:
  /// With `mayWrap`, several indices may be added up in 32 bits.
  Scattered(GangValues &values, llvm::Value &address, unsigned part, bool mayWrap);

  Term gather(llvm::Type *element, int64_t offset, Term bits) const;
  /// Three bytes in the low end of a word; nothing for whole addresses.
  std::optional<Term> gatherThree(int64_t offset, Term bits) const;
  void scatter(llvm::Value *lanes, int64_t offset, Term bits) const;
  /// The address that lane 0 has if the active lanes are `size` bytes apart, and otherwise zero.
  Term startOfRun(int64_t size, Term bits) const;
  /// Gives idle lanes the address of an active one, of `other` if they have none.
  void fillIdleLanes(const Scattered &other, llvm::Value *mask);
  Term addressOf(unsigned lane) const;

  /// The bytes of an index's step, if indices were added up; the sum is then right only in an
  /// allocation of less than 2^31 such steps.
  int64_t wrappingUnit = 0;

private:
  Term call(llvm::StringRef helper, llvm::Type *element, int64_t offset, llvm::Value *stored,
            Term bits) const;

  GangValues &values;
  unsigned part;
  llvm::Value *base = nullptr; ///< Null if `places` are whole addresses.
  llvm::Value *places = nullptr;
  int64_t unit = 1;
  bool mayBeNeighbours = true;
  bool mayBeSame = false;
};

} // namespace cuport::block
