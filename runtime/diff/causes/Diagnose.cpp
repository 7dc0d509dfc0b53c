#include "runtime/diff/causes/Diagnose.h"

#include "runtime/diff/causes/Laboratory.h"
#include "runtime/diff/causes/Rewrites.h"
#include "runtime/diff/causes/Shadow.h"
#include "runtime/diff/report/Verdict.h"
#include "runtime/trace/Names.h"

#include <cmath>
#include <list>

namespace cuport::diff {
namespace {

/// These bound the number of builds.
constexpr size_t kMaxOperations = 8;
constexpr size_t kMaxLines = 16;

std::string amount(double count) { return grouped(std::llround(count)); }
std::string percent(double share) { return std::to_string(std::lround(100 * share)) + "%"; }

std::string nameOf(const Operation &operation) {
  return operation.base == "/" ? "division" : operation.name;
}

Cause causeOf(const Operation &operation) {
  return operation.isDivisionOrRoot() ? Cause::Division : Cause::MathFunction;
}

/// A change to the port that brings it nearer to the reference.
struct Remedy {
  Cause cause;
  std::string function;
  std::string change; ///< `With denormals kept`
  const Sites *sites = nullptr;
  /// The source with the change made at some sites only.
  std::function<std::optional<std::string>(const Sites &)> partly;
  Score score;
};

/// How well an error in one operation's last bit would account for the differences.
struct Sensitivity {
  double matched = 0; ///< The share of differing values that it reproduces exactly.
  double moved = 0;   ///< The share that it changes at all.
  bool isEnough = false;
};

class Investigation {
public:
  Investigation(const Suspect &suspect, Laboratory &laboratory, Diagnosis &diagnosis)
      : launch(*suspect.launch), laboratory(laboratory), sample(laboratory.sample()),
        diagnosis(diagnosis), text(laboratory.original().source),
        rewriter(text, suspect.port->positions()), port(sample.portOutcome()),
        score(sample.scoreOf(port)),
        operations(rewriter.operations().data(),
                   std::min(rewriter.operations().size(), kMaxOperations)) {}

  void run() {
    const bool isExplained = blameOrder() || (hasFloats() && (blameByRemedy() || blameDenormals() ||
                                                              blameFixedOrder() || blameLastBit()));
    const bool wantsShadow = std::ranges::count(sample.probes(), Scalar::F32, &Probe::type) != 0;
    if (wantsShadow) runShadow();
    if (!isExplained) blameNothing();
    if (wantsShadow && !diagnosis.shadow && diagnosis.cause != Cause::Bug)
      diagnosis.evidence.emplace_back("Which side is closer to the truth is not known: the launch "
                                      "is too large to run in double "
                                      "precision, or counts on the size of a float.");
  }

private:
  bool hasFloats() const {
    return std::ranges::any_of(launch.buffers, [](const TypedBuffer &buffer) {
      return std::ranges::any_of(buffer.series, isFloating, &Series::type);
    });
  }

  /// The share of the probes of at least `kind` for which `holds(index)`.
  template <typename Condition> double share(Probe::Kind kind, Condition holds) const {
    double some = 0, all = 0;
    for (size_t i = 0; i < port.size(); ++i) {
      const Probe &probe = sample.probes()[i];
      if (probe.kind < kind) continue;
      all += probe.weight;
      if (holds(i)) some += probe.weight;
    }
    return all == 0 ? 1 : some / all;
  }

  /// The same of the differences that matter: those out of tolerance, if there are any.
  template <typename Condition> double shareOfWorst(Condition holds) const {
    return share(score.outside > 0 ? Probe::Kind::Outside : Probe::Kind::Differs, holds);
  }

  /// Runs an experiment that should change nothing but rounding, and notes how much that was.
  std::optional<Outcome> measure(std::optional<Outcome> outcome) {
    if (outcome) noise = std::max(noise, sample.distance(*outcome, port));
    return outcome;
  }

