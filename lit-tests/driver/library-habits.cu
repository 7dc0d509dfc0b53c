// What header libraries such as Eigen do when they see nvcc.
// RUN: cuport-cc %s -o %t
// RUN: %t | FileCheck %s
// CHECK: 4 6
// CHECK-NEXT: marked plain

// Real calls of the other side's code stay errors.
// RUN: not cuport-cc -DCALLS_HOST -c %s -o %t.o 2>&1 | FileCheck %s --check-prefix=HOST
// RUN: not cuport-cc -DBROKEN -c %s -o %t.o 2>&1 | FileCheck %s --check-prefix=BROKEN

#include <exception>

// These must still override the library's function, which is for the host alone.
struct Marked : std::exception {
  const char *what() const noexcept override { return "marked"; }
};
template <class T> struct Base : std::exception {};
template <class T> struct Plain : Base<T> {
  const char *what() const noexcept { return "plain"; }
};
const char *nameOf(const std::exception &error) { return error.what(); }

struct Number {
  int value;
};
#ifdef __CUDA_ARCH__
#define USING(name) using ::name;
#define EVERYWHERE __host__ __device__
__device__ Number operator-(Number a, Number b) { return {a.value - b.value}; }
#else
#define USING(name)
#define EVERYWHERE
Number operator-(Number a, Number b) { return {a.value - b.value}; }
#endif

template <class T> __host__ __device__ T neverUsed(T x) {
  USING(missing);
  return missing(x);
}

struct Step {
  EVERYWHERE Step(int size) : size(size) {}
  template <class T> EVERYWHERE T as() const;
  int size;
};
template <class T> EVERYWHERE T Step::as() const { return T{size}; }

int hostOnly();
__device__ int negated(int x) { return -x; }
template <class T> __global__ void subtract(T *x) {
#ifdef CALLS_HOST
  // HOST: library-habits.cu:[[@LINE+1]]:{{.*}}error: no matching function for call to 'hostOnly'
  hostOnly();
#endif
  *x = *x - Step(1).as<T>();
}

int onHost(Number *x) {
  subtract<<<1, 1>>>(x);
  cudaDeviceSynchronize();
#ifdef BROKEN
  // BROKEN: library-habits.cu:[[@LINE+1]]:{{.*}}error: {{.*}}negated
  negated(1);
#endif
  return (Number{10} - *x).value;
}

int main() {
  Number *x;
  cudaMallocManaged(&x, sizeof *x);
  x->value = 5;
  const int rest = onHost(x);
  printf("%d %d\n", x->value, rest);
  printf("%s %s\n", nameOf(Marked()), nameOf(Plain<int>()));
}
