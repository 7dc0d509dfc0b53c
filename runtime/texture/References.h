// Texture and surface references: variables of a module that each hold one object.
#pragma once

#include "runtime/texture/TextureObject.h"

namespace cuport::runtime {

class Device;

void registerTextureReference(const textureReference *reference, bool readsNormalized);

void bindTexture(Device &device, const textureReference *reference,
                 const cudaResourceDesc &resource, Levels levels);
void bindSurface(Device &device, const surfaceReference *reference,
                 const cudaResourceDesc &resource, Levels levels);
void unbindTexture(Device &device, const textureReference *reference);

/// Programs set a reference's modes after binding it too, so each launch looks at them again.
void refreshTextureReferences(Device &device);
/// Drops the bindings whose device or module is going away.
void forgetBindings(const std::function<bool(const Device &, const void *reference)> &matches);

} // namespace cuport::runtime
