#include "runtime/diff/causes/Shadow.h"

#include "runtime/diff/causes/Rewrites.h"

namespace cuport::diff {
namespace {

/// The widened inputs are held in memory.
constexpr uint64_t kMaxBytes = 128 << 20;

constexpr std::string_view kPrelude = R"(#pragma OPENCL EXTENSION cl_khr_fp64 : enable
#define cuport_wide_divide(x, y) ((x) / (y))
#define cuport_wide_recip(x) (1 / (x))
#ifdef cl_khr_int64_base_atomics
#pragma OPENCL EXTENSION cl_khr_int64_base_atomics : enable
#define cuport_wide_atomic_add(SPACE, address, amount) ({ \
  volatile SPACE ulong *cuport_p = (volatile SPACE ulong *)(address); \
  const double cuport_x = (amount); \
  ulong cuport_seen; \
  do cuport_seen = *cuport_p; \
  while (atom_cmpxchg(cuport_p, cuport_seen, as_ulong(as_double(cuport_seen) + cuport_x)) != cuport_seen); \
  as_double(cuport_seen); })
#endif
)";

/// One past the declaration or macro that starts at `start`, at the top level.
size_t declarationEnd(const SourceText &text, size_t start) {
  for (size_t i = start; i < text.size(); i = std::max(i, text[i].partner) + 1) {
    if (text[i].text == (text[start].isInMacro ? "\n" : ";")) return i + 1;
    if (!text[start].isInMacro && text[i].text == "{" && text[i - 1].text == ")" &&
        text[start].text != "typedef")
      return std::max(i, text[i].partner) + 1;
  }
  return text.size();
}

/// cuport's helpers work on the bits of floats, so they stay as they are.
bool declaresHelper(const SourceText &text, size_t start, size_t end) {
  for (size_t i = start; i < end; i = std::max(i, text[i].partner) + 1)
    if (text[i].text.starts_with("cuport_")) return true;
  return false;
}

bool isFloatLiteral(const SourceText::Token &token) {
  const bool isHexadecimal = token.text.starts_with("0x") || token.text.starts_with("0X");
  return token.isNumber() && (token.text.ends_with('f') || token.text.ends_with('F')) &&
         (!isHexadecimal || token.text.find_first_of("pP") != std::string_view::npos);
}

void widenToken(const SourceText &text, size_t i, Edits &edits) {
  std::string word(text[i].text);
  const bool isCall = text[i + 1].text == "(";
  const size_t stem = word.find("float");
  if (const std::optional<Operation> operation = operationNamed(word); operation && isCall) {
    const std::string &base = operation->base;
    if (base == "divide" || base == "recip")
      edits.replace(i, "cuport_wide_" + base);
    else if (base == "/" && word != base)
      edits.replace(i, "cuport_wide_divide");
    else if (base != "/")
      edits.replace(i, base);
  } else if (word.starts_with(kFlushHelper)) {
    edits.replace(i, "");
  } else if (word.starts_with("cuport_atomic_add") && word.ends_with("_f32") && isCall) {
    edits.replace(i, "cuport_wide_atomic_add");
    edits.replace(i + 1, word.find("local") != std::string::npos ? "(__local, " : "(__global, ");
  } else if (isFloatLiteral(text[i]) || word == "INFINITY" || word == "NAN" ||
             word.starts_with("FLT_M") || word == "FLT_EPSILON" ||
             (word.starts_with("M_") && word.ends_with("_F"))) {
    // The constant keeps its float value, and overloads stay unambiguous.
    edits.wrap(i, i, "((double)", ")");
  } else if (word == "as_float") {
    edits.replace(i, "(double)as_float");
  } else if (stem != std::string::npos &&
             (stem == 0 ? word.find_first_not_of("0123456789", 5) == std::string::npos
                        : word.starts_with("convert_float"))) {
    edits.replace(i, word.replace(stem, 5, "double"));
  }
}

std::string widenedSource(const SourceText &text) {
  Edits edits(text);
  for (size_t start = 0, end = 0; start < text.size(); start = end) {
    end = declarationEnd(text, start);
    if (declaresHelper(text, start, end)) continue;
    for (size_t i = start; i < end; ++i) widenToken(text, i, edits);
  }
  return std::string(kPrelude) + edits.result();
}

/// Where the fields of a type move to.
class Widening {
public:
  /// Leaves bytes as they are.
  Widening() = default;

  /// Lays the fields out anew, as C would. Nothing for an array of structs among other fields.
  static std::optional<Widening> of(const Layout::Entry &type) {
    const auto floats = std::ranges::count(type.fields, Scalar::F32, &Layout::Field::type);
    if (floats == 0) return Widening();
    if (floats == std::ssize(type.fields)) return Widening(4, 8, {{Scalar::F32, 0, 0, 1}});
    std::vector<Layout::Field> fields = type.fields;
    std::ranges::sort(fields, {}, &Layout::Field::offset);
    std::vector<Move> moves;
    uint64_t end = 0;
    for (const Layout::Field &field : fields) {
      if (field.stride != sizeOf(field.type) && field.count > 1) return std::nullopt;
      const uint64_t size = sizeOf(widened(field.type));
      moves.push_back({field.type, field.offset, (end + size - 1) / size * size, field.count});
      end = moves.back().to + field.count * size;
    }
    return Widening(type.size, (end + 7) / 8 * 8, std::move(moves));
  }

