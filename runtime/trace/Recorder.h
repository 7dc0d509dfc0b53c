// Records launches from inside a running program: in cuport's runtime, or beside NVIDIA's.
#pragma once

#include "runtime/trace/Launch.h"

#include <functional>
#include <optional>
#include <span>

namespace cuport::trace {

class Writer;

/// `cuport-diff` asks for a recording by setting these: the trace's path, and a Header's text.
constexpr const char *kPathVariable = "CUPORT_TRACE";
constexpr const char *kHeaderVariable = "CUPORT_TRACE_HEADER";

/// The device's memory, while no kernel runs.
struct DeviceMemory {
  struct Allocation {
    uint64_t address = 0;
    uint64_t size = 0;
    std::string symbol; ///< Set for a variable that the kernel can name.
    std::string layout;
    bool isOfTexture = false;
  };
  std::vector<Allocation> allocations;
  std::function<void(uint64_t address, std::span<uint8_t> target)> read;
};

/// Not for two threads at once. A failure to write ends the program, with a message: one that ran
/// on would leave a trace that looks whole.
class Recorder {
public:
  /// Whether `cuport-diff` started this program.
  static bool isRequested();
  /// The process's recorder, which the first call makes.
  static Recorder &instance(const std::string &producer, const std::string &device,
                            bool seesGraphs = true);

  Recorder(const std::string &path, const Header &header);
  ~Recorder();

  bool recordsGraphs() const { return selection.includesGraphs; }
  /// Counts a launch; returns its number if it is to be recorded.
  std::optional<uint64_t> count(const std::string &kernelName);
  Contents storeImage(std::span<const uint8_t> image);
  /// Fills in the launch's buffers: all that its arguments and the symbols lead to.
  void recordInputs(Launch &launch, const DeviceMemory &memory);
  /// Writes the launch, once it has run.
  void recordOutputs(Launch &launch, const DeviceMemory &memory);
  /// Writes each text once.
  void note(const std::string &text);
  void finish();

private:
  std::unique_ptr<Writer> writer;
  Selection selection;
  uint64_t launches = 0;
  std::vector<std::string> notes;
  bool hasFinished = false;
};

} // namespace cuport::trace