  bool blameOrder() {
    double spread = 0;
    const auto reorder = [&](const std::optional<Outcome> &outcome) {
      if (outcome) spread = std::max(spread, sample.distance(*outcome, port));
    };
    reorder(laboratory.rerun());
    reorder(laboratory.run(rewriter.reversed()));
    noise = spread;
    // This run may even agree with the reference, where the first did not.
    if (score.differing != 0 && (spread == 0 || score.error > 8 * spread)) return false;
    diagnosis.cause = rewriter.usesAtomics() ? Cause::AtomicOrder : Cause::Bug;
    diagnosis.evidence = {"The port differs from itself by " + roughly(spread) +
                          " when its threads run in another order, and from the reference by " +
                          roughly(score.error) + " (root mean square)."};
    if (!rewriter.usesAtomics())
      diagnosis.evidence.emplace_back("It has no atomic operation, so it has a data race or reads "
                                      "shared memory that it did not write.");
    return true;
  }

  /// The block form's threads cannot be made to run in another order.
  bool blameFixedOrder() {
    if (rewriter.reversed() || score.outside != 0 || !text.mentions("cuport_atomic_add"))
      return false;
    diagnosis.cause = Cause::AtomicOrder;
    diagnosis.evidence = {
        "The kernel adds floats atomically, in an order that CUDA leaves open, and "
        "the difference has the size of rounding errors."};
    return true;
  }

  static bool isBetter(const Score &first, const Score &second) {
    return std::pair(first.differing, first.error) < std::pair(second.differing, second.error);
  }

  /// An unrelated change in rounding makes more values differ, not far fewer.
  bool explains(const Score &changed) const {
    return (changed.differing <= score.differing / 2 && changed.outside <= score.outside / 4) ||
           changed.error <= score.error / 4;
  }

  void attempt(Remedy remedy, const std::optional<Outcome> &outcome) {
    if (!measure(outcome)) return;
    remedy.score = sample.scoreOf(*outcome);
    if (explains(remedy.score) && (!best || isBetter(remedy.score, best->score)))
      best = std::move(remedy);
  }

  bool isCured() const { return best && best->score.differing == 0; }

  /// Tries the change at all its sites at once.
  void attempt(const Remedy &remedy) {
    if (!isCured() && !remedy.sites->empty())
      attempt(remedy, laboratory.run(remedy.partly(*remedy.sites)));
  }

  void attemptFusion() {
    const Sites &sites = rewriter.multiplyAdds();
    const Remedy unfuse{Cause::Fusion, "", "With multiply and add rounded apart", &sites,
                        [this](const Sites &some) { return rewriter.unfused(&some); }};
    const Remedy fuse{Cause::Fusion, "", "With multiply and add fused", &sites,
                      [this](const Sites &some) { return rewriter.fused(&some); }};
    attempt(unfuse, laboratory.run(rewriter.unfused()));
    if (!isCured()) attempt(fuse, laboratory.run(rewriter.fused()));
    attempt(fuse);
    // The reference may fuse on all lines but one.
    if (best || sites.size() < 2 || sites.size() > kMaxLines) return;
    for (const auto &[position, tokens] : sites) {
      Remedy remedy = text[tokens.back()].text == "fma" ? unfuse : fuse;
      remedy.sites = &singleLines.emplace_back(Sites{{position, tokens}});
      attempt(remedy);
    }
  }

  void attemptOperation(const Operation &operation) {
    const std::string name = nameOf(operation);
    attempt({causeOf(operation), operation.name,
             operation.isApproximate ? "With the accurate function in place of " + name
                                     : "With " + name + " approximated as in fast math",
             &operation.sites,
             [&](const Sites &some) { return rewriter.swapped(operation, some); }});
    attempt({causeOf(operation), operation.name, "With " + name + " correctly rounded",
             &operation.sites,
             [&](const Sites &some) { return rewriter.correctlyRounded(operation, some); }});
  }

  void attemptBuildOptions() {
    Variation variation = laboratory.original();
    if (!isCured() && !variation.dividesExactly) {
      variation.dividesExactly = true;
      attempt({Cause::Division, "", "Built with -cl-fp32-correctly-rounded-divide-sqrt"},
              laboratory.run(variation));
    }
    variation = laboratory.original();
    variation.flushesDenormals = !variation.flushesDenormals;
    variation.source = rewriter.withoutFlushing();
    if (!isCured())
      attempt(
          {Cause::Denormals, "",
           variation.flushesDenormals ? "With denormals flushed to zero" : "With denormals kept"},
          laboratory.run(variation));
  }

