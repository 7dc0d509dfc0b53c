#include "runtime/trace/Recorder.h"

#include "runtime/trace/AddressMap.h"
#include "runtime/trace/Writer.h"

#include <cstdio>
#include <cstdlib>
#include <unistd.h>

namespace cuport::trace {
namespace {

template <typename Action> auto orExit(Action action) {
  try {
    return action();
  } catch (const std::exception &error) {
    std::fprintf(stderr, "cuport-diff: error: recording stopped: %s\n", error.what());
    std::fflush(nullptr);
    std::_Exit(2);
  }
}

AddressMap mapOf(const DeviceMemory &memory) {
  std::vector<AddressMap::Range> ranges;
  ranges.reserve(memory.allocations.size());
  for (const DeviceMemory::Allocation &allocation : memory.allocations)
    ranges.push_back({allocation.address, allocation.size, ranges.size()});
  return AddressMap(std::move(ranges));
}

} // namespace

bool Recorder::isRequested() {
  const char *path = std::getenv(kPathVariable);
  return path && *path;
}

Recorder &Recorder::instance(const std::string &producer, const std::string &device,
                             bool seesGraphs) {
  // Never destroyed, as a static object's destructor may still launch a kernel.
  static Recorder *const recorder = orExit([&] {
    const char *path = std::getenv(kPathVariable);
    const char *request = std::getenv(kHeaderVariable);
    if (access(path, F_OK) == 0)
      throw Error("a second process launches kernels, and a trace holds only one; record the "
                  "program itself rather than a script around it");
    Header header{producer, device, request ? decodeHeader(request).selection : Selection()};
    header.selection.includesGraphs &= seesGraphs;
    auto *created = new Recorder(path, header);
    static const pid_t owner = getpid();
    std::atexit([] {
      if (getpid() == owner) instance("", "").finish();
    });
    return created;
  });
  return *recorder;
}

Recorder::Recorder(const std::string &path, const Header &header)
    : writer(std::make_unique<Writer>(path, header)), selection(header.selection) {}

Recorder::~Recorder() = default;

std::optional<uint64_t> Recorder::count(const std::string &kernelName) {
  if (launches > selection.last || !selection.choosesKernel(kernelName)) return std::nullopt;
  const uint64_t number = launches++;
  return selection.choosesNumber(number) ? std::optional(number) : std::nullopt;
}

Contents Recorder::storeImage(std::span<const uint8_t> image) {
  return orExit([&] { return writer->store(image); });
}

void Recorder::recordInputs(Launch &launch, const DeviceMemory &memory) {
  const AddressMap map = mapOf(memory);
  std::vector<bool> isReached(memory.allocations.size());
  const auto reach = [&](size_t index, const Origin &origin) {
    if (isReached[index]) return;
    isReached[index] = true;
    const DeviceMemory::Allocation &allocation = memory.allocations[index];
    launch.buffers.push_back({.address = allocation.address,
                              .origin = origin,
                              .symbol = allocation.symbol,
                              .layout = allocation.layout,
                              .before = {allocation.size, {}},
                              .isOfTexture = allocation.isOfTexture});
  };
  const auto follow = [&](std::span<const uint8_t> bytes, Origin holder) {
    bool found = false;
    map.scan(bytes, [&](size_t offset, const AddressMap::Range &range, uint64_t target) {
      found = true;
      reach(range.index, {holder.kind, holder.index, holder.offset + offset, target});
    });
    return found;
  };

  for (uint32_t i = 0; i < launch.arguments.size(); ++i)
    follow(launch.arguments[i], {Origin::Kind::Argument, i});
  for (size_t i = 0; i < memory.allocations.size(); ++i)
    if (!memory.allocations[i].symbol.empty()) reach(i, {Origin::Kind::Symbol});
  // The list grows as it is walked.
  for (uint32_t i = 0; i < launch.buffers.size(); ++i) {
    Contents contents = orExit([&] {
      return writer->store(launch.buffers[i].size(),
                           [&](uint64_t offset, std::span<uint8_t> bytes) {
                             memory.read(launch.buffers[i].address + offset, bytes);
                             if (follow(bytes, {Origin::Kind::Buffer, i, offset}))
                               launch.buffers[i].holdsPointers = true;
                           });
    });
    launch.buffers[i].before = std::move(contents);
  }
}

void Recorder::recordOutputs(Launch &launch, const DeviceMemory &memory) {
  const AddressMap map = mapOf(memory);
  orExit([&] {
    for (Buffer &buffer : launch.buffers) {
      buffer.after = writer->store(buffer.size(), [&](uint64_t offset, std::span<uint8_t> bytes) {
        memory.read(buffer.address + offset, bytes);
        if (!buffer.holdsPointers)
          map.scan(bytes, [&](auto &&...) { buffer.holdsPointers = true; });
      });
    }
    writer->write(launch);
  });
  if (hasFinished) finish();
}

void Recorder::note(const std::string &text) {
  if (std::ranges::find(notes, text) != notes.end()) return;
  notes.push_back(text);
  orExit([&] { writer->note(text); });
  if (hasFinished) finish();
}

void Recorder::finish() {
  hasFinished = true;
  orExit([&] { writer->finish(); });
}

} // namespace cuport::trace
