// Template kernels in a file that does not launch them.
#pragma once

#include "translator/frontend/Frontend.h"

#include <llvm/ADT/StringRef.h>

namespace clang {
class ASTContext;
} // namespace clang

namespace cuport {

/// Whether `text` can be a template's name with its arguments, and nothing more: `ns::sum<float>`.
bool isTemplateId(llvm::StringRef text);

/// Text for the end of the source that instantiates each of `templateIds`.
std::string instantiatingText(const std::vector<std::string> &templateIds);

/// The user's template kernels that have no instance.
std::vector<UnusedTemplate> findUnusedTemplates(const clang::ASTContext &context);

} // namespace cuport
