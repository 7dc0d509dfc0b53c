// Driven pendulums, which are chaotic: a difference in the last bit grows with every launch.
#include <cstdio>
#include <vector>

constexpr int kPendulums = 128, kLaunches = 48, kStepsPerLaunch = 16;

__global__ void swing(float *angles, float *speeds, int count, float time, float step) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i >= count) return;
  float angle = angles[i], speed = speeds[i];
  for (int k = 0; k < kStepsPerLaunch; ++k) {
    float phase = time + k * step;
    float drive = 4.8f * fabsf(phase - floorf(phase) - 0.5f) - 1.2f;
    float pull = sinf(angle);
    speed += (drive - pull - 0.25f * speed) * (9.42477796f * step);
    angle += speed * (9.42477796f * step);
  }
  angles[i] = angle;
  speeds[i] = speed;
}

int main() {
  std::vector<float> angles(kPendulums);
  for (int i = 0; i < kPendulums; ++i) angles[i] = static_cast<float>(i + 1) / 64;
  const size_t bytes = kPendulums * sizeof(float);
  float *deviceAngles, *deviceSpeeds;
  cudaMalloc(&deviceAngles, bytes);
  cudaMalloc(&deviceSpeeds, bytes);
  cudaMemcpy(deviceAngles, angles.data(), bytes, cudaMemcpyHostToDevice);
  cudaMemset(deviceSpeeds, 0, bytes);

  const float step = 1.0f / 128;
  for (int launch = 0; launch < kLaunches; ++launch)
    swing<<<kPendulums / 64, 64>>>(deviceAngles, deviceSpeeds, kPendulums,
                                   static_cast<float>(launch * kStepsPerLaunch) * step, step);
  const cudaError_t result = cudaMemcpy(angles.data(), deviceAngles, bytes, cudaMemcpyDeviceToHost);
  std::printf("%s: the last pendulum ends at %.7f\n", cudaGetErrorString(result), angles.back());
  return result != cudaSuccess;
}
