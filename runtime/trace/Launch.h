// What a trace says about a program's run. docs/trace-format.md gives the bytes.
#pragma once

#include <array>
#include <cstdint>
#include <limits>
#include <memory>
#include <stdexcept>
#include <string>
#include <string_view>
#include <vector>

namespace cuport::trace {

/// Trouble that the user must hear of; `what()` is the whole message.
struct Error : std::runtime_error {
  using std::runtime_error::runtime_error;
};

/// Which launches to keep. Launches are numbered from 0 among those of the chosen kernels.
struct Selection {
  std::vector<std::string> kernels; ///< Empty chooses all.
  uint64_t first = 0;
  uint64_t last = std::numeric_limits<uint64_t>::max();
  bool includesGraphs = true; ///< CUPTI does not show the kernels that a graph launches.

  /// Whether a name in `kernels` is `mangledName`, with or without scope and template arguments.
  bool choosesKernel(const std::string &mangledName) const;
  bool choosesNumber(uint64_t number) const { return first <= number && number <= last; }
  bool operator==(const Selection &) const = default;
};

struct Header {
  std::string producer; ///< `CUDA 13.0`, `cuport 0.1.0`.
  std::string device;
  Selection selection;
};

struct Parameter {
  std::string name;   ///< Empty if unknown, as are the next two.
  std::string type;   ///< As the source spells it.
  std::string layout; ///< As docs/trace-format.md spells a type.
  uint32_t size = 0;
};

/// Memory is stored in chunks of this size, so that a small change stores little.
constexpr uint64_t kChunkBytes = 256 << 10;

/// Bytes held in a trace: the file offset of each chunk's record.
struct Contents {
  uint64_t size = 0;
  std::vector<uint64_t> chunks;
};

struct Kernel {
  std::string name; ///< Mangled.
  std::vector<Parameter> parameters;
  Contents image; ///< The kernel image that holds it; empty unless cuport built the program.
};

/// How the recorder came upon a buffer. Two runs' buffers correspond if their origins do.
struct Origin {
  enum class Kind : uint8_t { Argument, Symbol, Buffer };
  Kind kind = Kind::Argument;
  uint32_t index = 0;  ///< The argument or the earlier buffer that holds a pointer to this one...
  uint64_t offset = 0; ///< ... and where.
  uint64_t target = 0; ///< How far into this buffer that pointer points.
};

/// A whole allocation that a launch can reach.
struct Buffer {
  uint64_t address = 0;
  Origin origin;
  std::string symbol;         ///< The `__device__` or `__constant__` variable that it is, if any.
  std::string layout;         ///< The symbol's.
  bool holdsPointers = false; ///< Some aligned word of it lies in an allocation, before or after.
  Contents before;
  Contents after;
  /// A CUDA array, or what a texture object points to. Only cuport's own recorder sees these.
  bool isOfTexture = false;

  uint64_t size() const { return before.size; }
};

struct Shape {
  std::array<uint32_t, 3> grid = {1, 1, 1};
  std::array<uint32_t, 3> block = {1, 1, 1};
  uint64_t sharedBytes = 0;
  bool isCooperative = false;

  bool operator==(const Shape &) const = default;
};

using Bytes = std::vector<uint8_t>;

struct Launch {
  uint64_t number = 0;
  std::shared_ptr<const Kernel> kernel;
  Shape shape;
  std::vector<Bytes> arguments;
  std::vector<Buffer> buffers;
};

} // namespace cuport::trace
