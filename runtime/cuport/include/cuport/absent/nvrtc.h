/* Written by tools/absent-names. */
/* clang-format off */
#pragma once

#include "../absent.h"

CUPORT_ABSENT_FUNCTIONS("does not provide it",
  nvrtcGetOptiXIR, nvrtcGetOptiXIRSize, nvrtcGetPCHCreateStatus, nvrtcGetPCHHeapSize,
  nvrtcGetPCHHeapSizeRequired, nvrtcSetFlowCallback, nvrtcSetPCHHeapSize)

CUPORT_ABSENT_VALUES("does not provide it",
  NVRTC_ERROR_BUILTIN_OPERATION_FAILURE, NVRTC_ERROR_CANCELLED,
  NVRTC_ERROR_NO_PCH_CREATE_ATTEMPTED, NVRTC_ERROR_PCH_CREATE,
  NVRTC_ERROR_PCH_CREATE_HEAP_EXHAUSTED, NVRTC_ERROR_TIME_FILE_WRITE_FAILED,
  NVRTC_ERROR_TIME_TRACE_FILE_WRITE_FAILED)
