// What an instruction reads or writes, once address spaces are assigned.
#pragma once

#include <cstdint>
#include <string>

namespace llvm {
class Instruction;
class Use;
class Value;
} // namespace llvm

namespace cuport {

/// A load, a store or an atomic; false for any other instruction.
struct MemoryAccess {
  explicit MemoryAccess(llvm::Instruction &instruction);

  explicit operator bool() const { return pointer != nullptr; }
  llvm::Value &address() const;
  bool isIn(unsigned space) const;
  /// The parameter or variable that the address is computed from, or null if there is no single
  /// one.
  const llvm::Value *object() const;
  /// Its name in the source.
  std::string objectName() const;
  /// Whether the two lie in different spaces or objects, for any threads.
  bool isApartFrom(const MemoryAccess &other) const;

  llvm::Instruction *instruction;
  llvm::Use *pointer = nullptr;
  unsigned bytes = 0;
  bool writes = false;
  bool isPlain = false; ///< Neither atomic nor volatile.
};

} // namespace cuport
