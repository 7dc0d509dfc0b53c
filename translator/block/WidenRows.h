// Accesses where each lane has a short row of neighbouring elements: the fields of a struct in an
// array, or the next few entries of a matrix row. Whole vectors move, and are then transposed.
#pragma once

#include "translator/block/GangValues.h"

namespace cuport::block {

/// The most elements between two lanes' for which whole vectors are loaded.
constexpr int64_t kMaxDenseStride = 4;

/// The first `fields` of 16 structs of `stride` elements, which follow each other from `first` on.
llvm::SmallVector<llvm::Value *> loadDense(GangValues &values, Term first, llvm::Type *element,
                                           unsigned stride, unsigned fields);

/// The vectors that hold 16 structs of `fields` as they lie in memory.
llvm::SmallVector<llvm::Value *> interleaved(GangValues &values,
                                             llvm::ArrayRef<llvm::Value *> fields);

/// Within this many bytes, a CPU shuffles lanes cheaply.
constexpr int64_t kRowBytes = 16;

/// Loads `length` elements, a power of two, from each lane's address: a vector for each element.
llvm::SmallVector<llvm::Value *>
loadRows(GangValues &values, llvm::Type *element, unsigned length,
         llvm::function_ref<llvm::Value *(unsigned lane)> addressOf);

/// The opposite, for all lanes.
void storeRows(GangValues &values, llvm::ArrayRef<llvm::Value *> fields,
               llvm::function_ref<llvm::Value *(unsigned lane)> addressOf);

/// The same as `interleaved`, in fewer steps, for fields that fill kRowBytes.
llvm::SmallVector<llvm::Value *> joinedRows(GangValues &values,
                                            llvm::ArrayRef<llvm::Value *> fields);

} // namespace cuport::block
