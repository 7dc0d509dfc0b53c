#pragma once

#include "runtime/image/KernelImage.h"
#include "runtime/memory/Memory.h"
#include "runtime/observe/Faults.h"

#include <atomic>

namespace cuport::runtime {

constexpr uintptr_t kWidestAccessBytes = 16;

/// What makes one build of a variant differ from another.
struct Specialization {
  std::array<unsigned, 3> blockShape{}; ///< Zeros for any shape.
  /// Each pointer arrives as a buffer and an offset, which the prologue adds up.
  bool usesOffsets = false;
  /// The buffer is null, and the offset the whole address. NVIDIA's driver takes 0.4 us at every
  /// launch for each pointer that it is told of.
  bool takesAddresses = false;
  /// If not zero, dynamic shared memory is a static array of this size.
  size_t sharedArrayBytes = 0;
  unsigned registerLimit = 0; ///< For each thread; zero leaves it to the driver.
  /// The values of the first of Tuning::smallParameters; zero for any.
  std::array<uint8_t, 4> smallValues{};
  std::array<uint64_t, 8> divisors{}; ///< The same for Tuning::divisorParameters.
  unsigned absentTextureFeatures = 0;
  bool arePointersAligned = false; ///< To kWidestAccessBytes.

  bool operator==(const Specialization &) const = default;
};

/// A pointer on its way into a kernel. `slab` is null if it points into none.
struct PointerArgument {
  uintptr_t address = 0;
  const Slab *slab = nullptr;
};

/// A variant of a kernel, built for one device.
class Program {
public:
  Program(Memory &memory, const image::Kernel &signature, const image::Variant &variant,
          const Specialization &specialization, bool flushesDenormals);

  /// The arguments are set in order, between begin() and enqueue(), with `mutex` held. One that has
  /// not changed since the last launch costs no call.
  void begin();
  void addValue(const void *value, size_t bytes);
  void addLocal(size_t bytes);
  void addPointer(PointerArgument pointer);
  /// Gives the driver's status.
  cl_int enqueue(cl_command_queue queue, const std::array<size_t, 3> &global,
                 const std::array<size_t, 3> &local);

  Memory &memory;
  const image::Variant &variant;
  const Specialization specialization;
  /// The driver's log, if it refused the source. Nothing else is usable then.
  std::string buildFailure;
  /// Falls when the driver turns a launch down.
  std::atomic<size_t> workGroupLimit = 0;
  size_t staticLocalBytes = 0;
  size_t privateBytes = 0; ///< Of a thread, beside its registers. Only NVIDIA's driver is asked.
  std::atomic<bool> wasSelected = false;
  std::mutex mutex;

private:
  /// Null if the source has to be built instead.
  ClKernel buildFromSpirv(bool flushesDenormals) const;
  std::string macros(const image::Kernel &signature) const;
  std::string options(bool flushesDenormals) const;
  size_t slabParameterCount() const;
  bool replaceArgument(const void *value, size_t bytes);
  void addBuffer(const Slab *slab);
  void announceSlabs();

  ClKernel kernel;
  const FaultNote *faultNote = nullptr;
  std::vector<std::string> lastArguments;
  cl_uint nextArgument = 0;
  std::vector<cl_long> offsets;
};

} // namespace cuport::runtime
