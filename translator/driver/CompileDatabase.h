// The flags that a build gives a file, from its compile_commands.json.
#pragma once

#include "translator/driver/NvccCommand.h"

namespace cuport {

/// `database` is the file or its folder. Throws a Failure if it has no entry for `source`.
RecordedCommand findRecordedCommand(const std::string &database, const std::string &source);

} // namespace cuport
