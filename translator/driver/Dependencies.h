// The make rules of -M and its kin.
#pragma once

#include "translator/driver/NvccCommand.h"
#include "translator/frontend/Frontend.h"

namespace cuport {

/// The rule that says `object` is made of `files`, among which there may be repeats.
std::string makeRule(const DependencyOptions &options, const std::string &object,
                     const std::vector<IncludedFile> &files);

} // namespace cuport