  bool blameByRemedy() {
    for (const Operation &operation : operations)
      if (operation.isApproximate) attemptOperation(operation);
    if (!isCured()) attemptFusion();
    attemptBuildOptions();
    for (const Operation &operation : operations)
      if (!operation.isApproximate) attemptOperation(operation);
    if (!best) return false;
    diagnosis.cause = best->cause;
    diagnosis.function = best->function;
    diagnosis.evidence = {
        best->change + (isCured() ? ", the port gives the reference's bits."
                                  : ", " + amount(best->score.differing) + " values differ where " +
                                        amount(score.differing) + " did, and the error goes from " +
                                        roughly(score.error) + " to " + roughly(best->score.error) +
                                        " (root mean square).")};
    if (best->sites)
      locate(*best->sites, [&](const Sites &line) {
        const std::optional<Outcome> outcome = laboratory.run(best->partly(line));
        const Score changed = outcome ? sample.scoreOf(*outcome) : score;
        return 2 - changed.differing / score.differing - changed.error / score.error;
      });
    return true;
  }

  /// Names the line with the largest merit, if that is positive.
  template <typename Merit> void locate(const Sites &sites, Merit meritOf) {
    if (sites.size() == 1) diagnosis.position = sites.begin()->first;
    if (sites.size() == 1 || sites.size() > kMaxLines) return;
    double largest = 0;
    for (const auto &[position, tokens] : sites)
      if (const double merit = meritOf({{position, tokens}}); merit > largest) {
        largest = merit;
        diagnosis.position = position;
      }
  }

  /// For devices that ignore the option to flush them.
  bool blameDenormals() {
    const double tiny = shareOfWorst([&](size_t i) {
      const Probe &probe = sample.probes()[i];
      return (probe.reference == 0) != (probe.port == 0) &&
             std::abs(probe.reference + probe.port) < factsOf(probe.type).smallestNormal;
    });
    if (tiny < 0.9) return false;
    diagnosis.cause = Cause::Denormals;
    diagnosis.evidence = {percent(tiny) + " of the differences are a zero against a denormal."};
    return true;
  }

  Sensitivity sensitivityTo(const Operation &operation, const Sites &sites) {
    const std::optional<Outcome> up = measure(laboratory.run(rewriter.nudged(sites, true)));
    const std::optional<Outcome> down = measure(laboratory.run(rewriter.nudged(sites, false)));
    if (!up || !down) return {};
    const std::vector<Probe> &probes = sample.probes();
    const auto reach = [&](size_t i) {
      return std::max(probes[i].distance((*up)[i], port[i]),
                      probes[i].distance((*down)[i], port[i]));
    };
    // CUDA's functions are off by a few ULP, and its fast ones by some tens; the fast tanh by more.
    const double slack = operation.base == "tanh" ? 32 : 1;
    const auto isWithin = [&](double ulps) {
      return [&, ulps](size_t i) {
        return probes[i].errorOf(port[i]) <=
               slack * ulps * std::max(reach(i), factsOf(probes[i].type).epsilon);
      };
    };
    Sensitivity result{share(Probe::Kind::Differs,
                             [&](size_t i) {
                               return isSame(probes[i].reference, (*up)[i]) ||
                                      isSame(probes[i].reference, (*down)[i]);
                             }),
                       shareOfWorst([&](size_t i) { return reach(i) > 0; })};
    result.isEnough = result.moved >= 0.3 && shareOfWorst(isWithin(4)) >= 0.5 &&
                      shareOfWorst(isWithin(32)) >= 0.95;
    return result;
  }

