#include "runtime/queue/ServiceKernels.h"

#include "runtime/support/Arithmetic.h"

namespace cuport::runtime {
namespace {

constexpr size_t kItemBytes = 16;
constexpr size_t kWarpItems = 32;

/// It fills if `from` is zero.
constexpr const char *kWriteSource = R"(
__kernel void cuport_write(ulong to, ulong from, uint pattern, ulong bytes, ulong flag) {
  size_t start = 16 * get_global_id(0);
  if (start + 16 <= bytes && (to | from) % 16 == 0)
    *(__global uint4 *)(to + start) = from ? *(__global uint4 *)(from + start) : (uint4)pattern;
  else
    for (size_t next = start; next < min(start + 16, bytes); ++next)
      *(__global uchar *)(to + next) =
          from ? *(__global uchar *)(from + next) : pattern >> (to + next) % 4 * 8;
  if (!flag) return;
  barrier(CLK_GLOBAL_MEM_FENCE);
  if (start != 0) return;
  asm volatile("membar.sys;" ::: "memory");
  *(volatile __global int *)flag = 1;
}
)";

/// The fence lets a host that has seen the time see what earlier kernels wrote to its memory.
constexpr const char *kStampSource = R"(
__kernel void cuport_stamp(ulong word) {
  ulong now;
  asm volatile("mov.u64 %0, %%globaltimer; membar.sys;" : "=l"(now) : : "memory");
  *(volatile __global ulong *)word = now;
}
)";

template <class... Arguments>
void enqueue(cl_command_queue queue, const ClKernel &kernel, size_t items, size_t groupItems,
             Arguments... arguments) {
  cl_uint index = 0;
  (CL_CALL(clSetKernelArg, kernel.get(), index++, sizeof(Arguments), &arguments), ...);
  CL_CALL(clEnqueueNDRangeKernel, queue, kernel.get(), 1, nullptr, &items, &groupItems, 0, nullptr,
          nullptr);
}

} // namespace

bool ServiceKernels::suit(const Context &context) {
  return context.info.quirks.isNvidia && context.info.memoryModel == MemoryModel::Buffers;
}

ServiceKernels::ServiceKernels(Memory &memory) : context(memory.context) {
  if (!suit(context)) return;
  // Nearly every program needs these, and they would add milliseconds to the first call it times.
  writer = context.buildServiceKernel(kWriteSource, "cuport_write");
  memory.free(memory.allocate(1, AllocationKind::InternalPinned));
}

void ServiceKernels::write(cl_command_queue queue, std::byte *to, const std::byte *from,
                           uint32_t pattern, size_t bytes, int *flag) {
  const size_t needed = divideRoundingUp(bytes, kItemBytes);
  const size_t group = std::min(roundUp(needed, kWarpItems), kGroupBytes / kItemBytes);
  const std::lock_guard lock(mutex);
  enqueue(queue, writer, roundUp(needed, group), group, to, from, pattern, bytes, flag);
}

void ServiceKernels::copy(cl_command_queue queue, std::byte *to, const std::byte *from,
                          size_t bytes, int *flag) {
  write(queue, to, from, 0, bytes, flag);
}

void ServiceKernels::fill(cl_command_queue queue, std::byte *to, uint32_t pattern, size_t bytes) {
  write(queue, to, nullptr, pattern, bytes, nullptr);
}

void ServiceKernels::stamp(cl_command_queue queue, uint64_t *nanoseconds) {
  const std::lock_guard lock(mutex);
  if (!stamper) stamper = context.buildServiceKernel(kStampSource, "cuport_stamp");
  enqueue(queue, stamper, 1, 1, nanoseconds);
}

} // namespace cuport::runtime
