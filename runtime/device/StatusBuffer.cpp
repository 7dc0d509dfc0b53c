#include "runtime/device/StatusBuffer.h"

#include "runtime/device/Printf.h"
#include "runtime/image/DeviceAbi.h"
#include "runtime/queue/Transfer.h"

#include <algorithm>
#include <cstdio>
#include <cstring>

namespace cuport::runtime {
namespace {

using image::PrintRecord;
using image::StatusHeader;

/// Keeps the kernels' 32-bit count of reserved bytes from wrapping.
constexpr size_t kLargestCapacity = size_t{1} << 30;

std::string readDeviceString(uint64_t address) {
  const auto *start = reinterpret_cast<const std::byte *>(address);
  const Allocation allocation = findAllocation(start);
  if (!allocation)
    failAndExplain(cudaErrorIllegalAddress,
                   "a kernel's printf names a string that the runtime cannot find on the device");
  std::string text(allocation.start() + allocation.bytes - start, '\0');
  copyNow(text.data(), start, text.size());
  return text.c_str();
}

/// A kernel that writes out of bounds may have damaged the records, so every size is checked.
void printRecords(std::string_view records) {
  std::map<uint64_t, std::string> literals;
  for (PrintRecord record{}; records.size() >= sizeof record; records.remove_prefix(record.bytes)) {
    std::memcpy(&record, records.data(), sizeof record);
    std::vector<uint64_t> arguments(record.argumentCount);
    const size_t argumentBytes = arguments.size() * sizeof(uint64_t);
    if (record.bytes < sizeof record + argumentBytes || record.bytes > records.size()) break;
    std::copy_n(records.data() + sizeof record, argumentBytes,
                reinterpret_cast<char *>(arguments.data()));
    auto stringAt = [&](uint64_t place) -> std::string {
      if (place < record.bytes)
        return {&records[place], strnlen(&records[place], record.bytes - place)};
      if (!literals.contains(place)) literals.emplace(place, readDeviceString(place));
      return literals[place];
    };
    const std::string text = formatPrintf(stringAt(record.format), arguments, stringAt);
    std::fwrite(text.data(), 1, text.size(), record.isError ? stderr : stdout);
  }
  std::fflush(stdout);
}

} // namespace

void StatusBuffer::lend(Queue &queue, size_t capacity,
                        const std::function<void(const Allocation &)> &launch) {
  const std::lock_guard lock(mutex);
  capacity = std::min(capacity, kLargestCapacity) / 8 * 8;
  if (!buffer || (!isLent && buffer->bytes != sizeof(StatusHeader) + capacity)) {
    buffer =
        OwnedAllocation(memory.allocate(sizeof(StatusHeader) + capacity, AllocationKind::Internal));
    const StatusHeader header{.capacity = static_cast<uint32_t>(capacity)};
    copyNow(buffer->start(), &header, sizeof header);
  }
  isLent = true;
  launch(*buffer);
  const Ticket ticket = queue.ticket();
  std::erase_if(writers, [&](const Ticket &other) { return other.isOfSameQueue(ticket); });
  writers.push_back(ticket);
}

cudaError_t StatusBuffer::collect() {
  if (!isLent) return cudaSuccess;
  const std::lock_guard lock(mutex);
  if (!isLent) return cudaSuccess;
  std::erase_if(writers, [](const Ticket &writer) { return writer.isKnownDone(); });
  StatusHeader header{};
  copyNow(&header, buffer->start(), sizeof header);
  const auto error = static_cast<cudaError_t>(header.error);
  if (!writers.empty()) return error;

  isLent = false;
  if (header.used == 0) return error;
  const auto capacity = static_cast<uint32_t>(buffer->bytes - sizeof header);
  std::string records(std::min(header.used, capacity), '\0');
  copyNow(records.data(), buffer->start() + sizeof header, records.size());
  const StatusHeader empty{.error = header.error, .capacity = capacity};
  copyNow(buffer->start(), &empty, sizeof empty);
  printRecords(records);
  if (header.used > capacity && !error)
    sayOnce(join("kernels printed more than the ", capacity,
                 " bytes that printf can hold, and the "
                 "rest is lost; raise cudaLimitPrintfFifoSize with cudaDeviceSetLimit"));
  return error;
}

void StatusBuffer::reset() {
  const std::lock_guard lock(mutex);
  isLent = false;
  writers.clear();
  buffer = {};
}

} // namespace cuport::runtime
