// flags: -use_fast_math
// Float arithmetic flushes denormals; copies and doubles keep them, and _rn division stays exact.
#include "../Inputs/results.h"

__global__ void floats(const float *in, float *out) {
  const float tiny = in[0], smallest = in[1], half = in[2];
  out[0] = tiny;
  out[1] = tiny + tiny;
  out[2] = -smallest * half;
  out[3] = tiny > 0;
  out[4] = sqrtf(tiny);
  out[5] = ceilf(tiny);
  out[6] = logf(tiny);
  out[7] = expf(-180 * half);
  out[8] = __fdiv_rn(in[3], in[4]);
  out[9] = __fsqrt_rn(in[3]);
  out[10] = fabsf(in[3] / in[4] - 0.7f) < 1e-6f;
  out[11] = half / 0x1p127f / smallest < 1;
  out[12] = fabsf(1 / sqrtf(in[4]) - 0.316227766f) < 1e-6f;
}

__global__ void doubles(const float *in, double *out) {
  out[0] = in[2] * 0x1p-1060;
  out[1] = in[0];
  out[2] = (float)(in[2] * 0x1p-135);
}

int main() {
  const float *in = upload<float>({0x1p-130f, 0x1p-126f, 0.5f, 7, 10});
  float *singles = deviceZeros<float>(13);
  double *twices = deviceZeros<double>(3);
  floats<<<1, 1>>>(in, singles);
  doubles<<<1, 1>>>(in, twices);
  for (float value : download(singles, 13)) printf("%a\n", value);
  for (double value : download(twices, 3)) printf("%a\n", value);
}
