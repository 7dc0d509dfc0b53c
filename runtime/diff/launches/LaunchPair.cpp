#include "runtime/diff/launches/LaunchPair.h"

#include "runtime/trace/Names.h"
#include "runtime/trace/Reader.h"

namespace cuport::diff {

using trace::Buffer;
using trace::Origin;

LaunchPair::LaunchPair(trace::Reader &referenceTrace, const TypedLaunch &reference,
                       trace::Reader &portTrace, const trace::Launch &port)
    : referenceTrace(referenceTrace), reference(reference), portTrace(portTrace), port(port),
      portAddresses(addressesOf(port)), twins(reference.buffers.size()),
      twinAddresses(port.buffers.size()) {
  pairBuffers();
}

void LaunchPair::pairBuffers() {
  std::map<std::pair<size_t, uint64_t>, size_t> portByHolder;
  for (size_t i = 0; i < port.buffers.size(); ++i)
    if (const Origin &origin = port.buffers[i].origin; origin.kind == Origin::Kind::Buffer)
      portByHolder[{origin.index, origin.offset}] = i;

  const auto findTwin = [&](const Buffer &buffer) -> std::optional<size_t> {
    const Origin &origin = buffer.origin;
    if (!buffer.symbol.empty())
      if (const std::optional<size_t> twin = findSymbol(port, buffer.symbol)) return twin;
    if (origin.kind == Origin::Kind::Argument) {
      const Bytes &argument = port.arguments[origin.index];
      if (argument.size() < sizeof(uint64_t) || origin.offset > argument.size() - sizeof(uint64_t))
        return std::nullopt;
      if (const auto *range = portAddresses.find(load<uint64_t>(&argument[origin.offset])))
        return range->index;
    } else if (origin.kind == Origin::Kind::Buffer && twins[origin.index]) {
      const auto found = portByHolder.find({*twins[origin.index], origin.offset});
      if (found != portByHolder.end()) return found->second;
    }
    return std::nullopt;
  };

  for (size_t i = 0; i < twins.size() && problem.empty(); ++i) {
    const Buffer &buffer = reference.launch.buffers[i];
    const std::string &name = reference.buffers[i].name;
    twins[i] = findTwin(buffer);
    if (!twins[i]) {
      if (isChanged(buffer) && !buffer.isOfTexture)
        problem = "the reference writes " + name + ", which the port lacks";
    } else if (const uint64_t size = port.buffers[*twins[i]].size(); size != buffer.size()) {
      problem = name + " has " + std::to_string(buffer.size()) + " bytes in the reference and " +
                std::to_string(size) + " in the port";
    } else {
      twinAddresses[*twins[i]] = buffer.address;
    }
  }
  for (size_t i = 0; i < port.buffers.size() && problem.empty(); ++i) {
    const Buffer &buffer = port.buffers[i];
    // The compiler's own variables have no layout, and no counterpart in nvcc's build.
    const bool isInternal = !buffer.symbol.empty() && buffer.layout.empty();
    if (twinAddresses[i] == 0 && isChanged(buffer) && !isInternal && !buffer.isOfTexture)
      problem = "the port writes " +
                (buffer.symbol.empty() ? "an allocation" : trace::sourceName(buffer.symbol)) +
                ", which the reference's launch does not reach";
  }
}

std::string LaunchPair::unrecordedInput() const {
  for (size_t i = 0; i < port.buffers.size(); ++i)
    if (const Buffer &buffer = port.buffers[i];
        twinAddresses[i] == 0 && buffer.origin.kind != Origin::Kind::Symbol)
      return buffer.isOfTexture ? "it gets a texture or a surface, which that trace does not hold"
                                : "a pointer leads to memory that the trace does not hold";
  return "";
}

bool LaunchPair::writesUnpairedSurface() const {
  const auto isWritten = [](const Buffer &buffer) {
    return buffer.isOfTexture && isChanged(buffer);
  };
  for (size_t i = 0; i < twins.size(); ++i)
    if (!twins[i] && isWritten(reference.launch.buffers[i])) return true;
  for (size_t i = 0; i < port.buffers.size(); ++i)
    if (twinAddresses[i] == 0 && isWritten(port.buffers[i])) return true;
  return false;
}

ChunkSource LaunchPair::portSource(size_t referenceIndex, const trace::Contents &contents) const {
  return [this, referenceIndex, &contents](uint64_t chunk, Bytes &target) {
    portTrace.read(contents, chunk, target);
    if (reference.buffers[referenceIndex].mayHoldPointers)
      relocate(target, portAddresses, twinAddresses);
  };
}

bool LaunchPair::isSameChunk(size_t index, trace::Contents Buffer::*contents,
                             uint64_t chunk) const {
  return referenceTrace.digest(reference.launch.buffers[index].*contents, chunk) ==
         portTrace.digest(port.buffers[*twins[index]].*contents, chunk);
}

BufferPair LaunchPair::sides(size_t index, trace::Contents Buffer::*contents) const {
  const trace::Contents &expected = reference.launch.buffers[index].*contents;
  return {.size = expected.size,
          .reference = [this,
                        &expected](uint64_t chunk,
                                   Bytes &target) { referenceTrace.read(expected, chunk, target); },
          .port = portSource(index, port.buffers[*twins[index]].*contents),
          .canSkip = [=, this](uint64_t chunk) { return isSameChunk(index, contents, chunk); },
          .isKnownAddress =
              [this](uint64_t address) { return reference.addresses.find(address) != nullptr; }};
}

bool LaunchPair::argumentDiffers(size_t index) const {
  const Bytes &expected = reference.launch.arguments[index];
  Bytes actual = port.arguments[index];
  if (actual.size() != expected.size()) return true;
  const Layout &layout = reference.signature.parameters[index].layout;
  if (layout.mayHoldPointers()) relocate(actual, portAddresses, twinAddresses);
  if (!layout) return actual != expected;
  // Padding may hold anything.
  for (const Layout::Field &field : layout->fields)
    for (uint64_t i = 0, at = field.offset; i < field.count; ++i, at += field.stride)
      if (std::memcmp(&expected[at], &actual[at], sizeOf(field.type)) != 0) return true;
  return false;
}

LaunchPair::Difference LaunchPair::differenceBefore(size_t index) const {
  const BufferPair pair = sides(index, &Buffer::before);
  Difference difference = Difference::None;
  Bytes expected, actual, expectedValues, actualValues;
  for (uint64_t chunk = 0; chunk < chunkCountOf(pair.size); ++chunk) {
    if (pair.canSkip(chunk)) continue;
    pair.reference(chunk, expected);
    pair.port(chunk, actual);
    if (expected == actual) continue;
    for (const Series &series : reference.buffers[index].series)
      if (!std::ranges::equal(series.valuesIn(chunk, expected, expectedValues),
                              series.valuesIn(chunk, actual, actualValues)))
        return Difference::Values;
    difference = Difference::Padding;
  }
  return difference;
}

std::string LaunchPair::differingInputs() const {
  constexpr size_t kMaxNames = 4;
  std::vector<std::string> names;
  if (reference.launch.shape != port.shape) names.emplace_back("the launch's shape");
  for (size_t i = 0; i < port.arguments.size(); ++i)
    if (argumentDiffers(i)) names.push_back(reference.signature.parameters[i].name);
  std::string padding;
  for (size_t i = 0; i < twins.size() && names.size() < kMaxNames; ++i) {
    const Difference difference = twins[i] ? differenceBefore(i) : Difference::None;
    if (difference == Difference::Values) names.push_back(reference.buffers[i].name);
    if (difference == Difference::Padding) padding = "the padding in " + reference.buffers[i].name;
  }
  // It usually holds leftovers of the stack, but a union may keep data there.
  if (names.empty()) return padding;
  std::string text;
  for (const std::string &name : names) text += (text.empty() ? "" : ", ") + name;
  return text;
}

std::vector<Measurement> LaunchPair::compareOutputs(const Tolerance &tolerance) const {
  std::vector<Measurement> measurements;
  for (size_t i = 0; i < twins.size(); ++i) {
    if (!twins[i]) continue;
    const Buffer &expected = reference.launch.buffers[i];
    const Buffer &actual = port.buffers[*twins[i]];
    if (!isChanged(expected) && !isChanged(actual)) continue;
    const BufferPair before = sides(i, &Buffer::before);
    BufferPair pair = sides(i, &Buffer::after);
    pair.canSkip = [&](uint64_t chunk) {
      return isSameChunk(i, &Buffer::after, chunk) ||
             (expected.before.chunks[chunk] == expected.after.chunks[chunk] &&
              actual.before.chunks[chunk] == actual.after.chunks[chunk]);
    };
    pair.differedBefore = std::not_fn(before.canSkip);
    pair.referenceBefore = before.reference;
    pair.portBefore = before.port;
    std::ranges::move(compareBuffers(reference.buffers[i].series, pair, tolerance),
                      std::back_inserter(measurements));
  }
  return measurements;
}

} // namespace cuport::diff
