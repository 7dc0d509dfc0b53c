// State spaces, and the addresses that instructions use in them.
#pragma once

#include "translator/lower/ptx/Operation.h"

namespace cuport::ptx {

/// Takes `.global`, `.shared` and so on, as a number of AddressSpaces.h.
unsigned takeSpace(Operation &operation);

/// The generic pointer for the operand `[base + offset]`, an address in `space`.
Term pointerAt(Operation &operation, unsigned index, unsigned space);

/// The generic pointer for a register or variable, with any constant added.
Term pointerIn(Operation &operation, const Operand &base, unsigned space);

} // namespace cuport::ptx