  /// Another vendor's function cannot be reproduced, but an error as large as its own can.
  bool blameLastBit() {
    const Operation *guilty = nullptr;
    Sensitivity strongest;
    for (const Operation &operation : operations) {
      Sensitivity sensitivity = sensitivityTo(operation, operation.sites);
      // A later operation passes an earlier one's error on, so it must do clearly better.
      const double lead = guilty && operation.isDivisionOrRoot() ? 0.25 : 0;
      if (!sensitivity.isEnough || (guilty && sensitivity.matched <= strongest.matched + lead))
        continue;
      guilty = &operation;
      strongest = sensitivity;
    }
    if (!guilty) return false;
    diagnosis.cause = causeOf(*guilty);
    diagnosis.function = guilty->name;
    diagnosis.evidence = {"The error that CUDA allows in " + nameOf(*guilty) +
                          " is enough for the differences; one ULP there reproduces " +
                          percent(strongest.matched) + " of the differing values exactly."};
    locate(guilty->sites, [&](const Sites &line) {
      const Sensitivity sensitivity = sensitivityTo(*guilty, line);
      return sensitivity.matched + sensitivity.moved;
    });
    return true;
  }

  void runShadow() {
    const std::vector<Probe> &probes = sample.probes();
    const std::optional<Shadow> shadow = shadowOf(text, launch, laboratory.inputs(), probes);
    if (!shadow) return;
    const Variation variation{shadow->source};
    const std::optional<Outcome> exact = laboratory.run(&variation, shadow->inputs, shadow->probes);
    // A source that counts on the size of a float gives nonsense, not slightly other values.
    if (!exact || share(Probe::Kind::Same, [&](size_t i) {
                    return std::min(probes[i].distance((*exact)[i], port[i]),
                                    probes[i].errorOf((*exact)[i])) < 0.1;
                  }) < 0.95)
      return;
    diagnosis.shadow = {sample.scoreOf(*exact).error, sample.distance(*exact, port)};
    noise = std::max(noise, diagnosis.shadow->portError);
  }

  void blameNothing() {
    if (score.outside == 0 || score.error <= 16 * noise) {
      diagnosis.evidence = {"The difference has the size of rounding errors, but no variant "
                            "reproduces it; the two may order their operations differently."};
      return;
    }
    diagnosis.cause = Cause::Bug;
    diagnosis.evidence = {
        "The port is off by " + roughly(score.error) + " (root mean square), and " +
        (noise == 0 ? "no change in rounding or order moves it."
                    : "changes in rounding or order move it by " + roughly(noise) + " at most.")};
    describePattern();
    // The port in double precision has the same bug, so it is no truth to judge by.
    diagnosis.shadow.reset();
  }

  void describePattern() {
    const std::vector<Probe> &probes = sample.probes();
    const auto report = [&](double part, const std::string &pattern) {
      if (part >= 0.5)
        diagnosis.evidence.push_back("In " + percent(part) + " of the wrong values, " + pattern +
                                     ".");
    };
    report(shareOfWorst([&](size_t i) { return isSame(probes[i].port, probes[i].before); }),
           "the port leaves unwritten what the reference writes");
    report(shareOfWorst([&](size_t i) { return isSame(probes[i].reference, probes[i].before); }),
           "the port writes what the reference leaves alone");
    for (const ptrdiff_t shift : {-1, 1})
      report(shareOfWorst([&](size_t i) {
               return i + shift < probes.size() &&
                      isSame(probes[i].port, probes[i + shift].reference);
             }),
             std::string("the port has the reference's ") + (shift < 0 ? "previous" : "next") +
                 " value: look for an index that is off by one");
  }

  const TypedLaunch &launch;
  Laboratory &laboratory;
  const Sample &sample;
  Diagnosis &diagnosis;
  SourceText text;
  Rewriter rewriter;
  Outcome port;
  Score score;
  std::span<const Operation> operations;
  double noise = 0; ///< The most that an experiment has moved the port.
  std::optional<Remedy> best;
  std::list<Sites> singleLines;
};

} // namespace

Diagnosis diagnose(const Suspect &suspect, trace::Reader &reference, const Tolerance &tolerance,
                   int exitStatus) {
  const trace::Launch &launch = suspect.launch->launch;
  Diagnosis diagnosis{trace::sourceName(launch.kernel->name), launch.number};
  if (const std::string obstacle = suspect.port->obstacle(*suspect.launch); !obstacle.empty()) {
    diagnosis.evidence = {"The launch cannot be run again: " + obstacle + "."};
    return diagnosis;
  }
  Laboratory laboratory(suspect, reference, tolerance, exitStatus);
  Investigation(suspect, laboratory, diagnosis).run();
  return diagnosis;
}

} // namespace cuport::diff
