#pragma once

#include "runtime/image/ImageReader.h"
#include "runtime/memory/Memory.h"

#include <optional>

namespace cuport::runtime {

class Device;

/// A kernel image that the program has registered, and its variables on each device. Nothing is
/// unpacked or allocated before it is needed.
class Module {
public:
  explicit Module(const void *imageStart) : imageStart(imageStart) {}

  std::span<const uint8_t> imageBytes() const { return image::imageBytesAt(imageStart); }
  const image::ImageReader &reader();
  const image::KernelImage &outline() { return reader().outline(); }
  std::optional<size_t> findSymbol(const std::string &name);
  std::optional<size_t> findKernel(const std::string &name);
  bool hasWaitingKernel();

  /// A managed variable lives in the host's copy, which this initialises.
  void placeManagedSymbol(size_t index, void *hostVariable);
  void adoptManagedSymbols(Device &device);
  /// Where a variable lies for a device.
  Allocation symbolOn(Device &device, size_t index);
  /// Frees the variables; their next use starts them afresh. The device must be idle.
  void unloadFrom(Device &device);

private:
  const void *const imageStart;
  std::recursive_mutex mutex;
  std::optional<image::ImageReader> unpacked;
  std::optional<bool> mayWait;
  std::map<size_t, void *> managedVariables;
  /// By device and index. Managed variables are shared, and have no device.
  std::map<std::pair<Device *, size_t>, OwnedAllocation> symbols;
};

/// Whether a variant of the block form waits for another block, or for the host.
bool waitsInLoop(const image::Variant &variant);

} // namespace cuport::runtime
