// Reads the text of the `.cl` files: where helpers start, and what they are called, take and give.
#pragma once

#include "translator/devicelib/DeviceLibrary.h"

#include <optional>

namespace cuport::devicelib {

constexpr std::string_view kPrefix = "cuport_";

/// All `.cl` files of this folder; the build generates the definition.
std::vector<std::string_view> embeddedFiles();

/// One helper as it is written, its `///` lines included.
struct HelperText {
  std::string_view text;
  std::string_view name; ///< Without the prefix.
  bool hasLanes = false;
  bool hasElement = false;
  bool hasSpace = false;
  bool hasPrecision = false; ///< Written once for float and double.
};

std::vector<HelperText> splitHelpers(std::string_view file);

/// The next identifier, number or single other character at or after `position`, which moves past
/// it. Comments and white space are skipped. Empty at the end.
std::string_view nextToken(std::string_view text, size_t &position);

/// `float` for `floatN`, `as_int` for `as_intN`, `convert_int_sat` for `convert_intN_sat`, with
/// `lanes` where the N was. Nothing for a word without that placeholder.
std::optional<std::string> fillLanes(std::string_view word, std::string_view lanes);

/// `text` without the conditions that the lane count or the precision decides, and without the
/// lines that they rule out.
std::string settleConditions(std::string_view text, unsigned lanes);

/// Whether `text` names `double` outside an `#if` on cl_khr_fp64 or CUPORT_NVIDIA.
bool requiresFp64(std::string_view text);

struct Definition {
  HelperSignature signature; ///< Only the name, for a macro, type or table.
  std::string builtin;       ///< Set if the body only hands the parameters to this builtin.
};

/// Reads the first definition of `name` in a helper whose placeholders are filled in.
Definition parseDefinition(std::string_view text, const std::string &name);

} // namespace cuport::devicelib