  static Scalar widened(Scalar type) { return type == Scalar::F32 ? Scalar::F64 : type; }

  uint64_t placeOf(uint64_t position) const {
    const uint64_t start = position / oldSize * newSize, offset = position % oldSize;
    for (const Move &move : moves)
      if (offset >= move.from && offset < move.from + move.count * sizeOf(move.type))
        return start + move.to +
               (offset - move.from) / sizeOf(move.type) * sizeOf(widened(move.type));
    return start;
  }

  Bytes apply(Bytes bytes) const {
    if (moves.empty()) return bytes;
    Bytes result((bytes.size() + oldSize - 1) / oldSize * newSize);
    for (uint64_t element = 0; element < bytes.size() / oldSize; ++element)
      for (const Move &move : moves) {
        const uint8_t *from = &bytes[element * oldSize + move.from];
        uint8_t *to = &result[element * newSize + move.to];
        if (move.type != Scalar::F32)
          std::memcpy(to, from, move.count * sizeOf(move.type));
        else
          for (uint64_t i = 0; i < move.count; ++i)
            store<double>(to + 8 * i, load<float>(from + 4 * i));
      }
    return result;
  }

private:
  struct Move {
    Scalar type;
    uint64_t from, to, count;
  };
  Widening(uint64_t oldSize, uint64_t newSize, std::vector<Move> moves)
      : oldSize(oldSize), newSize(newSize), moves(std::move(moves)) {}

  uint64_t oldSize = 1;
  uint64_t newSize = 1;
  std::vector<Move> moves;
};

std::optional<Widening> wideningOf(const TypedBuffer &buffer) {
  Layout::Entry type;
  bool isOneArray = true;
  for (const Series &series : buffer.series) {
    type.size = series.elementBytes;
    type.fields.push_back({"", series.type, series.offset, series.valuesPerElement, series.stride});
    isOneArray &= series.begin == 0;
  }
  const auto floats = std::ranges::count(type.fields, Scalar::F32, &Layout::Field::type);
  if (!isOneArray && floats != 0 && floats != std::ssize(type.fields)) return std::nullopt;
  return Widening::of(type);
}

Bytes contentsOf(const Inputs::Buffer &buffer) {
  Bytes all, chunk;
  for (uint64_t i = 0; i < chunkCountOf(buffer.size); ++i) {
    buffer.contents(i, chunk);
    all.insert(all.end(), chunk.begin(), chunk.end());
  }
  return all;
}

/// Widened buffers would overlap at their old addresses.
uint64_t shadowAddress(size_t buffer) { return 0x5AD0000000000000 + (uint64_t{buffer} << 32); }

} // namespace

std::optional<Shadow> shadowOf(const SourceText &text, const TypedLaunch &launch,
                               const Inputs &inputs, std::span<const Probe> probes) {
  std::vector<Widening> widenings;
  uint64_t totalBytes = 0;
  for (size_t i = 0; i < inputs.buffers.size(); ++i) {
    const std::optional<Widening> widening = wideningOf(launch.buffers[i]);
    totalBytes += inputs.buffers[i].size;
    if (!widening || totalBytes > kMaxBytes) return std::nullopt;
    widenings.push_back(*widening);
  }
  const auto widen = [&](const Widening &widening, Bytes bytes, bool mayHoldPointers) {
    if (mayHoldPointers)
      launch.addresses.scan(bytes, [&](size_t offset, const auto &range, uint64_t target) {
        store(&bytes[offset], shadowAddress(range.index) + widenings[range.index].placeOf(target));
      });
    return widening.apply(std::move(bytes));
  };

  Shadow shadow{widenedSource(text), inputs, {probes.begin(), probes.end()}};
  shadow.inputs.shape.sharedBytes *= 2;
  for (size_t i = 0; i < inputs.arguments.size(); ++i) {
    const Layout &layout = launch.signature.parameters[i].layout;
    const std::optional<Widening> widening = layout ? Widening::of(*layout) : Widening();
    if (!widening) return std::nullopt;
    Inputs::Argument &argument = shadow.inputs.arguments[i];
    argument.bytes = widen(*widening, argument.bytes, argument.mayHoldPointers);
  }
  for (size_t i = 0; i < inputs.buffers.size(); ++i) {
    Inputs::Buffer &buffer = shadow.inputs.buffers[i];
    const auto bytes =
        std::make_shared<Bytes>(widen(widenings[i], contentsOf(buffer), buffer.mayHoldPointers));
    buffer.address = shadowAddress(i);
    buffer.size = bytes->size();
    buffer.contents = [bytes](uint64_t chunk, Bytes &target) {
      const uint8_t *start = bytes->data() + chunk * kChunkBytes;
      target.assign(start, start + std::min(kChunkBytes, bytes->size() - chunk * kChunkBytes));
    };
  }
  for (Probe &probe : shadow.probes) {
    probe.position = widenings[probe.buffer].placeOf(probe.position);
    probe.type = Widening::widened(probe.type);
  }
  return shadow;
}

} // namespace cuport::diff
