// One launch as two traces recorded it.
#pragma once

#include "runtime/diff/launches/TypedLaunch.h"

namespace cuport::trace {
class Reader;
}

namespace cuport::diff {

class LaunchPair {
public:
  LaunchPair(trace::Reader &referenceTrace, const TypedLaunch &reference, trace::Reader &portTrace,
             const trace::Launch &port);

  /// Why the two cannot be compared; empty if they can.
  const std::string &mismatch() const { return problem; }
  /// Says what the port reaches that the reference's trace has no copy of; empty if nothing.
  std::string unrecordedInput() const;
  bool writesUnpairedSurface() const;
  /// The first few arguments and buffers that differ before the launch; empty if none does.
  std::string differingInputs() const;
  /// The values that either launch changed.
  std::vector<Measurement> compareOutputs(const Tolerance &tolerance) const;

private:
  enum class Difference : uint8_t { None, Padding, Values };

  void pairBuffers();
  bool argumentDiffers(size_t index) const;
  Difference differenceBefore(size_t index) const;
  /// The port's bytes, with its pointers turned into the reference's.
  ChunkSource portSource(size_t referenceIndex, const trace::Contents &contents) const;
  bool isSameChunk(size_t index, trace::Contents trace::Buffer::*contents, uint64_t chunk) const;
  BufferPair sides(size_t index, trace::Contents trace::Buffer::*contents) const;

  trace::Reader &referenceTrace;
  const TypedLaunch &reference;
  trace::Reader &portTrace;
  const trace::Launch &port;
  trace::AddressMap portAddresses;
  std::vector<std::optional<size_t>> twins; ///< For each buffer of the reference, the port's.
  std::vector<uint64_t> twinAddresses;      ///< For each buffer of the port, the reference's.
  std::string problem;
};

inline bool isChanged(const trace::Buffer &buffer) {
  return buffer.before.chunks != buffer.after.chunks;
}

} // namespace cuport::diff
