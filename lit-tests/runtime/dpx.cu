// The DPX intrinsics. The program checks itself.
// RUN: cuport-cc %s -o %t
// RUN: %t
#include <cassert>

__global__ void check(int one) {
  bool isHigh, isLow;
  assert(__vimax3_s32(-one, 5, 2) == 5 && __vimin3_u32(-one, 5, 2) == 2);
  assert(__vimin_s32_relu(-one, 5) == 0 && __vimax3_s32_relu(-one, -5, -2) == 0);
  assert(__viaddmax_s32(one, 5, 2) == 6 && __viaddmin_s32_relu(one, 5, 2) == 2);
  assert(__viaddmax_s16x2(0xFFFF0000 + one, 0xFFFF0004, 0xFFFD0006) == 0xFFFE0006);
  assert(__vimin3_s16x2_relu(0xFFFF0000 + one, 0x00020002, 0x00030003) == 1);
  assert(__vibmax_s32(one, 1, &isLow) == 1 && isLow);
  assert(__vibmin_u16x2(0x00090000 + one, 0x00020003, &isHigh, &isLow) == 0x00020001 && !isHigh &&
         isLow);
}

int main() {
  check<<<1, 1>>>(1);
  return cudaDeviceSynchronize();
}
