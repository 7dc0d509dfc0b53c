// CLBlast's parameters for the devices that its own tables serve badly.
#pragma once

#include <cstddef>

struct _cl_command_queue;

namespace cuport::blas {

/// Must come before a routine is first called on the queue's device. Later calls cost little.
void tuneClblast(_cl_command_queue *queue);

/// The least m * n * k for which CLBlast multiplies padded copies, for elements of this kind.
size_t leastCopiedVolume(_cl_command_queue *queue, size_t realBytes, bool isComplex);

} // namespace cuport::blas
