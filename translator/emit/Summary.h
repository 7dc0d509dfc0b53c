#pragma once

#include "runtime/image/KernelImage.h"
#include "translator/frontend/Frontend.h"

namespace cuport {

/// For standard error: the kernels that were translated, and what their host has to see to.
std::string summaryOf(const image::KernelImage &description, const std::string &sourceFile);

std::string warningsAbout(const std::vector<UnusedTemplate> &unusedTemplates);

} // namespace cuport
