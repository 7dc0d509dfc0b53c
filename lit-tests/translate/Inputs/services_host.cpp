#include "services.hpp"

struct Affine {
  float scale;
  char pad;
  double offset;
};

void attempt(const std::function<void()> &launch) try {
  launch();
} catch (const std::exception &error) {
  printf("threw: %s\n", error.what());
}

int main() {
  const cl::CommandQueue queue = cl::CommandQueue::getDefault();
  ServicesKernels kernels(queue);
  std::vector<int> values(12);
  const cl::Buffer buffer = kernels.memory.allocate(sizeof(int) * values.size());
  const auto show = [&](size_t count) {
    cl::copy(queue, buffer, values.begin(), values.end());
    for (size_t i = 0; i < count; ++i) printf("%d%c", values[i], i + 1 < count ? ' ' : '\n');
  };
  kernels.program({{2, 2}, 3, 3 * sizeof(int)}, buffer, Affine{2, 0, 100}, 10, true);
  show(12);
  int total = 0;
  queue.enqueueReadBuffer(kernels.symbols.total, CL_TRUE, 0, sizeof total, &total);
  printf("total %d\n", total);
  kernels.speak({1, 1}, 6);
  attempt([&] { kernels.speak({1, 1}, 0); });
  attempt([&] { kernels.speak({1, 1025}, 1); });
  kernels.shift({5, 1}, buffer);
  show(5);
}
