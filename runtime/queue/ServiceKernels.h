#pragma once

#include "runtime/memory/Memory.h"

namespace cuport::runtime {

/// Kernels that stand in for the driver's own commands. On NVIDIA's driver a launch takes half as
/// long as a short copy, a fill or a timed marker. All of a device's queues share them.
class ServiceKernels {
public:
  /// The most that a work-group copies.
  static constexpr size_t kGroupBytes = 16384;

  static bool suit(const Context &context);

  explicit ServiceKernels(Memory &memory);

  /// The ranges must not overlap. `flag` is set at the end, which the host sees sooner than the
  /// driver reports it; it needs a copy of at most kGroupBytes.
  void copy(cl_command_queue queue, std::byte *to, const std::byte *from, size_t bytes,
            int *flag = nullptr);
  /// `pattern` is what an aligned word gets.
  void fill(cl_command_queue queue, std::byte *to, uint32_t pattern, size_t bytes);
  /// Writes the device's clock to pinned memory.
  void stamp(cl_command_queue queue, uint64_t *nanoseconds);

private:
  void write(cl_command_queue queue, std::byte *to, const std::byte *from, uint32_t pattern,
             size_t bytes, int *flag);

  const Context &context;
  std::mutex mutex;
  ClKernel writer, stamper;
};

} // namespace cuport::runtime
