/* __nv_bfloat16 and __nv_bfloat162. */
#pragma once
#pragma GCC system_header
#define __CUDA_BF16_H__

#ifdef __cplusplus
#define __CUDA_BF16_TYPES_EXIST__
#include "cuda_fp16.h"

#define CUPORT_ONE __nv_bfloat16
#define CUPORT_TWO __nv_bfloat162
#define CUPORT_WORD bfloat16
#define CUPORT_SUFFIX bf16
#define CUPORT_ATOMIC_CAPABILITY 90
#define CUPORT_FORMAT __cuport::Bfloat16Format
#define CUPORT_OTHER __half
#ifdef __CUDA_NO_BFLOAT16_CONVERSIONS__
#define CUPORT_NO_CONVERSIONS
#endif
#ifdef __CUDA_NO_BFLOAT16_OPERATORS__
#define CUPORT_NO_OPERATORS
#endif
#ifdef __CUDA_NO_BFLOAT162_OPERATORS__
#define CUPORT_NO_PAIR_OPERATORS
#endif
#include "cuport/narrow/types.inc"

typedef __nv_bfloat16 nv_bfloat16;
typedef __nv_bfloat162 nv_bfloat162;

#define CUDART_INF_BF16 __ushort_as_bfloat16(0x7f80)
#define CUDART_NAN_BF16 __ushort_as_bfloat16(0x7fff)
#define CUDART_MIN_DENORM_BF16 __ushort_as_bfloat16(0x0001)
#define CUDART_MAX_NORMAL_BF16 __ushort_as_bfloat16(0x7f7f)
#define CUDART_NEG_ZERO_BF16 __ushort_as_bfloat16(0x8000)
#define CUDART_ZERO_BF16 __ushort_as_bfloat16(0x0000)
#define CUDART_ONE_BF16 __ushort_as_bfloat16(0x3f80)
#endif
