#include "runtime/kernel/Module.h"

#include "runtime/device/Device.h"
#include "runtime/queue/Transfer.h"

#include <algorithm>

namespace cuport::runtime {
namespace {

template <class Named>
std::optional<size_t> indexOf(const std::vector<Named> &all, const std::string &name) {
  for (size_t index = 0; index < all.size(); ++index)
    if (all[index].name == name) return index;
  return std::nullopt;
}

} // namespace

const image::ImageReader &Module::reader() {
  const std::lock_guard lock(mutex);
  try {
    if (!unpacked) unpacked.emplace(imageBytes());
  } catch (const image::ImageError &error) {
    failAndExplain(cudaErrorInvalidKernelImage,
                   join("the program's device code cannot be read (", error.what(),
                        "); compile its .cu files again with cuport-cc"));
  }
  return *unpacked;
}

std::optional<size_t> Module::findSymbol(const std::string &name) {
  return indexOf(outline().symbols, name);
}

std::optional<size_t> Module::findKernel(const std::string &name) {
  return indexOf(outline().kernels, name);
}

bool waitsInLoop(const image::Variant &variant) {
  for (const image::HiddenParameter &hidden : variant.hiddenParameters)
    if (hidden.kind == image::HiddenParameter::Kind::BlocksPerWorker) return true;
  return false;
}

bool Module::hasWaitingKernel() {
  const std::lock_guard lock(mutex);
  if (mayWait) return *mayWait;
  for (size_t index = 0; index < outline().kernels.size(); ++index) {
    if (outline().kernels[index].usesGridSync) return mayWait.emplace(true);
    for (const image::Variant &variant : reader().readVariants(index))
      if (waitsInLoop(variant)) return mayWait.emplace(true);
  }
  return mayWait.emplace(false);
}

void Module::placeManagedSymbol(size_t index, void *hostVariable) {
  const std::lock_guard lock(mutex);
  const std::vector<uint8_t> &initial = outline().symbols[index].initialBytes;
  if (managedVariables.emplace(index, hostVariable).second)
    std::copy(initial.begin(), initial.end(), static_cast<uint8_t *>(hostVariable));
}

void Module::adoptManagedSymbols(Device &device) {
  const std::lock_guard lock(mutex);
  for (const auto &[index, hostVariable] : managedVariables) symbolOn(device, index);
}

Allocation Module::symbolOn(Device &device, size_t index) {
  const std::lock_guard lock(mutex);
  const auto managed = managedVariables.find(index);
  const bool isManaged = managed != managedVariables.end();
  OwnedAllocation &slot = symbols[{isManaged ? nullptr : &device, index}];
  if (slot) return *slot;

  // A variable of a template has one address in several modules.
  if (const Allocation known = isManaged ? findAllocation(managed->second) : Allocation())
    return known;
  const image::Symbol &symbol = outline().symbols.at(index);
  if (symbol.alignment > Pool::kAlignment)
    failAndExplain(
        cudaErrorNotSupported,
        join("variable ", symbol.name, " is aligned to more than ", Pool::kAlignment, " bytes"));
  // The slot is set before the relocations are followed, since they may lead back here.
  slot = OwnedAllocation(isManaged ? device.memory.adopt(managed->second,
                                                         std::max<size_t>(symbol.size, 1),
                                                         AllocationKind::ManagedSymbol)
                                   : device.memory.allocate(symbol.size, AllocationKind::Symbol));
  try {
    if (const size_t given = symbol.initialBytes.size(); !isManaged) {
      if (given) copyNow(slot->start(), symbol.initialBytes.data(), given);
      zeroNow(slot->start() + given, symbol.size - given);
    }
    for (const image::Symbol::Relocation &relocation : symbol.relocations) {
      const uint64_t address = symbolOn(device, relocation.target).address + relocation.addend;
      copyNow(slot->start() + relocation.offset, &address, sizeof address);
    }
  } catch (...) {
    slot = {};
    throw;
  }
  return *slot;
}

void Module::unloadFrom(Device &device) {
  const std::lock_guard lock(mutex);
  std::erase_if(symbols, [&](const auto &entry) {
    return entry.second && entry.second->owner == &device.memory;
  });
}

} // namespace cuport::runtime
