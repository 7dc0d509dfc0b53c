// What the device can do at best, in OpenCL C written for speed: wide vectors on a CPU.

#define ROUNDS 256
#define CHAINS 12

#define LIMITS(width, Vector)                                                                      \
  __kernel void copy##width(__global const Vector *in, __global Vector *out) {                     \
    out[get_global_id(0)] = in[get_global_id(0)];                                                  \
  }                                                                                                \
  __kernel void multiplyAdd##width(__global Vector *out, float factor, float step) {               \
    Vector chains[CHAINS], sum = 0;                                                                \
    _Pragma("unroll") for (int i = 0; i < CHAINS; ++i) chains[i] = i + get_global_id(0) % 2;       \
    for (int round = 0; round < ROUNDS; ++round)                                                   \
      _Pragma("unroll") for (int i = 0; i < CHAINS; ++i)                                           \
        chains[i] = fma(chains[i], (Vector)factor, (Vector)step);                                  \
    _Pragma("unroll") for (int i = 0; i < CHAINS; ++i) sum += chains[i];                           \
    out[get_global_id(0)] = sum;                                                                   \
  }

LIMITS(4, float4)
LIMITS(8, float8)
LIMITS(16, float16)
