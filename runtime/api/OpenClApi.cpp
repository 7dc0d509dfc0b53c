// OpenCL commands of the program's own, or of a library's, in a CUDA stream.
#include "runtime/api/Call.h"
#include "runtime/device/Device.h"
#include "runtime/graph/Capture.h"

#include <cuport_opencl.h>

using namespace cuport::runtime;

namespace {

/// Drivers use memory in place, and make sub-buffers, at multiples of this.
constexpr size_t kPageBytes = 4096;
/// Libraries count offsets in 32 bits.
constexpr size_t kLargestOffset = size_t{1} << 30;

struct Range {
  cuportRange bytes;
  Slab *slab;
  /// The device cannot name this memory in a buffer, so the commands get a copy.
  bool isStaged;
};

Range rangeOn(const Context &context, const cuportRange &bytes) {
  const Allocation allocation = findAllocation(bytes.start);
  require(allocation && bytes.bytes <= allocation.address + allocation.bytes -
                                           reinterpret_cast<uintptr_t>(bytes.start),
          "a range does not lie in one CUDA allocation");
  const bool isOwn = &allocation.owner->context == &context;
  if (allocation.slab->migrates() && !isOwn)
    failAndExplain(cudaErrorNotSupported,
                   "a library cannot use managed memory that was allocated with another device "
                   "current, unless CUPORT_MANAGED=host keeps it on the host");
  require(!allocation.slab->buffer || isOwn, "a range lies on another device");
  return {bytes, allocation.slab,
          !allocation.slab->buffer && context.info.memoryModel != MemoryModel::Host};
}

/// `owned` gets the buffer if it is a new one.
cuportBuffer open(const Range &range, const Context &context, ClBuffer &owned) {
  const auto address = reinterpret_cast<uintptr_t>(range.bytes.start);
  auto *start = static_cast<std::byte *>(const_cast<void *>(range.bytes.start));
  cl_mem whole = range.slab->buffer.get();
  size_t offset = address - range.slab->address;
  if (whole && offset < kLargestOffset) return {whole, offset};
  const size_t lead = range.isStaged ? 0 : (whole ? offset : address) % kPageBytes;
  const cl_buffer_region region{offset - lead, std::max<size_t>(lead + range.bytes.bytes, 1)};
  if (whole)
    owned.reset(CL_CREATE(clCreateSubBuffer, whole, 0, CL_BUFFER_CREATE_TYPE_REGION, &region));
  else
    owned.reset(
        CL_CREATE(clCreateBuffer, context.handle(),
                  CL_MEM_READ_WRITE | (range.isStaged ? CL_MEM_COPY_HOST_PTR : CL_MEM_USE_HOST_PTR),
                  region.size, start - lead));
  return {owned.get(), lead};
}

void run(const cuportOpenClWork &work, const std::vector<Range> &ranges, bool isStaged,
         Queue &queue) {
  if (isStaged) queue.finish();
  std::vector<ClBuffer> owned(ranges.size());
  std::vector<cuportBuffer> buffers;
  for (size_t i = 0; i < ranges.size(); ++i)
    buffers.push_back(open(ranges[i], queue.context, owned[i]));
  const char *failure = nullptr;
  std::vector<Migration::Range> migrating;
  for (const Range &range : ranges)
    if (range.slab->migrates()) migrating.emplace_back(range.bytes.start, range.bytes.bytes);
  queue.issue(migrating, [&](cl_command_queue handle) {
    failure = work.enqueue(work.data, handle, buffers.data());
    for (size_t i = 0; i < ranges.size() && !failure; ++i)
      if (const cuportRange &bytes = ranges[i].bytes; ranges[i].isStaged && bytes.isWritten)
        CL_CALL(clEnqueueReadBuffer, handle, buffers[i].buffer, CL_TRUE, 0, bytes.bytes,
                const_cast<void *>(bytes.start), 0, nullptr, nullptr);
  });
  if (failure) failAndExplain(cudaErrorLaunchFailure, failure);
}

} // namespace

cudaError_t cuportLaunchOpenCl(cudaStream_t handle, cuportOpenClWork work,
                               const cuportRange *ranges, size_t rangeCount) {
  return apiCall(__func__, [&] {
    const std::shared_ptr<void> life(work.data, work.release ? work.release : [](void *) {});
    require(work.enqueue && (ranges || rangeCount == 0), "the work or its ranges are null");
    const std::shared_ptr<Stream> stream = streamOf(handle);
    std::vector<Range> checked;
    bool isStaged = false;
    for (size_t i = 0; i < rangeCount; ++i)
      isStaged |= checked.emplace_back(rangeOn(stream->device.context, ranges[i])).isStaged;
    submit(*stream, QueueWork{[work, checked, isStaged, life](Queue &queue) {
                                run(work, checked, isStaged, queue);
                              },
                              isStaged || work.waits});
  });
}
