#include "runtime/diff/comparison/Comparison.h"

#include "runtime/diff/launches/LaunchPair.h"
#include "runtime/diff/replay/ImagePort.h"
#include "runtime/diff/replay/LastWords.h"
#include "runtime/diff/report/Progress.h"
#include "runtime/trace/Names.h"
#include "runtime/trace/Reader.h"

namespace cuport::diff {
namespace {

using trace::Launch;
using trace::sourceName;

std::string nameOf(const Launch &launch) {
  return "launch " + std::to_string(launch.number) + " (" + sourceName(launch.kernel->name) + ")";
}

bool isSameKernel(const trace::Kernel &first, const trace::Kernel &second) {
  return first.parameters.size() == second.parameters.size() &&
         (first.name == second.name || sourceName(first.name) == sourceName(second.name));
}

std::string partingAt(const std::optional<Launch> &expected, const std::optional<Launch> &actual) {
  if (!actual) return "The port ends before the reference's " + nameOf(*expected);
  if (!expected) return "The reference ends before the port's " + nameOf(*actual);
  return "The launch sequences part at launch " + std::to_string(expected->number) +
         ": the reference runs " + sourceName(expected->kernel->name) + ", and the port " +
         sourceName(actual->kernel->name);
}

} // namespace

Comparison::Comparison(trace::Reader &reference, trace::Selection selection,
                       TypeOverrides overrides, Report &report)
    : reference(reference), selection(std::move(selection)), overrides(std::move(overrides)),
      report(report) {}

void Comparison::compareWith(trace::Reader &portTrace, ImagePorts *ports) {
  const trace::Selection &own = reference.header().selection, &other = portTrace.header().selection;
  if (own.kernels != other.kernels)
    throw Error("the traces were recorded with different --kernel options");
  selection.first = std::max({selection.first, own.first, other.first});
  selection.last = std::min({selection.last, own.last, other.last});

  Progress progress("comparing");
  std::map<std::string, std::shared_ptr<const trace::Kernel>> portKernels;
  std::optional<Launch> expected = nextOf(reference), actual = nextOf(portTrace);
  for (; expected && actual; expected = nextOf(reference), actual = nextOf(portTrace)) {
    if (!isSameKernel(*expected->kernel, *actual->kernel)) break;
    const Typed launch = begin(*expected, actual->kernel->parameters, &*actual);
    const LaunchPair pair(reference, *launch, portTrace, *actual);
    if (!pair.mismatch().empty()) {
      report.divergence = "In " + nameOf(*expected) + ", " + pair.mismatch();
      expected = nextOf(reference);
      break;
    }
    const std::string name = sourceName(expected->kernel->name), obstacle = pair.unrecordedInput();
    const bool canRerun = ports && obstacle.empty();
    if (canRerun)
      portKernels[expected->kernel->name] = actual->kernel;
    else if (ports)
      report.note(name + " cannot be run on the reference's inputs: " + obstacle);
    if (pair.writesUnpairedSurface())
      report.note("what " + name +
                  " writes to surfaces is not compared, as only one trace holds it");
    comparePair(launch, pair, canRerun ? ports->portOf(actual->kernel) : nullptr);
    progress.show(reference.progress());
  }
  if (!expected) checkEnd(reference, "reference");
  if (!actual) checkEnd(portTrace, "port");
  // Where a recording broke off, nothing says that the programs would have parted.
  const bool isCut = (!expected && !reference.isWhole()) || (!actual && !portTrace.isWhole());
  if ((expected || actual) && !isCut && report.divergence.empty())
    report.divergence = partingAt(expected, actual);

  // An own error needs no counterpart in the port's run, only the port's kernel.
  for (; expected && ports; expected = nextOf(reference)) {
    const auto known = portKernels.find(expected->kernel->name);
    if (known != portKernels.end())
      replay(begin(*expected, known->second->parameters, nullptr), ports->portOf(known->second));
    progress.show(reference.progress());
  }
  passOnNotes(reference, "reference");
  passOnNotes(portTrace, "port");
  checkNames();
}

void Comparison::replayOn(const std::shared_ptr<Port> &port,
                          std::span<const trace::Parameter> parameters) {
  Progress progress("replaying");
  while (const std::optional<Launch> recorded = nextOf(reference)) {
    const Typed launch = begin(*recorded, parameters, nullptr);
    if (const std::string obstacle = port->obstacle(*launch); !obstacle.empty())
      throw Error("cannot replay " + nameOf(*recorded) + ": " + obstacle);
    replay(launch, port);
    progress.show(reference.progress());
  }
  checkEnd(reference, "reference");
  passOnNotes(reference, "reference");
  checkNames();
}

std::optional<Launch> Comparison::nextOf(trace::Reader &trace) const {
  std::optional<Launch> launch;
  do launch = trace.next();
  while (launch && !(selection.choosesNumber(launch->number) &&
                     selection.choosesKernel(launch->kernel->name)));
  return launch;
}

Comparison::Typed Comparison::begin(const Launch &launch,
                                    std::span<const trace::Parameter> portParameters,
                                    const Launch *portLaunch) {
  const Signature &signature =
      signatures.try_emplace(launch.kernel, *launch.kernel, portParameters).first->second;
  auto typed = std::make_shared<TypedLaunch>(launch, signature, portLaunch, overrides);
  for (const TypedBuffer &buffer : typed->buffers)
    for (const Series &series : buffer.series)
      if (overrides.contains(series.name)) bufferNames.insert(series.name);
  report.beginLaunch(sourceName(launch.kernel->name), launch.number);
  return typed;
}

void Comparison::comparePair(const Typed &launch, const LaunchPair &pair,
                             const std::shared_ptr<Port> &port) {
  const std::vector<Measurement> outputs = pair.compareOutputs(report.tolerance);
  const Level drift = report.add(Figure::Drift, outputs);
  const std::string inputs = pair.differingInputs();
  if (inputs.empty()) {
    accuse({launch, port, report.add(Figure::Own, outputs)});
  } else if (const std::optional<Level> own = replay(launch, port);
             own && !hasDrifted &&
             (own->differs ? drift.isOutside && !own->isOutside : drift.differs)) {
    report.foreignInput = "No kernel is at fault: before " + nameOf(launch->launch) +
                          ", the host code has made " + inputs + " differ";
  }
  hasDrifted |= drift.differs;
}

std::optional<Level> Comparison::replay(const Typed &launch, const std::shared_ptr<Port> &port) {
  if (!port) return std::nullopt;
  if (const std::string obstacle = port->obstacle(*launch); !obstacle.empty()) {
    report.note(sourceName(launch->launch.kernel->name) +
                " cannot be run on the reference's inputs: " + obstacle);
    return std::nullopt;
  }
  const std::string name = nameOf(launch->launch);
  const LastWords words("error: the port crashed on the reference's inputs, in " + name, 2);
  try {
    const Level level =
        report.add(Figure::Own, measureOwnError(*port, *launch, reference, report.tolerance));
    accuse({launch, port, level});
    return level;
  } catch (const Error &error) {
    throw Error("cannot replay " + name + ": " + error.what());
  }
}

void Comparison::accuse(Suspect suspect) {
  if (!suspect.level.differs || !suspect.port) return;
  Suspect &known = worst[suspect.launch->launch.kernel->name];
  // The first launch out of tolerance is the one that the verdict names.
  if (!known.port || (!known.level.isOutside &&
                      (suspect.level.isOutside || suspect.level.error > known.level.error)))
    known = std::move(suspect);
}

std::vector<Suspect> Comparison::suspects() const {
  std::vector<Suspect> suspects;
  for (const auto &[name, suspect] : worst) suspects.push_back(suspect);
  std::ranges::sort(suspects, std::greater(), [](const Suspect &suspect) {
    return std::pair(suspect.level.isOutside, suspect.level.error);
  });
  return suspects;
}

void Comparison::passOnNotes(const trace::Reader &trace, const std::string &side) {
  for (const std::string &note : trace.notes()) report.note("in the " + side + ", " + note);
}

void Comparison::checkEnd(const trace::Reader &trace, const std::string &side) {
  if (!trace.isWhole())
    report.troubles.push_back("The " + side +
                              "'s trace ends early: the file is truncated, or the program crashed");
}

void Comparison::checkNames() {
  if (report.launches.empty() && report.troubles.empty() && report.divergence.empty())
    throw Error("'" + reference.path() + "' holds no launch" +
                (selection.kernels.empty() ? "" : " of '" + selection.kernels.front() + "'") +
                " to compare");
  for (const auto &[name, type] : overrides)
    if (!name.empty() && !bufferNames.contains(name))
      report.troubles.push_back("--type names '" + name + "', and no launch has such a buffer");
}

} // namespace cuport::diff
