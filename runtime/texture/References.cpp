#include "runtime/texture/References.h"

#include "runtime/device/Device.h"
#include "runtime/kernel/Registry.h"
#include "runtime/support/Immortal.h"

#include <cstring>

namespace cuport::runtime {
namespace {

struct Binding {
  std::unique_ptr<TextureObject> object;
  bool followsModes = false; ///< It is a texture, and has not been unbound.
};

struct References {
  std::mutex mutex;
  std::map<const textureReference *, cudaTextureReadMode> readModes;
  std::map<std::pair<Device *, const void *>, Binding> bindings;
  std::atomic<bool> hasBindings = false;
};

cudaTextureDesc samplingOf(const References &references, const textureReference *reference) {
  const auto readMode = references.readModes.find(reference);
  require(readMode != references.readModes.end(), "it is no texture reference",
          cudaErrorInvalidTexture);
  cudaTextureDesc sampling{};
  std::copy_n(reference->addressMode, 3, sampling.addressMode);
  sampling.filterMode = reference->filterMode;
  sampling.readMode = readMode->second;
  sampling.sRGB = reference->sRGB;
  sampling.normalizedCoords = reference->normalized;
  return sampling;
}

void install(References &references, Device &device, const void *reference, Binding binding) {
  const Allocation variable = variableOf(reference, device);
  const uint64_t handle = binding.object->handle();
  // Kernels that are under way keep the old binding.
  device.quiesce();
  copyNow(variable.start(), &handle, sizeof handle);
  references.bindings[{&device, reference}] = std::move(binding);
  references.hasBindings = true;
}

} // namespace

void registerTextureReference(const textureReference *reference, bool readsNormalized) {
  References &references = immortal<References>();
  const std::lock_guard lock(references.mutex);
  references.readModes[reference] =
      readsNormalized ? cudaReadModeNormalizedFloat : cudaReadModeElementType;
}

void bindTexture(Device &device, const textureReference *reference,
                 const cudaResourceDesc &resource, Levels levels) {
  References &references = immortal<References>();
  const std::lock_guard lock(references.mutex);
  install(references, device, reference,
          {std::make_unique<TextureObject>(device.memory, resource, std::move(levels),
                                           samplingOf(references, reference)),
           /*followsModes=*/true});
}

void bindSurface(Device &device, const surfaceReference *reference,
                 const cudaResourceDesc &resource, Levels levels) {
  References &references = immortal<References>();
  const std::lock_guard lock(references.mutex);
  install(references, device, reference,
          {std::make_unique<TextureObject>(device.memory, resource, std::move(levels),
                                           cudaTextureDesc{})});
}

/// The object stays until the next binding, so that unbinding need not wait for kernels.
void unbindTexture(Device &device, const textureReference *reference) {
  References &references = immortal<References>();
  const std::lock_guard lock(references.mutex);
  samplingOf(references, reference);
  const auto entry = references.bindings.find({&device, reference});
  if (entry != references.bindings.end()) entry->second.followsModes = false;
}

void refreshTextureReferences(Device &device) {
  References &references = immortal<References>();
  if (!references.hasBindings) return;
  const std::lock_guard lock(references.mutex);
  for (auto &[key, binding] : references.bindings) {
    if (key.first != &device || !binding.followsModes) continue;
    const TextureObject &old = *binding.object;
    const cudaTextureDesc sampling =
        samplingOf(references, static_cast<const textureReference *>(key.second));
    if (std::memcmp(&sampling, &old.sampling, sizeof sampling) != 0)
      install(references, device, key.second,
              {std::make_unique<TextureObject>(device.memory, old.resource, old.levels, sampling),
               /*followsModes=*/true});
  }
}

void forgetBindings(const std::function<bool(const Device &, const void *reference)> &matches) {
  References &references = immortal<References>();
  const std::lock_guard lock(references.mutex);
  std::erase_if(references.bindings,
                [&](const auto &entry) { return matches(*entry.first.first, entry.first.second); });
}

} // namespace cuport::runtime
