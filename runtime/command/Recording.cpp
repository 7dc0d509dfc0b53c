#include "runtime/command/Recording.h"

#include "runtime/device/Device.h"
#include "runtime/image/CheckAbi.h"
#include "runtime/image/LaunchAbi.h"
#include "runtime/kernel/Kernel.h"
#include "runtime/queue/Transfer.h"
#include "runtime/support/Immortal.h"
#include "runtime/trace/Recorder.h"

#include <algorithm>

namespace cuport::runtime {
namespace {

struct Session {
  std::mutex mutex;
  /// Holding a kernel keeps another from taking its address.
  std::map<std::shared_ptr<Kernel>, std::shared_ptr<const trace::Kernel>> kernels;
};

std::shared_ptr<const trace::Kernel> describe(const Kernel &kernel, trace::Recorder &recorder) {
  trace::Kernel result{kernel.signature.name, {}, recorder.storeImage(kernel.module->imageBytes())};
  for (const image::Parameter &parameter : kernel.signature.parameters)
    result.parameters.push_back(
        {parameter.name, parameter.cudaType, parameter.layout, parameter.size});
  return std::make_shared<trace::Kernel>(std::move(result));
}

/// The variables that the kernel names, and the program's allocations.
trace::DeviceMemory memoryOf(Device &device, const Kernel &kernel) {
  std::map<uintptr_t, const image::Symbol *> symbols;
  const std::vector<image::Symbol> &all = kernel.module->outline().symbols;
  const auto add = [&](size_t index) {
    symbols[kernel.module->symbolOn(device, index).address] = &all[index];
  };
  for (const image::Variant &variant : kernel.variants)
    for (const image::HiddenParameter &hidden : variant.hiddenParameters)
      if (hidden.kind == image::HiddenParameter::Kind::Symbol) add(hidden.index);
  // The kernels that it launches may name any variable.
  if (std::ranges::any_of(
          symbols, [](const auto &entry) { return entry.second->name == image::kLaunchSymbol; }))
    for (size_t index = 0; index < all.size(); ++index) add(index);
  trace::DeviceMemory memory;
  for (const Allocation &allocation : allAllocations()) {
    const auto named = symbols.find(allocation.address);
    if (named == symbols.end() && allocation.kind != AllocationKind::Internal)
      memory.allocations.push_back({.address = allocation.address,
                                    .size = allocation.bytes,
                                    .isOfTexture = allocation.kind == AllocationKind::Array});
    else if (named != symbols.end() && named->second->name != image::kCheckSymbol &&
             named->second->name != image::kLaunchSymbol)
      memory.allocations.push_back(
          {allocation.address, allocation.bytes, named->second->name, named->second->layout});
  }
  memory.read = [](uint64_t address, std::span<uint8_t> target) {
    copyNow(target.data(), reinterpret_cast<const void *>(address), target.size());
  };
  return memory;
}

} // namespace

bool isRecording() {
  static const bool isRequested = trace::Recorder::isRequested();
  return isRequested;
}

void recordAround(Stream &stream, KernelLaunch launch, bool isOfGraph,
                  void (*submit)(Stream &, KernelLaunch)) {
  Session &session = immortal<Session>();
  const std::lock_guard lock(session.mutex);
  Device &device = stream.device;
  const std::shared_ptr<Kernel> kernel = launch.kernel;
  trace::Recorder &recorder = trace::Recorder::instance("cuport " CUPORT_VERSION, device.info.name);
  if (isOfGraph && !recorder.recordsGraphs()) return submit(stream, std::move(launch));
  const std::optional<uint64_t> number = recorder.count(kernel->signature.name);
  if (!number) return submit(stream, std::move(launch));

  std::shared_ptr<const trace::Kernel> &described = session.kernels[kernel];
  if (!described) described = describe(*kernel, recorder);
  trace::Launch record{*number,
                       described,
                       {{launch.grid.x, launch.grid.y, launch.grid.z},
                        {launch.block.x, launch.block.y, launch.block.z},
                        launch.sharedBytes,
                        kernel->signature.usesGridSync}};
  for (size_t i = 0; i < described->parameters.size(); ++i) {
    const auto *bytes = reinterpret_cast<const uint8_t *>(launch.argument(i));
    record.arguments.emplace_back(bytes, bytes + described->parameters[i].size);
  }
  const auto noteFailure = [&](cudaError_t code) {
    recorder.note(join("a launch of ", kernel->signature.sourceName,
                       " is not recorded: it failed with ", errorName(code)));
  };
  device.quiesce();
  const trace::DeviceMemory memory = memoryOf(device, *kernel);
  recorder.recordInputs(record, memory);
  try {
    submit(stream, std::move(launch));
  } catch (const Error &error) {
    noteFailure(error.code);
    throw;
  }
  // A kernel's failure is sticky, so the program still learns of it at its own next wait.
  try {
    stream.synchronize();
  } catch (const Error &error) {
    return noteFailure(error.code);
  }
  recorder.recordOutputs(record, memory);
}

} // namespace cuport::runtime
