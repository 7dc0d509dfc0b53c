// The approximate instructions, against the host's functions and PTX's error bounds.
#include <cmath>
#include <cstdio>

#define FUNCTIONS(X)                                                                               \
  X("rcp.approx.ftz.f32 %0, %1;", 1 / x, 2e-7, 0)                                                  \
  X("div.approx.f32 %0, 3.0, %1;", 3 / x, 3e-7, 0)                                                 \
  X("div.full.f32 %0, 3.0, %1;", 3 / x, 3e-7, 0)                                                   \
  X("sqrt.approx.f32 %0, %1;", sqrt(x), 2e-7, 0)                                                   \
  X("rsqrt.approx.ftz.f32 %0, %1;", 1 / sqrt(x), 3e-7, 0)                                          \
  X("ex2.approx.ftz.f32 %0, %1;", exp2(x), 3e-7, 0)                                                \
  X("lg2.approx.f32 %0, %1;", log2(x), 3e-7, 3e-7)                                                 \
  X("sin.approx.f32 %0, %1;", sin(x), 0, 1e-6)                                                     \
  X("cos.approx.f32 %0, %1;", cos(x), 0, 1e-6)                                                     \
  X("tanh.approx.f32 %0, %1;", tanh(x), 5e-4, 0)                                                   \
  X("{ .reg .f16 h; cvt.rn.f16.f32 h, %1; ex2.approx.f16 h, h; cvt.f32.f16 %0, h; }", exp2(x),     \
    2e-3, 0)                                                                                       \
  X("{ .reg .f64 w; cvt.f64.f32 w, %1; rsqrt.approx.f64 w, w; cvt.rn.f32.f64 %0, w; }",            \
    1 / sqrt(x), 2e-7, 0)

constexpr int kCount = 96;
__managed__ float results[12 * kCount];

__global__ void evaluate() {
  float *out = results + threadIdx.x;
#define RUN(text, ...)                                                                   \
  asm(text : "=f"(*out) : "f"((threadIdx.x + 1) / 32.f));                                          \
  out += kCount;
  FUNCTIONS(RUN)
}

int main() {
  evaluate<<<1, kCount>>>();
  cudaDeviceSynchronize();
  const float *result = results;
#define CHECK(text, exact, relative, absolute)                                                     \
  {                                                                                                \
    int within = 0;                                                                                \
    for (double x = 1 / 32.; x <= kCount / 32.; x += 1 / 32.)                                      \
      within += fabs(*result++ - exact) <= relative * fabs(exact) + absolute;                      \
    printf("%d of %d within the bound: %s\n", within, kCount, text);                               \
  }
  FUNCTIONS(CHECK)
}
