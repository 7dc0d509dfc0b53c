// Gives names and types to the bytes of a recorded launch.
#pragma once

#include "runtime/diff/launches/Layout.h"
#include "runtime/diff/numbers/Series.h"
#include "runtime/trace/AddressMap.h"

#include <map>

namespace cuport::diff {

/// What the user says of element types, by buffer name. The empty name stands for all buffers whose
/// type is unknown.
using TypeOverrides = std::map<std::string, Scalar>;

/// A kernel's parameters, from all that the two sides know of them.
struct Signature {
  struct Parameter {
    std::string name;
    Layout layout;
  };
  std::vector<Parameter> parameters;

  /// The port's parameters, if any, are as many as the reference's.
  Signature(const trace::Kernel &reference, std::span<const trace::Parameter> port);
};

struct TypedBuffer {
  std::string name;
  std::vector<Series> series; ///< Arguments that point into one allocation each get a part of it.
  bool mayHoldPointers = false;
};

struct TypedLaunch {
  /// `port`, if given, lends its types to the symbols.
  TypedLaunch(const trace::Launch &launch, const Signature &signature, const trace::Launch *port,
              const TypeOverrides &overrides);

  /// Says which input means nothing in another process; empty if there is none.
  std::string unportableInput() const;

  trace::Launch launch;
  Signature signature;
  trace::AddressMap addresses; ///< Of the launch's buffers.
  std::vector<TypedBuffer> buffers;
};

trace::AddressMap addressesOf(const trace::Launch &launch);

/// The buffer of `launch` that is the variable with this mangled name.
std::optional<size_t> findSymbol(const trace::Launch &launch, const std::string &name);

/// Points every word of `bytes` that points into range i of `from` to the same place in the buffer
/// at `to[i]`, unless that is zero.
void relocate(std::span<uint8_t> bytes, const trace::AddressMap &from,
              std::span<const uint64_t> to);

} // namespace cuport::diff
