#pragma once

#include "runtime/kernel/ChildLaunches.h"
#include "runtime/kernel/Selection.h"

namespace cuport::runtime {

class Queue;

/// A launch with its program chosen and built. What can fail does so in the constructor, on the
/// thread that asked for the launch.
class PreparedLaunch {
public:
  PreparedLaunch(Device &device, KernelLaunch launch);

  /// Whether run() waits for the kernel.
  bool needsHost() const {
    return hasMirrors || checkSymbol || launchQueue || program->variant.isResumable;
  }
  /// Whether it has atomics that are meant to be so for the host too, and are not on this device.
  bool racesWithHost() const;
  void run(Queue &queue);
  /// Leaves the work that the kernel starts to the caller.
  std::vector<ChildWork> runWithoutChildren(Queue &queue);

private:
  struct Pointer {
    PointerArgument argument;
    Allocation allocation;
    bool mayBeWritten;
  };

  Pointer resolve(uintptr_t address, bool mayBeWritten);
  void findFacts();
  void select();
  size_t workerCount() const;
  size_t blocksPerWorker() const;
  void runKernel(Queue &queue);
  /// Each is false if the driver turned the program down, so that another must be selected.
  bool tryRunMirrored(Queue &queue);
  bool tryRunChecked(Queue &queue);
  bool tryRunPhases(Queue &queue);
  /// The managed memory that the kernel may use.
  std::vector<Migration::Range> migratingRanges() const;
  cl_int issue(Queue &queue, const Allocation &status, unsigned phase);

  Device *device;
  KernelLaunch launch;
  /// Those among the parameters, and then those to the program's symbols.
  std::vector<Pointer> pointers;
  size_t parameterPointers = 0;
  PointerFacts facts;
  Program *program = nullptr;
  bool hasMirrors = false;
  bool usesStatus = false;
  std::optional<size_t> checkSymbol; ///< Its index, in a kernel built with --check.
  Allocation launchQueue;            ///< Of a kernel that launches others.
  std::vector<Allocation> lastMirrors;
  Allocation scratch;
};

} // namespace cuport::runtime
