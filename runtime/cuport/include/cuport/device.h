// Everything that device code may use without including a header.
#pragma once
#pragma clang system_header

// These come before the standard library: Clang makes its constexpr functions host-and-device
// unless it has already seen a device function of the same signature.
#include "device/fast_math.h"
#include "device/math_functions.h"
#include "device/math_overloads.h"

#include "device/c_library.h"

#include "device/absent.h"
#include "device/atomics.h"
#include "device/builtin_variables.h"
#include "device/conversions.h"
#include "device/device_launches.h"
#include "device/dynamic_programming.h"
#include "device/host_math.h"
#include "device/integer.h"
#include "device/memory_access.h"
#include "device/min_max.h"
#include "device/ptx_rounding.h"
#include "device/rounding.h"
#include "device/simd.h"
#include "device/synchronization.h"
#include "device/warp.h"
#include "loose_pointers.h"

#include <__clang_cuda_complex_builtins.h>
