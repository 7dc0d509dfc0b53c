// The kernel image: all that the compiler tells the runtime about one translation unit.
#pragma once

#include <cstddef>
#include <cstdint>
#include <span>
#include <string>
#include <vector>

namespace cuport::image {

/// A `__device__`, `__constant__` or `__managed__` variable, a string literal or a vtable.
struct Symbol {
  /// Eight bytes at `offset` that hold the address of symbol `target`, plus `addend`.
  struct Relocation {
    uint64_t offset = 0;
    uint32_t target = 0;
    int64_t addend = 0;
  };
  std::string name; ///< As `__cudaRegisterVar` spells it.
  uint64_t size = 0;
  uint32_t alignment = 1;
  std::vector<uint8_t> initialBytes; ///< The bytes past these are zero.
  std::vector<Relocation> relocations;
  bool isManaged = false; ///< In section `cuport_managed`: the host uses it too.
  std::string layout;     ///< Its type, as docs/trace-format.md spells one; empty if unknown.
};

/// A parameter of the CUDA kernel. Pointers are `__global` pointers in OpenCL; the rest is bytes.
struct Parameter {
  std::string name;     ///< As the OpenCL source spells it.
  std::string cudaType; ///< As the CUDA source spells it: `const float *`.
  uint32_t size = 0;
  uint32_t alignment = 1;
  bool isPointer = false;
  bool mayBeWritten = true; ///< False for a pointer that the kernel provably only reads through.
  std::string layout;       ///< Its type, as docs/trace-format.md spells one; empty if unknown.
};

/// A parameter that follows the CUDA ones, and that the runtime fills in.
struct HiddenParameter {
  enum class Kind : uint8_t {
    DynamicShared,      ///< `__local` memory of the launch's dynamic shared size.
    DynamicSharedBytes, ///< uint: that size.
    Symbol,             ///< Pointer to symbol number `index`.
    Status,             ///< Pointer to the device's StatusHeader.
    Heap,               ///< Pointer to the device's HeapHeader.
    Scratch,            ///< Pointer to the stream's scratch memory.
    GridDim,            ///< uint: the grid's size on axis `index`.
    BlockDim,           ///< uint: the block's size on axis `index`.
    Phase,              ///< uint: how often a resumable launch has run already.
    /// uint: how many blocks a worker may hold at once, each with a worker's scratch memory.
    BlocksPerWorker,
  };
  Kind kind = Kind::Status;
  uint32_t index = 0;
  std::string name;
};

/// Bits that say what a variant needs of a device.
enum Feature : uint32_t {
  Fp64 = 1U << 0,
  Int64Atomics = 1U << 1,
  /// Correctly rounded float division and square root.
  ExactDivide = 1U << 2,
  /// Shuffles and votes: `-DCUPORT_NVIDIA`, or `-DCUPORT_SUBGROUPS` for sub-groups of 32.
  WarpOperations = 1U << 3,
  /// NVIDIA's own thread scheduling: lockstep, waiting inside a block, divergent barriers.
  NvidiaScheduling = 1U << 4,
  /// Addresses that stay valid in memory, and every allocation reachable from the kernel.
  StoredPointers = 1U << 5,
};

/// A set of block shapes.
struct BlockShapes {
  uint32_t minX = 1;
  uint32_t maxX = 1024;
  uint32_t multipleOfX = 1;
  uint32_t maxY = 1024;
  uint32_t maxZ = 1024;
};

/// A range for a product of a launch's numbers, each read as unsigned.
struct Bound {
  struct Factor {
    enum class Kind : uint8_t { Parameter, GridDim, BlockDim };
    Kind kind = Kind::Parameter;
    uint32_t index = 0;  ///< The parameter, or the axis.
    uint32_t offset = 0; ///< Of a field in the parameter.
    uint32_t size = 4;
  };
  std::vector<Factor> factors;
  uint64_t least = 0;
  uint64_t most = UINT64_MAX;
};

enum class Form : uint8_t {
  /// One work-item a thread: the NDRange is the grid, a work-group is a block.
  Thread,
  /// Work-groups of one work-item, in one dimension, that draw blocks from a ticket counter. Any
  /// number of them is right; DeviceAbi.h gives the scratch memory they need.
  Block,
};

/// Each merged block's share of shared memory starts at a multiple of this.
constexpr uint32_t kSharedCopyAlignment = 16;

/// Loops of more rounds are not unrolled whole, and sizes that large change from run to run.
constexpr uint32_t kLargestFixedValue = 32;

/// How a thread-form variant departs from a work-group for each block, and when that pays.
struct Tuning {
  /// A later variant can run every launch that this one can.
  bool isOptional = false;
  /// The grid's and the block's x and y change places. The fields below speak of the new axes.
  bool swapsAxes = false;
  /// On an axis of `n` blocks, `n / blocks` work-groups run so many each, and then `n % blocks`
  /// one.
  uint32_t blocksX = 1;
  uint32_t blocksY = 1;
  /// The kernel knows only global indices, so work-groups may have any shape.
  bool allowsRegrouping = false;
  /// A bit for each axis on which the threads of a block are all the same, so that one will do.
  uint32_t ignoredAxes = 0;
  uint32_t staticSharedBytes = 0;
  /// A bit for each `int` parameter for which a build with its value gains, if that is small.
  uint64_t smallParameters = 0;
  /// The same for integers of 4 or 8 bytes and any value, from which the kernel computes divisors.
  uint64_t divisorParameters = 0;
  /// The same for pointers whose accesses a driver can join, if it knows that they are aligned.
  uint64_t alignableParameters = 0;

