#include "runtime/diff/replay/Port.h"

#include "runtime/diff/launches/LaunchPair.h"
#include "runtime/diff/replay/Silence.h"
#include "runtime/trace/Reader.h"

namespace cuport::diff {
namespace {

ChunkSource chunksOf(trace::Reader &trace, const trace::Contents &contents) {
  return [&](uint64_t chunk, Bytes &target) { trace.read(contents, chunk, target); };
}

} // namespace

Inputs inputsOf(const TypedLaunch &typed, trace::Reader &trace) {
  const trace::Launch &launch = typed.launch;
  Inputs inputs{launch.shape};
  for (size_t i = 0; i < launch.arguments.size(); ++i)
    inputs.arguments.push_back(
        {launch.arguments[i], typed.signature.parameters[i].layout.mayHoldPointers()});
  for (size_t i = 0; i < launch.buffers.size(); ++i) {
    const trace::Buffer &buffer = launch.buffers[i];
    inputs.buffers.push_back({buffer.address, buffer.size(), buffer.symbol,
                              typed.buffers[i].mayHoldPointers, chunksOf(trace, buffer.before)});
  }
  return inputs;
}

trace::AddressMap addressesOf(const Inputs &inputs) {
  std::vector<trace::AddressMap::Range> ranges;
  for (const Inputs::Buffer &buffer : inputs.buffers)
    ranges.push_back({buffer.address, buffer.size, ranges.size()});
  return trace::AddressMap(std::move(ranges));
}

void Port::run(const Inputs &inputs, const Variation *variation) {
  release();
  const std::vector<uint64_t> addresses = prepare(inputs, variation);
  const trace::AddressMap recorded = addressesOf(inputs);
  buffers = inputs.buffers;
  referenceAddresses.clear();
  std::vector<trace::AddressMap::Range> ranges;
  Bytes bytes;
  for (size_t i = 0; i < buffers.size(); ++i) {
    referenceAddresses.push_back(buffers[i].address);
    if (addresses[i] != 0) ranges.push_back({addresses[i], buffers[i].size, i});
    for (uint64_t chunk = 0; chunk < chunkCountOf(buffers[i].size); ++chunk) {
      buffers[i].contents(chunk, bytes);
      if (buffers[i].mayHoldPointers) relocate(bytes, recorded, addresses);
      write(i, chunk * kChunkBytes, bytes);
    }
  }
  ownAddresses = trace::AddressMap(std::move(ranges));
  std::vector<Bytes> arguments;
  for (const Inputs::Argument &argument : inputs.arguments) {
    arguments.push_back(argument.bytes);
    if (argument.mayHoldPointers) relocate(arguments.back(), recorded, addresses);
  }
  // What a replayed kernel prints has no place in the report.
  const Silence silence(stdout);
  launch(inputs, arguments);
}

ChunkSource Port::output(size_t buffer) {
  return [this, buffer](uint64_t chunk, Bytes &target) {
    target.resize(std::min(kChunkBytes, buffers[buffer].size - chunk * kChunkBytes));
    read(buffer, chunk * kChunkBytes, target);
    if (buffers[buffer].mayHoldPointers) relocate(target, ownAddresses, referenceAddresses);
  };
}

std::vector<Measurement> measureOwnError(Port &port, const TypedLaunch &launch,
                                         trace::Reader &trace, const Tolerance &tolerance) {
  port.run(inputsOf(launch, trace));
  std::vector<Measurement> measurements;
  for (size_t i = 0; i < launch.buffers.size(); ++i) {
    const trace::Buffer &buffer = launch.launch.buffers[i];
    const BufferPair pair{
        .size = buffer.size(),
        .reference = chunksOf(trace, buffer.after),
        .port = port.output(i),
        .isKnownAddress = [&](uint64_t address) { return launch.addresses.find(address); }};
    // A buffer that the reference only reads is listed if the port wrongly writes it.
    for (Measurement &measurement : compareBuffers(launch.buffers[i].series, pair, tolerance))
      if (isChanged(buffer) || measurement.statistics.differing != 0)
        measurements.push_back(std::move(measurement));
  }
  port.release();
  return measurements;
}

} // namespace cuport::diff
