// A kernel's port, which can be run on the inputs of a recorded launch.
#pragma once

#include "runtime/diff/launches/TypedLaunch.h"

namespace cuport::trace {
class Reader;
}

namespace cuport::diff {

/// All that a launch starts from. Its pointers are the reference's.
struct Inputs {
  struct Argument {
    Bytes bytes;
    bool mayHoldPointers = true;
  };
  struct Buffer {
    uint64_t address = 0;
    uint64_t size = 0;
    std::string symbol;
    bool mayHoldPointers = false;
    ChunkSource contents;
  };
  trace::Shape shape;
  std::vector<Argument> arguments;
  std::vector<Buffer> buffers;
};

Inputs inputsOf(const TypedLaunch &launch, trace::Reader &trace);

/// Another way to build a port.
struct Variation {
  std::string source;
  bool flushesDenormals = false;
  bool dividesExactly = true;
};

class Port {
public:
  virtual ~Port() = default;

  /// Why it cannot be run on this launch; empty if it can.
  virtual std::string obstacle(const TypedLaunch &launch) const = 0;
  /// The build that experiments start from.
  virtual Variation original() const = 0;
  /// The user's `file:line` for each line of that source; empty where it has none.
  virtual std::vector<std::string> positions() const = 0;

  /// Runs the launch to its end, as the port stands or else as `variation` says.
  void run(const Inputs &inputs, const Variation *variation = nullptr);
  /// A buffer after the last run, with the reference's pointers.
  ChunkSource output(size_t buffer);
  /// Frees the memory of the last run.
  virtual void release() = 0;

protected:
  /// Builds the kernel and allocates the buffers. Returns their addresses; zero where unknown.
  virtual std::vector<uint64_t> prepare(const Inputs &inputs, const Variation *variation) = 0;
  virtual void write(size_t buffer, uint64_t offset, std::span<const uint8_t> bytes) = 0;
  virtual void read(size_t buffer, uint64_t offset, std::span<uint8_t> bytes) = 0;
  /// `arguments` hold the addresses that `prepare` gave.
  virtual void launch(const Inputs &inputs, std::vector<Bytes> &arguments) = 0;

private:
  std::vector<Inputs::Buffer> buffers;
  std::vector<uint64_t> referenceAddresses;
  trace::AddressMap ownAddresses;
};

trace::AddressMap addressesOf(const Inputs &inputs);

/// Runs `port` on the launch's inputs, and compares what either side changed.
std::vector<Measurement> measureOwnError(Port &port, const TypedLaunch &launch,
                                         trace::Reader &trace, const Tolerance &tolerance);

} // namespace cuport::diff
