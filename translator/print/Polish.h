#pragma once

#include "translator/print/Statement.h"

namespace cuport::print {

/// Rewrites statements as a person would write them, with the same meaning: no empty branch, no
/// else after a jump, and for, while or do in place of an endless loop with a break.
void polish(Statements &statements);

} // namespace cuport::print
