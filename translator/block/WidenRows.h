// Accesses where each lane has a short row of neighbouring elements: the fields of a struct in an
// array, or the next few entries of a matrix row. Whole vectors move, and are then transposed.
#pragma once

#include "translator/block/GangValues.h"

namespace cuport::block {

/// The most elements between two lanes' for which whole vectors are loaded.
constexpr int64_t kMaxDenseStride = 4;

/// For 16 lanes, elements that lie `stride` elements apart from `first` on.
Term loadDense(GangValues &values, Term first, llvm::Type *element, int64_t stride);

/// Stores 16 structs that follow each other from `first` on.
void storeDense(GangValues &values, Term first, llvm::ArrayRef<llvm::Value *> fields);

/// Loads `length` elements, a power of two, from each lane's address: a vector for each element.
llvm::SmallVector<llvm::Value *>
loadRows(GangValues &values, llvm::Type *element, unsigned length,
         llvm::function_ref<llvm::Value *(unsigned lane)> addressOf);

} // namespace cuport::block