  uint32_t minItemsPerProcessor = 0;
  uint32_t maxItemsPerProcessor = 0; ///< Zero allows any.
  uint32_t maxBlockThreads = 1024;

  uint32_t mergedBlocks() const { return blocksX * blocksY; }
};

/// One OpenCL program that implements a kernel for the launches that meet its conditions.
struct Variant {
  Form form = Form::Thread;
  std::string label; ///< For logs: `block, rows`.
  std::string entryName;
  /// Whole OpenCL C 1.2 text. It uses two macros that the runtime defines, usually as nothing:
  /// CUPORT_EXTRA_PARAMETERS ends the kernel's parameter list (the list is never empty before it),
  /// and CUPORT_PROLOGUE starts its body. Defining CUPORT_BLOCK_X, _Y and _Z fixes the block shape.
  std::string source;
  std::vector<uint8_t> spirv; ///< The same program as SPIR-V, or nothing.
  std::vector<HiddenParameter> hiddenParameters;
  uint32_t features = 0;

  std::vector<BlockShapes> blockShapes; ///< The block lies in one of these; empty allows any.
  /// No pointer parameter that may be written shares an allocation with another, or with a symbol.
  bool needsSeparateAllocations = false;
  /// Every pointer parameter is a multiple of this.
  uint32_t pointerAlignment = 1;
  /// Every live allocation is smaller than this; zero allows any.
  uint64_t allocationLimit = 0;
  /// gridDim.x is at most this; zero allows any.
  uint32_t maxGridX = 0;
  std::vector<Bound> bounds; ///< The launch lies within all of these.

  /// The source reads CUPORT_BLOCK_X, _Y and _Z, and gains from them.
  bool usesFixedBlockShape = false;
  /// Scratch bytes for each worker of the block form, before dynamic shared memory.
  uint64_t workerScratchBytes = 0;
  /// The block form of a kernel with a grid-wide barrier: it takes one worker for each block, and
  /// runs again with the next Phase while it leaves ScratchHeader::unfinished set.
  bool isResumable = false;
  Tuning tuning;
};

struct Kernel {
  std::string name;       ///< As `__cudaRegisterFunction` spells it.
  std::string sourceName; ///< Demangled, for messages.
  std::string file;
  uint32_t line = 0;
  std::vector<Parameter> parameters;
  uint32_t staticSharedBytes = 0;
  uint32_t maxThreadsPerBlock = 1024; ///< From `__launch_bounds__`.
  bool usesGridSync = false;
  std::vector<Variant> variants; ///< Within a form, the best comes first.
};

struct KernelImage {
  std::vector<Symbol> symbols;
  std::vector<Kernel> kernels;
  bool flushDenormals = false; ///< `-ftz=true`.
};

/// The versioned bytes that a built program holds. They start with their own length.
std::vector<uint8_t> serialize(const KernelImage &image);

} // namespace cuport::image
