// Walks through a reference trace, and sets each launch against its port.
#pragma once

#include "runtime/diff/replay/Port.h"
#include "runtime/diff/report/Report.h"

#include <set>

namespace cuport::diff {

class ImagePorts;
class LaunchPair;

/// The launch in which a kernel's own error is largest.
struct Suspect {
  std::shared_ptr<const TypedLaunch> launch;
  std::shared_ptr<Port> port;
  Level level;
};

class Comparison {
public:
  /// `selection` narrows what the traces hold; its numbers are theirs.
  Comparison(trace::Reader &reference, trace::Selection selection, TypeOverrides overrides,
             Report &report);

  /// Finds the drift, and the own error of launches whose inputs agree. With `ports`, finds the own
  /// error of the others too.
  void compareWith(trace::Reader &portTrace, ImagePorts *ports);
  /// Finds the own error of a port that a person wrote.
  void replayOn(const std::shared_ptr<Port> &port, std::span<const trace::Parameter> parameters);

  /// The worst first.
  std::vector<Suspect> suspects() const;

private:
  using Typed = std::shared_ptr<const TypedLaunch>;

  std::optional<trace::Launch> nextOf(trace::Reader &trace) const;
  Typed begin(const trace::Launch &launch, std::span<const trace::Parameter> portParameters,
              const trace::Launch *portLaunch);
  void comparePair(const Typed &launch, const LaunchPair &pair, const std::shared_ptr<Port> &port);
  std::optional<Level> replay(const Typed &launch, const std::shared_ptr<Port> &port);
  void accuse(Suspect suspect);
  void passOnNotes(const trace::Reader &trace, const std::string &side);
  void checkEnd(const trace::Reader &trace, const std::string &side);
  void checkNames();

  trace::Reader &reference;
  trace::Selection selection;
  TypeOverrides overrides;
  Report &report;
  bool hasDrifted = false;
  std::map<std::string, Suspect> worst; ///< By kernel.
  /// By kernel, so that layouts are parsed once.
  std::map<std::shared_ptr<const trace::Kernel>, Signature> signatures;
  std::set<std::string> bufferNames;
};

} // namespace cuport::diff
