// Calls that stand, in a thread's code, for what only the block form's scheduler knows or does.
#pragma once

#include <llvm/ADT/ArrayRef.h>
#include <llvm/ADT/STLFunctionalExtras.h>
#include <llvm/ADT/StringRef.h>

#include <cstdint>
#include <optional>

namespace llvm {
class BasicBlock;
class CallInst;
class IRBuilderBase;
class Instruction;
class Type;
class Value;
} // namespace llvm

namespace cuport::block {

enum class Marker : uint8_t {
  None,
  WorkerMemory,   ///< (): the worker's scratch memory.
  DynamicShared,  ///< (): the end of its fixed part.
  Gang,           ///< (): the gang's number in its block.
  Board,          ///< (): where the gang's lanes meet; see MeetAcrossBranches.h.
  Origin,         ///< (axis): the global index of a regrouped block's first thread.
  Extent,         ///< (axis): the threads of the whole grid.
  ParameterField, ///< (parameter, offset): part of a struct argument.
  Leading,        ///< (value): that of the first active lane.
  Permute,        ///< (value, lane): that lane's value, or zero if it is idle.
  Combine,        ///< (value, AtomicRMWInst::BinOp): the one result of all active lanes' values.
  Vote,           ///< (condition): a bit for each active lane where it holds.
  Lockstep,       ///< (): has no code; the lanes of a warp must pass it together.
  Abort,          ///< (): the gang ends here, and its block at the next barrier.
  YieldSpinning,  ///< (): lets other threads run.
  YieldToMeet,    ///< (): the same, until the members that the lanes have posted are there.
  Saved,          ///< (slot): a value from before the pause that this region resumes.
  Save,           ///< (slot, value)
  Pause,          ///< (region): the active lanes go on there later.
  NextRegion,     ///< (region): has no effect; shows whether all lanes pause at one place.
};

Marker markerOf(const llvm::Value &value);
llvm::CallInst *mark(llvm::IRBuilderBase &builder, Marker marker, llvm::Type *result,
                     llvm::ArrayRef<llvm::Value *> arguments = {});
/// An index register, or a marker whose value is fixed for a thread.
bool isGiven(const llvm::Value &value);
/// A marker's argument that is a constant.
uint64_t numberIn(const llvm::Instruction &marker, unsigned argument = 0);

/// Says that `access` reaches only the worker's own memory, which no other worker sees.
void setWorkerLocal(llvm::Instruction &access);
bool isWorkerLocal(const llvm::Instruction &access);

/// A note on an access that its copies keep.
void setNumber(llvm::Instruction &access, llvm::StringRef kind, uint64_t number);
std::optional<uint64_t> numberOf(const llvm::Instruction &access, llvm::StringRef kind);

/// Whether lanes could tell if they ran `instruction` in several groups.
bool needsWholeGang(const llvm::Instruction &instruction);

} // namespace cuport::block
