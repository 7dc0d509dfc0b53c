#pragma once

#include "translator/frontend/Frontend.h"
#include "translator/pipeline/Translate.h"

namespace cuport {

/// For standard error: the kernels that were translated, and what their host has to see to.
std::string summaryOf(const SourceFile &source, const std::string &sourceFile);

std::string warningsAbout(const std::vector<UnusedTemplate> &unusedTemplates);

} // namespace cuport
