#include "samples/benchmarks/harness/Plan.h"

#include <algorithm>
#include <array>
#include <bit>
#include <numeric>

namespace cuport::bench {
namespace {

constexpr int kThreads = 256;

Bytes randomLetters(int count, uint64_t seed) {
  const std::vector<int> letters = randomInts(count, 'a', 'e', seed);
  return {letters.begin(), letters.end()};
}

void compact(Plan &plan) {
  const int blocks = plan.size(8000, 120000);
  std::vector<int> values = randomInts(blocks * kThreads, -1000, 1000, 1);
  const auto out = plan.output<int>(values.size());
  plan.launch("compact", {{blocks}, {kThreads}}, plan.input(values), out);
  for (auto first = values.begin(); first != values.end(); first += kThreads)
    std::fill(std::remove_if(first, first + kThreads, [](int value) { return value <= 0; }),
              first + kThreads, 0);
  plan.expect(out, 0, [&](int i) { return values[i]; });
}

void editDistance(Plan &plan) {
  constexpr int kLength = 128;
  const int pairs = plan.size(400, 30000);
  const Bytes first = randomLetters(pairs * kLength, 1);
  const Bytes second = randomLetters(pairs * kLength, 2);
  const auto out = plan.output<int>(pairs);
  plan.launch("editDistance", {{pairs}, {kLength}}, plan.input(first), plan.input(second), out);
  plan.expectCostly(out, 0, [&](int pair) {
    std::array<int, kLength + 1> row{};
    std::iota(row.begin(), row.end(), 0);
    for (int i = 0; i < kLength; ++i) {
      const auto above = row;
      row[0] = i + 1;
      for (int j = 0; j < kLength; ++j) {
        const int change = first[pair * kLength + i] == second[pair * kLength + j] ? 0 : 1;
        row[j + 1] = std::min({row[j] + 1, above[j + 1] + 1, above[j] + change});
      }
    }
    return row[kLength];
  });
}

void chacha(Plan &plan) {
  const int blocks = plan.size(60000, 3000000);
  const std::vector<int> words = randomInts(16, 0, 1 << 30, 1);
  const std::vector<unsigned> state(words.begin(), words.end());
  const auto out = plan.output<unsigned>(static_cast<size_t>(blocks) * 16);
  plan.launch("chacha", {{blocksFor(blocks, kThreads)}, {kThreads}}, plan.input(state), out,
              blocks);
  plan.expectCostly(out, 0, [&](int i) {
    std::array<unsigned, 16> x{};
    std::ranges::copy(state, x.begin());
    x[12] = i / 16;
    const unsigned start = x[i % 16];
    for (int quarter = 0; quarter < 80; ++quarter) {
      const auto at = [&](int row) -> unsigned & {
        return x[4 * row + (quarter + quarter / 4 % 2 * row) % 4];
      };
      at(3) = std::rotl(at(3) ^ (at(0) += at(1)), 16);
      at(1) = std::rotl(at(1) ^ (at(2) += at(3)), 12);
      at(3) = std::rotl(at(3) ^ (at(0) += at(1)), 8);
      at(1) = std::rotl(at(1) ^ (at(2) += at(3)), 7);
    }
    return x[i % 16] + start;
  });
}

void relaxEdges(Plan &plan) {
  const int nodes = plan.size(100000, 2000000);
  const int edges = 16 * nodes;
  std::vector<int> from(edges);
  for (int edge = 0; edge < edges; ++edge) from[edge] = edge / 16;
  const std::vector<int> to = randomInts(edges, 0, nodes, 1);
  const std::vector<int> lengths = randomInts(edges, 1, 1000, 2);
  const std::vector<int> distances = randomInts(nodes, 0, 1000, 3);
  const auto shorter = plan.updated(distances);
  plan.launch("relaxEdges", {{blocksFor(edges, kThreads)}, {kThreads}}, plan.input(from),
              plan.input(to), plan.input(lengths), plan.input(distances), shorter, edges);
  std::vector<int> best = distances;
  for (int edge = 0; edge < edges; ++edge)
    best[to[edge]] = std::min(best[to[edge]], distances[from[edge]] + lengths[edge]);
  plan.expect(shorter, 0, [&](int node) { return best[node]; });
}

void countMatches(Plan &plan) {
  const int n = plan.size(2000000, 60000000);
  const int length = 6;
  const Bytes text = randomLetters(n, 1);
  const Bytes pattern = randomLetters(length, 2);
  const auto count = plan.updated(std::vector<int>(1));
  plan.launch("countMatches", {{plan.size(256, 4096)}, {kThreads}}, plan.input(text),
              plan.input(pattern), count, n, length);
  plan.expect(count, 0, [&](int) {
    int matches = 0;
    for (auto start = text.begin(); text.end() - start >= length; ++start)
      matches += std::equal(pattern.begin(), pattern.end(), start) ? 1 : 0;
    return matches;
  });
}

} // namespace

std::vector<Benchmark> discreteBenchmarks() {
  return {{"discrete", "compact", compact},
          {"discrete", "editDistance", editDistance},
          {"discrete", "chacha", chacha},
          {"discrete", "relaxEdges", relaxEdges},
          {"discrete", "countMatches", countMatches}};
}

} // namespace cuport::bench
