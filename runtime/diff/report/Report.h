// All that a comparison found.
#pragma once

#include "runtime/diff/numbers/Series.h"

#include <map>

namespace cuport::diff {

/// One buffer's differences, over all launches of a kernel.
struct Finding {
  Statistics statistics;
  Series series; ///< As it was in the worst launch, like the map.
  ErrorMap map;
  uint64_t worstLaunch = 0;
  std::optional<uint64_t> firstLaunchOutside;

  bool isMeasured() const { return statistics.count != 0; }
};

/// Own error is that of a launch on the reference's inputs; drift that of the free-running program.
enum class Figure : uint8_t { Own, Drift };

struct BufferReport {
  std::string name;
  std::array<Finding, 2> findings; ///< By Figure.

  const Finding &operator[](Figure figure) const { return findings[static_cast<size_t>(figure)]; }
};

struct KernelReport {
  std::string name;
  uint64_t launches = 0;
  uint64_t measuredLaunches = 0;  ///< Those whose own error is known.
  uint64_t identicalLaunches = 0; ///< Those that have none.
  std::vector<BufferReport> buffers;
  std::map<std::string, size_t> bufferIndices;
};

/// A figure for a whole launch.
struct Level {
  double error = 0;
  bool differs = false;
  bool isOutside = false;
};

struct LaunchReport {
  uint64_t number = 0;
  size_t kernel = 0;
  std::array<std::optional<Level>, 2> levels; ///< By Figure.

  const std::optional<Level> &operator[](Figure figure) const {
    return levels[static_cast<size_t>(figure)];
  }
};

enum class Cause : uint8_t { Fusion, MathFunction, Division, Denormals, AtomicOrder, Bug, Unknown };

/// Errors against a run in double precision, as root mean squares.
struct ShadowResult {
  double referenceError = 0;
  double portError = 0;
};

struct Diagnosis {
  std::string kernel;
  uint64_t launch = 0;
  Cause cause = Cause::Unknown;
  std::string function; ///< The maths function or operator, if that is the cause.
  std::string position; ///< `file:line`, if found.
  std::vector<std::string> evidence;
  std::optional<ShadowResult> shadow;
};

struct Report {
  std::string reference; ///< What was compared, in words.
  std::string port;
  bool isOfArrays = false; ///< Then there is one nameless kernel, with one launch.
  Tolerance tolerance;
  std::vector<KernelReport> kernels;
  std::vector<LaunchReport> launches;
  std::string divergence; ///< Where the launch sequences part, or the arrays' shapes.
  /// Set if differences appear that no launch's own error accounts for.
  std::string foreignInput;
  std::vector<Diagnosis> diagnoses;
  std::vector<std::string> notes;
  std::vector<std::string> troubles; ///< What makes the comparison incomplete.

  void beginLaunch(const std::string &kernelName, uint64_t number);
  /// Adds to the launch begun last.
  Level add(Figure figure, std::span<const Measurement> measurements);
  /// Adds each text once, and only so many.
  void note(const std::string &text);

  const LaunchReport *firstLaunch(Figure figure, bool Level::*condition) const;
};

} // namespace cuport::diff
