#include "runtime/queue/Transfer.h"

#include "runtime/memory/Memory.h"
#include "runtime/memory/Staging.h"
#include "runtime/queue/Queue.h"
#include "runtime/support/Arithmetic.h"
#include "runtime/support/Parallel.h"

#include <algorithm>
#include <cstring>

namespace cuport::runtime {
namespace {

/// A thread that copied less would spend most of its time waking up.
constexpr size_t kLeastThreadBytes = kMebibyte;
/// What ServiceKernels fill or copy within the device, and copy to or from pinned memory.
constexpr size_t kMostServedBytes = kMebibyte, kMostServedBusBytes = 64 * kKibibyte;

Place locate(Region region, const Extent &extent, bool isOnDevice) {
  require(region.start, "a pointer is null");
  if (!region.pitch || extent.height * extent.depth == 1) region.pitch = extent.width;
  if (!region.slicePitch || extent.depth == 1)
    region.slicePitch = saturatingMultiply(region.pitch, extent.height);
  require(region.pitch >= extent.width, "a row is wider than its pitch",
          cudaErrorInvalidPitchValue);
  require(region.slicePitch / region.pitch >= extent.height, "the box is higher than a slice");
  const size_t span = saturatingAdd(saturatingMultiply(region.slicePitch, extent.depth - 1),
                                    region.pitch * (extent.height - 1) + extent.width);
  const Allocation allocation = findAllocation(region.start);
  if (!allocation) {
    require(!isOnDevice, "the device pointer is in no allocation");
    require(span <= PTRDIFF_MAX, "the size is larger than any memory");
  } else {
    require(span <=
                allocation.address + allocation.bytes - reinterpret_cast<uintptr_t>(region.start),
            "the range passes the end of its allocation");
  }
  return {region, allocation, span};
}

bool hasNoGaps(const Region &region, const Extent &extent) {
  return region.pitch == extent.width && region.slicePitch == extent.width * extent.height;
}

bool isLine(const Extent &extent) { return extent.height == 1 && extent.depth == 1; }

size_t offsetOfRow(const Region &region, const Extent &extent, size_t row) {
  return row / extent.height * region.slicePitch + row % extent.height * region.pitch;
}

/// Shares a box out among threads, as runs of bytes in a row.
void forEachRun(const Extent &extent,
                const std::function<void(size_t row, size_t column, size_t bytes)> &visit) {
  const size_t total = extent.bytes();
  const size_t threads = std::clamp<size_t>(total / kLeastThreadBytes, 1, copyThreadCount());
  const size_t share = roundUp(divideRoundingUp(total, threads), 4 * kKibibyte);
  runInParallel(threads, [&](size_t thread) {
    const size_t end = std::min(total, (thread + 1) * share);
    for (size_t position = thread * share, bytes = 0; position < end; position += bytes) {
      const size_t column = position % extent.width;
      bytes = std::min(extent.width - column, end - position);
      visit(position / extent.width, column, bytes);
    }
  });
}

void copyOnHost(const Region &to, const Region &from, const Extent &extent) {
  const size_t distance = to.start > from.start ? to.start - from.start : from.start - to.start;
  if (isLine(extent) && (extent.width < kLeastThreadBytes || distance < extent.width)) {
    std::memmove(to.start, from.start, extent.width);
    return;
  }
  forEachRun(extent, [&](size_t row, size_t column, size_t bytes) {
    std::memmove(to.start + offsetOfRow(to, extent, row) + column,
                 from.start + offsetOfRow(from, extent, row) + column, bytes);
  });
}

std::array<size_t, 3> originOf(const Place &place) { return {place.offset(), 0, 0}; }

void enqueueBox(cl_command_queue queue, const Place &to, const Place &from, const Extent &extent) {
  const size_t region[] = {extent.width, extent.height, extent.depth};
  const size_t zero[3] = {};
  if (!from.buffer())
    CL_CALL(clEnqueueWriteBufferRect, queue, to.buffer(), CL_FALSE, originOf(to).data(), zero,
            region, to.pitch, to.slicePitch, from.pitch, from.slicePitch, from.start, 0, nullptr,
            nullptr);
  else if (!to.buffer())
    CL_CALL(clEnqueueReadBufferRect, queue, from.buffer(), CL_FALSE, originOf(from).data(), zero,
            region, from.pitch, from.slicePitch, to.pitch, to.slicePitch, to.start, 0, nullptr,
            nullptr);
  else
    CL_CALL(clEnqueueCopyBufferRect, queue, from.buffer(), to.buffer(), originOf(from).data(),
            originOf(to).data(), region, from.pitch, from.slicePitch, to.pitch, to.slicePitch, 0,
            nullptr, nullptr);
}

/// OpenCL refuses a copy within one buffer if the sides overlap or differ in pitch.
void enqueueThroughSpareBuffer(cl_command_queue queue, const Place &to, const Place &from,
                               const Extent &extent) {
  Slab spare;
  spare.buffer.reset(CL_CREATE(clCreateBuffer, to.allocation.owner->context.handle(),
                               CL_MEM_READ_WRITE, extent.bytes(), nullptr));
  const Place middle{{nullptr, extent.width, extent.width * extent.height}, {.slab = &spare}};
  enqueueBox(queue, middle, from, extent);
  enqueueBox(queue, to, middle, extent);
}

bool overlap(const Place &one, const Place &other) {
  return one.start < other.start + other.span && other.start < one.start + one.span;
}

/// At least one side is a buffer of the queue's device.
void enqueueCopy(cl_command_queue queue, const Place &to, const Place &from, const Extent &extent) {
  const size_t bytes = extent.width;
  if (to.buffer() == from.buffer() && (!isLine(extent) || overlap(to, from)))
    enqueueThroughSpareBuffer(queue, to, from, extent);
  else if (!isLine(extent))
    enqueueBox(queue, to, from, extent);
  else if (!from.buffer())
    CL_CALL(clEnqueueWriteBuffer, queue, to.buffer(), CL_FALSE, to.offset(), bytes, from.start, 0,
            nullptr, nullptr);
  else if (!to.buffer())
    CL_CALL(clEnqueueReadBuffer, queue, from.buffer(), CL_FALSE, from.offset(), bytes, to.start, 0,
            nullptr, nullptr);
  else
    CL_CALL(clEnqueueCopyBuffer, queue, from.buffer(), to.buffer(), from.offset(), to.offset(),
            bytes, 0, nullptr, nullptr);
}

std::vector<Migration::Range> migratingAmong(std::initializer_list<const Place *> places) {
  std::vector<Migration::Range> ranges;
  for (const Place *place : places)
    if (place->migrates()) ranges.emplace_back(place->start, place->span);
  return ranges;
}

void copyWithBuffer(Memory &memory, const Place &to, const Place &from, const Extent &extent) {
  if (isLine(extent) && !from.allocation)
    return memory.staging().write(to.buffer(), to.offset(), from.start, extent.width);
  if (isLine(extent) && !to.allocation)
    return memory.staging().read(from.buffer(), from.offset(), to.start, extent.width);
  enqueueCopy(memory.context.serviceQueue(), to, from, extent);
  CL_CALL(clFinish, memory.context.serviceQueue());
}

void copyWithoutQueue(const Place &to, const Place &from, const Extent &extent) {
  if (!to.buffer() && !from.buffer()) return copyOnHost(to, from, extent);
  if (to.buffer() && from.buffer() && to.allocation.owner != from.allocation.owner) {
    const auto bytes = std::make_unique_for_overwrite<std::byte[]>(extent.bytes());
    const Place middle{{bytes.get(), extent.width, extent.width * extent.height}, {}};
    copyWithoutQueue(middle, from, extent);
    return copyWithoutQueue(to, middle, extent);
  }
  Memory &memory = *(to.buffer() ? to : from).allocation.owner;
  memory.migration().lend(migratingAmong({&to, &from}),
                          [&] { copyWithBuffer(memory, to, from, extent); });
}

bool isInOtherContext(const Place &place, const Context &context) {
  return place.buffer() && &place.allocation.owner->context != &context;
}

/// Four bytes of copies of a value.
uint32_t wordOf(uint32_t value, uint32_t bytes) {
  return bytes == 1 ? (value & 0xFF) * 0x01010101 : bytes == 2 ? (value & 0xFFFF) * 0x10001 : value;
}

bool isServable(const Place &place, const Context &context) {
  return ServiceKernels::suit(context) && place.allocation &&
         &place.allocation.owner->context == &context &&
         place.allocation.slab->reach != Reach::Mirror;
}

void flatten(Extent &extent, std::initializer_list<Region *> regions) {
  for (const Region *region : regions)
    if (!hasNoGaps(*region, extent)) return;
  extent = {extent.bytes()};
  for (Region *region : regions) region->pitch = region->slicePitch = extent.width;
}

} // namespace

CheckedCopy::CheckedCopy(const Copy &copy) : extent(copy.extent) {
  const cudaMemcpyKind kind = copy.kind;
  require(static_cast<unsigned>(kind) <= cudaMemcpyDefault, "the direction is no cudaMemcpyKind",
          cudaErrorInvalidMemcpyDirection);
  if (extent.isEmpty()) return;
  const bool isWithinDevice = kind == cudaMemcpyDeviceToDevice;
  to = locate(copy.to, extent, isWithinDevice || kind == cudaMemcpyHostToDevice);
  from = locate(copy.from, extent, isWithinDevice || kind == cudaMemcpyDeviceToHost);
  flatten(extent, {&to, &from});
}

bool CheckedCopy::isDeviceWork(const Context &context) const {
  return (to.buffer() || from.buffer()) && !isInOtherContext(to, context) &&
         !isInOtherContext(from, context);
}

bool CheckedCopy::isShortFor(const Context &context) const {
  return isLine(extent) && ShortCopies::suits(context, extent.width) && isDeviceWork(context) &&
         (!to.allocation || !from.allocation) && !to.migrates() && !from.migrates();
}

void CheckedCopy::enqueue(Queue &queue) const {
  // The driver's longer copies across the bus run beside kernels.
  const size_t most = to.buffer() && from.buffer() ? kMostServedBytes : kMostServedBusBytes;
  const bool isServed = isLine(extent) && extent.width <= most && !overlap(to, from) &&
                        isServable(to, queue.context) && isServable(from, queue.context);
  queue.issue(migratingAmong({&to, &from}), [&](cl_command_queue handle) {
    if (isServed)
      queue.services.copy(handle, to.start, from.start, extent.width);
    else
      enqueueCopy(handle, to, from, extent);
  });
}

void CheckedCopy::run(Queue &queue) const {
  if (isShortFor(queue.context) && !to.allocation)
    return queue.shortCopies.read({to.start, extent.width}, from.start);
  // A small copy goes behind the queue's work, to wait for the device once and not twice.
  const bool isEnqueued = isDeviceWork(queue.context) && extent.bytes() < kMebibyte;
  if (isEnqueued) enqueue(queue);
  queue.finish();
  if (!isEnqueued) copyWithoutQueue(to, from, extent);
}

CheckedFill::CheckedFill(const Fill &fill)
    : extent(fill.extent), value(fill.value), valueBytes(fill.valueBytes) {
  require(valueBytes == 1 || valueBytes == 2 || valueBytes == 4, "elements have 1, 2 or 4 bytes");
  if (extent.isEmpty()) return;
  to = locate(fill.to, extent, /*isOnDevice=*/true);
  require((to.offset() | to.pitch) % valueBytes == 0, "the elements are not aligned");
  flatten(extent, {&to});
}

bool CheckedFill::isDeviceWork(const Context &context) const {
  return to.buffer() && !isInOtherContext(to, context);
}

void CheckedFill::enqueueOn(cl_command_queue queue) const {
  auto fillLine = [&](cl_mem buffer, size_t offset, size_t bytes) {
    // Drivers fill with wide elements faster.
    const bool isWidened = valueBytes == 1 && (offset | bytes) % 4 == 0;
    const uint32_t pattern = wordOf(value, valueBytes);
    CL_CALL(clEnqueueFillBuffer, queue, buffer, &pattern, isWidened ? 4 : valueBytes, offset, bytes,
            0, nullptr, nullptr);
  };
  if (isLine(extent)) return fillLine(to.buffer(), to.offset(), extent.width);
  // OpenCL fills no rectangles, and a command for each row would be slow.
  Slab spare;
  spare.buffer.reset(CL_CREATE(clCreateBuffer, to.allocation.owner->context.handle(),
                               CL_MEM_READ_WRITE, extent.bytes(), nullptr));
  fillLine(spare.buffer.get(), 0, extent.bytes());
  enqueueBox(queue, to, {{nullptr, extent.width, extent.width * extent.height}, {.slab = &spare}},
             extent);
}

void CheckedFill::enqueue(Queue &queue) const {
  queue.issue(migratingAmong({&to}), [&](cl_command_queue handle) {
    if (isLine(extent) && extent.width <= kMostServedBytes && isServable(to, queue.context))
      queue.services.fill(handle, to.start, wordOf(value, valueBytes), extent.width);
    else
      enqueueOn(handle);
  });
}

void CheckedFill::run(Queue &queue) const {
  queue.finish();
  runWithoutQueue();
}

void CheckedFill::runWithoutQueue() const {
  if (to.buffer()) {
    cl_command_queue service = to.allocation.owner->context.serviceQueue();
    return to.allocation.owner->migration().lend(migratingAmong({&to}), [&] {
      enqueueOn(service);
      CL_CALL(clFinish, service);
    });
  }
  forEachRun(extent, [&](size_t row, size_t column, size_t bytes) {
    std::byte *start = to.start + offsetOfRow(to, extent, row) + column;
    if (valueBytes == 1)
      std::memset(start, static_cast<int>(value), bytes);
    else if (valueBytes == 2)
      std::fill_n(reinterpret_cast<uint16_t *>(start), bytes / 2, value);
    else
      std::fill_n(reinterpret_cast<uint32_t *>(start), bytes / 4, value);
  });
}

void copyNow(void *to, const void *from, size_t bytes) {
  const CheckedCopy copy({to, from, {bytes}});
  if (bytes) copyWithoutQueue(copy.to, copy.from, copy.extent);
}

void zeroNow(void *to, size_t bytes) {
  if (bytes) CheckedFill({to, {bytes}}).runWithoutQueue();
}

} // namespace cuport::runtime
