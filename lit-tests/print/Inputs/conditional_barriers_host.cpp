#include "kernels.hpp"

#include <array>
#include <iostream>

int main() try {
  const cl::CommandQueue queue = cl::CommandQueue::getDefault();
  ConditionalBarriersKernels kernels(queue);
  std::array<int, 2> results{};
  const cl::Buffer out(queue, results.begin(), results.end(), /*readOnly=*/false);
  kernels.sides({2, 8}, out);
  cl::copy(queue, out, results.begin(), results.end());
  std::cout << results[0] << " " << results[1] << "\n";
} catch (const std::exception &failure) {
  std::cout << failure.what() << "\n";
}
