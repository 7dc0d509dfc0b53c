// Reads the bytes that serialize() wrote. Damaged bytes raise ImageError, never a stray access.
#pragma once

#include "runtime/image/KernelImage.h"

#include <stdexcept>

namespace cuport::image {

struct ImageError : std::runtime_error {
  using std::runtime_error::runtime_error;
};

/// The extent of the image that starts at `start`, read from its header.
std::span<const uint8_t> imageBytesAt(const void *start);

/// Unpacks the symbols and the kernels' signatures at once, and a kernel's sources only on request,
/// so that a program pays at start-up only for the kernels it launches. `bytes` must outlive it.
class ImageReader {
public:
  explicit ImageReader(std::span<const uint8_t> bytes);

  /// The image without any kernel's variants.
  const KernelImage &outline() const { return image; }
  std::vector<Variant> readVariants(size_t kernelIndex) const;

private:
  KernelImage image;
  std::vector<std::span<const uint8_t>> packedVariants;
};

KernelImage deserialize(std::span<const uint8_t> bytes);

} // namespace cuport::image
