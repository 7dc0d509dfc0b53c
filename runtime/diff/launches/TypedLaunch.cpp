#include "runtime/diff/launches/TypedLaunch.h"

#include "runtime/trace/Names.h"

namespace cuport::diff {
namespace {

/// A place in a buffer from which on it holds an array of one type.
struct Anchor {
  std::string name;
  Layout layout;
};
using Anchors = std::map<uint64_t, Anchor>;

std::string memberAt(const Layout &layout, uint64_t offset) {
  if (!layout) return "+" + std::to_string(offset);
  offset %= layout->size;
  for (const Layout::Field &field : layout->fields) {
    if (offset < field.offset || (offset - field.offset) % field.stride != 0) continue;
    const uint64_t index = (offset - field.offset) / field.stride;
    if (index < field.count)
      return (field.name.empty() ? "" : "." + field.name) +
             (field.count > 1 ? "[" + std::to_string(index) + "]" : "");
  }
  return "+" + std::to_string(offset);
}

void addSeries(TypedBuffer &buffer, const Anchor &anchor, uint64_t begin, uint64_t end) {
  if (begin >= end) return;
  const Layout &layout = anchor.layout;
  buffer.mayHoldPointers |= layout.mayHoldPointers();
  if (!layout || std::ranges::any_of(layout->fields, [&](const Layout::Field &field) {
        return begin % sizeOf(field.type) != 0;
      })) {
    buffer.series.push_back(
        Series::plain(anchor.name, (begin | end) % 4 == 0 ? Scalar::U32 : Scalar::U8, begin, end));
    buffer.series.back().isTyped = false;
    return;
  }
  for (const Layout::Field &field : layout->fields)
    buffer.series.push_back({.name = anchor.name,
                             .member = field.name.empty() ? "" : "." + field.name,
                             .type = field.type,
                             .begin = begin,
                             .end = end,
                             .elementBytes = layout->size,
                             .offset = field.offset,
                             .valuesPerElement = field.count,
                             .stride = field.stride});
}

TypedBuffer divide(const Anchors &anchors, const trace::Buffer &recorded,
                   const trace::Shape &shape) {
  const auto &[firstOffset, first] = *anchors.begin();
  TypedBuffer buffer{first.name};
  // A kernel may well reach back from a pointer, to a halo for example.
  const uint64_t elementBytes = first.layout ? first.layout->size : 1;
  const uint64_t lead = firstOffset % elementBytes;
  addSeries(buffer, {"bytes before " + first.name, {}}, 0, lead);
  addSeries(
      buffer,
      {"(" + first.name + " - " + std::to_string(firstOffset / elementBytes) + ")", first.layout},
      lead, firstOffset);
  for (auto anchor = anchors.begin(); anchor != anchors.end(); ++anchor) {
    const auto next = std::next(anchor);
    addSeries(buffer, anchor->second, anchor->first,
              next == anchors.end() ? recorded.size() : next->first);
  }
  buffer.mayHoldPointers &= recorded.holdsPointers;

  // A two-dimensional launch with a thread for each element suggests the array's rows.
  const uint64_t width = uint64_t{shape.grid[0]} * shape.block[0];
  if (width != 0 && (shape.grid[1] > 1 || shape.block[1] > 1))
    for (Series &series : buffer.series)
      if (series.count() / series.valuesPerElement % width == 0)
        series.rowLength = width * series.valuesPerElement;
  return buffer;
}

} // namespace

Signature::Signature(const trace::Kernel &reference, std::span<const trace::Parameter> port) {
  const std::vector<std::string> mangledTypes = trace::parameterTypes(reference.name);
  for (size_t i = 0; i < reference.parameters.size(); ++i) {
    const trace::Parameter &own = reference.parameters[i];
    const trace::Parameter &other = i < port.size() ? port[i] : own;
    Parameter parameter{!own.name.empty() ? own.name : other.name};
    if (parameter.name.empty()) parameter.name = "argument" + std::to_string(i);
    const std::string mangledType = i < mangledTypes.size() ? mangledTypes[i] : "";
    for (const Layout &layout :
         {Layout::parse(own.layout), Layout::parse(other.layout), Layout::fromTypeName(mangledType),
          Layout::fromTypeName(own.type), Layout::fromTypeName(other.type)})
      if (layout && layout->size == own.size &&
          (!parameter.layout || (!parameter.layout.pointeeAt(0) && layout.pointeeAt(0))))
        parameter.layout = layout;
    parameters.push_back(std::move(parameter));
  }
}

TypedLaunch::TypedLaunch(const trace::Launch &launch, const Signature &signature,
                         const trace::Launch *port, const TypeOverrides &overrides)
    : launch(launch), signature(signature), addresses(addressesOf(launch)) {
  std::vector<Anchors> anchors(launch.buffers.size());
  const auto anchor = [&](size_t buffer, uint64_t offset, const std::string &name, Layout layout) {
    auto given = overrides.find(name);
    if (given == overrides.end() && !layout) given = overrides.find("");
    if (given != overrides.end()) layout = Layout(given->second);
    const auto [entry, isNew] = anchors[buffer].try_emplace(offset, Anchor{name, layout});
    if (!isNew && !entry->second.layout) entry->second.layout = layout;
  };
  for (size_t i = 0; i < launch.arguments.size(); ++i) {
    const auto &[name, layout] = signature.parameters[i];
    addresses.scan(launch.arguments[i], [&](size_t offset, const auto &range, uint64_t target) {
      const bool isWhole = launch.arguments[i].size() == sizeof(uint64_t);
      anchor(range.index, target, name + (isWhole && !layout ? "" : memberAt(layout, offset)),
             layout.pointeeAt(offset));
    });
  }
  for (size_t i = 0; i < launch.buffers.size(); ++i) {
    const trace::Buffer &buffer = launch.buffers[i];
    const trace::Origin &origin = buffer.origin;
    if (!buffer.symbol.empty()) {
      Layout layout = Layout::parse(buffer.layout);
      if (const auto twin = port && !layout ? findSymbol(*port, buffer.symbol) : std::nullopt)
        layout = Layout::parse(port->buffers[*twin].layout);
      anchor(i, 0, trace::sourceName(buffer.symbol), layout);
    } else if (origin.kind == trace::Origin::Kind::Buffer) {
      const Anchors &holders = anchors[origin.index];
      auto holder = holders.upper_bound(origin.offset);
      if (holder != holders.begin()) --holder;
      const auto &[name, layout] = holder->second;
      const uint64_t offset = origin.offset - holder->first;
      // Along a linked list, names would grow without end.
      const std::string stem = name.size() < 64 ? name : name.substr(0, 32) + "...";
      const std::string element = layout ? "[" + std::to_string(offset / layout->size) + "]" : "";
      const bool isInside = origin.offset >= holder->first;
      anchor(i, origin.target, stem + (isInside ? element + memberAt(layout, offset) : "[...]"),
             isInside ? layout.pointeeAt(offset) : Layout());
    }
    // A texture reference holds its object, though its type does not say so.
    if (buffer.isOfTexture && origin.kind == trace::Origin::Kind::Buffer)
      buffers[origin.index].mayHoldPointers = true;
    if (anchors[i].empty()) anchor(i, 0, "buffer" + std::to_string(i), {});
    buffers.push_back(divide(anchors[i], buffer, launch.shape));
  }
}

std::string TypedLaunch::unportableInput() const {
  const std::string reason = " holds a texture, a surface or the address of a function";
  for (size_t i = 0; i < launch.arguments.size(); ++i) {
    const auto &[name, layout] = signature.parameters[i];
    if (!layout) continue;
    // A texture that cuport recorded is a pointer like any other.
    for (const Layout::Field &field : layout->fields)
      for (uint64_t each = 0; field.type == Scalar::Handle && each < field.count; ++each)
        if (const auto handle =
                load<uint64_t>(&launch.arguments[i][field.offset + each * field.stride]);
            !addresses.find(handle))
          return name + reason;
  }
  for (const TypedBuffer &buffer : buffers)
    if (std::ranges::count(buffer.series, Scalar::Handle, &Series::type) != 0)
      return buffer.name + reason;
  return "";
}

trace::AddressMap addressesOf(const trace::Launch &launch) {
  std::vector<trace::AddressMap::Range> ranges;
  for (const trace::Buffer &buffer : launch.buffers)
    ranges.push_back({buffer.address, buffer.size(), ranges.size()});
  return trace::AddressMap(std::move(ranges));
}

std::optional<size_t> findSymbol(const trace::Launch &launch, const std::string &name) {
  const std::string wanted = trace::sourceName(name);
  for (size_t i = 0; i < launch.buffers.size(); ++i)
    if (!launch.buffers[i].symbol.empty() && trace::sourceName(launch.buffers[i].symbol) == wanted)
      return i;
  return std::nullopt;
}

void relocate(std::span<uint8_t> bytes, const trace::AddressMap &from,
              std::span<const uint64_t> to) {
  from.scan(bytes, [&](size_t offset, const trace::AddressMap::Range &range, uint64_t target) {
    if (to[range.index] != 0) store(&bytes[offset], to[range.index] + target);
  });
}

} // namespace cuport::diff
