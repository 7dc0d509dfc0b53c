#include "runtime/trace/Format.h"

#include <nlohmann/json.hpp>

#define XXH_INLINE_ALL
#include <xxhash.h>

namespace cuport::trace {

NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE_WITH_DEFAULT(Selection, kernels, first, last, includesGraphs)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE_WITH_DEFAULT(Header, producer, device, selection)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE_WITH_DEFAULT(Parameter, name, type, layout, size)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Contents, size, chunks)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE_WITH_DEFAULT(Kernel, name, parameters, image)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Origin, kind, index, offset, target)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE_WITH_DEFAULT(Buffer, address, origin, symbol, layout,
                                                holdsPointers, before, after, isOfTexture)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE_WITH_DEFAULT(Shape, grid, block, sharedBytes, isCooperative)

namespace {

using nlohmann::json;

constexpr int kMaxNesting = 32;

std::string dump(const json &value) {
  return value.dump(-1, ' ', false, json::error_handler_t::replace);
}

void require(bool condition, const char *problem) {
  if (!condition) throw Error(problem);
}

template <typename Convert> auto decode(std::string_view text, Convert convert) {
  try {
    return convert(json::parse(text, [](int depth, json::parse_event_t, json &) {
      require(depth <= kMaxNesting, "a record is nested too deeply");
      return true;
    }));
  } catch (const json::exception &error) {
    throw Error(error.what());
  }
}

void validate(const Contents &contents) {
  require(contents.chunks.size() ==
              contents.size / kChunkBytes + (contents.size % kChunkBytes != 0 ? 1 : 0),
          "a buffer's chunks do not add up to its size");
}

void validate(const Launch &launch) {
  const std::vector<Parameter> &parameters = launch.kernel->parameters;
  require(launch.arguments.size() == parameters.size(), "a launch lacks arguments");
  for (size_t i = 0; i < parameters.size(); ++i)
    require(launch.arguments[i].size() == parameters[i].size, "an argument has the wrong size");
  for (size_t i = 0; i < launch.buffers.size(); ++i) {
    const Buffer &buffer = launch.buffers[i];
    validate(buffer.before);
    validate(buffer.after);
    require(buffer.before.size == buffer.after.size, "a buffer changes its size");
    const Origin &origin = buffer.origin;
    require(origin.kind == Origin::Kind::Symbol ||
                (origin.kind == Origin::Kind::Argument && origin.index < parameters.size()) ||
                (origin.kind == Origin::Kind::Buffer && origin.index < i),
            "a buffer has no origin");
    require(origin.target <= buffer.size(), "a buffer's origin lies outside it");
  }
}

} // namespace

Digest digestOf(std::span<const uint8_t> bytes) {
  const XXH128_hash_t hash = XXH3_128bits(bytes.data(), bytes.size());
  return {hash.low64, hash.high64};
}

uint64_t RecordHeader::computeChecksum() const {
  return digestOf({reinterpret_cast<const uint8_t *>(this), offsetof(RecordHeader, headerChecksum)})
      .low;
}

std::string encode(const Header &header) { return dump(header); }
std::string encode(const Kernel &kernel) { return dump(kernel); }

std::string encode(const Launch &launch, uint32_t kernelIndex) {
  return dump({{"number", launch.number},
               {"kernel", kernelIndex},
               {"shape", launch.shape},
               {"arguments", launch.arguments},
               {"buffers", launch.buffers}});
}

Header decodeHeader(std::string_view text) {
  return decode(text, [](const json &value) { return value.get<Header>(); });
}

Kernel decodeKernel(std::string_view text) {
  Kernel kernel = decode(text, [](const json &value) { return value.get<Kernel>(); });
  validate(kernel.image);
  return kernel;
}

Launch decodeLaunch(std::string_view text, std::span<const std::shared_ptr<const Kernel>> kernels) {
  return decode(text, [&](const json &value) {
    Launch launch;
    const auto kernelIndex = value.at("kernel").get<uint64_t>();
    require(kernelIndex < kernels.size(), "a launch names an unknown kernel");
    launch.kernel = kernels[kernelIndex];
    value.at("number").get_to(launch.number);
    value.at("shape").get_to(launch.shape);
    value.at("arguments").get_to(launch.arguments);
    value.at("buffers").get_to(launch.buffers);
    validate(launch);
    return launch;
  });
}

} // namespace cuport::trace
