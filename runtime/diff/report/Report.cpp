#include "runtime/diff/report/Report.h"

#include <algorithm>

namespace cuport::diff {

void Report::beginLaunch(const std::string &kernelName, uint64_t number) {
  const size_t index =
      std::ranges::find(kernels, kernelName, &KernelReport::name) - kernels.begin();
  if (index == kernels.size()) kernels.push_back({kernelName});
  ++kernels[index].launches;
  launches.push_back({number, index});
}

Level Report::add(Figure figure, std::span<const Measurement> measurements) {
  LaunchReport &launch = launches.back();
  KernelReport &kernel = kernels[launch.kernel];
  Level level;
  for (const auto &[series, statistics, map] : measurements) {
    const std::string name = series.name + series.member;
    const auto [entry, isNew] = kernel.bufferIndices.try_emplace(
        name + " " + std::string(factsOf(series.type).name), kernel.buffers.size());
    if (isNew) kernel.buffers.push_back({name});
    Finding &finding = kernel.buffers[entry->second].findings[static_cast<size_t>(figure)];
    if (!finding.isMeasured() || statistics.worst.error > finding.statistics.worst.error) {
      finding.series = series;
      finding.map = map;
      finding.worstLaunch = launch.number;
    }
    finding.statistics.merge(statistics);
    if (statistics.outside != 0 && !finding.firstLaunchOutside)
      finding.firstLaunchOutside = launch.number;
    level.error = std::max(level.error, statistics.maxError());
    level.differs |= statistics.differing != 0;
    level.isOutside |= statistics.outside != 0;
  }
  launch.levels[static_cast<size_t>(figure)] = level;
  if (figure == Figure::Own) {
    ++kernel.measuredLaunches;
    kernel.identicalLaunches += level.differs ? 0 : 1;
  }
  return level;
}

void Report::note(const std::string &text) {
  constexpr size_t kMaxNotes = 20;
  if (notes.size() > kMaxNotes || std::ranges::find(notes, text) != notes.end()) return;
  notes.push_back(notes.size() < kMaxNotes ? text : "further notes are left out");
}

const LaunchReport *Report::firstLaunch(Figure figure, bool Level::*condition) const {
  const auto found = std::ranges::find_if(launches, [&](const LaunchReport &launch) {
    return launch[figure] && (*launch[figure]).*condition;
  });
  return found == launches.end() ? nullptr : &*found;
}

} // namespace cuport::diff
