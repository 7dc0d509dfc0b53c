#include <cstdint>
#include <cstdio>

__constant__ char greeting[] = "constant";
__device__ char formatInMemory[] = "%s|%5d|%-8s|%%|%c\n";

template <class... Values> __device__ void log(const char *format, Values... values) {
  printf(format, values...);
}
__device__ void countDown(int n) {
  if (n == 0) return;
  printf("(%d", n);
  countDown(n - 1);
  printf(")");
}

__global__ void print(const char *fromHost, int n) {
  printf("%hd %hu %ld %llu %llx %#o %+i %05d % d\n", (short)-n, (unsigned short)-n, -5000000000l * n,
         ~0ull, 0xABCDEF012345ull, 8 * n, n, -n, n);
  printf("%f %.2e %G %10.3f|%-10g|%a %f %f\n", 1.5f * n, 12345.678, 1e-10, 3.14159f, 2.5, 1.0, 1.0 / (n - 1), -0.0);
  printf("%c%c %s %s %.3s %10s|\n", 'a' + n, (char)66, fromHost, greeting, fromHost, n ? "yes" : "no");
  printf("%d %d %u %d\n", true, (signed char)-n, (uint8_t)-n, printf("inner %d %d\n", 1, 2));
  printf(formatInMemory, "first", n, fromHost + 2, 'z');
  log("%d and %s and %.1f\n", n, "text", 0.25f);
  printf("no arguments, 100%%\n");
  printf(n ? "tab\t\"quoted\" \\ ??/ \xC3\xA9 %d\n" : "%d", n);
  printf("%p\n", (void *)0x1234);
  countDown(3 * n);
  printf("\n");
}

int main() {
  char *text;
  cudaMalloc(&text, 8);
  cudaMemcpy(text, "global", 7, cudaMemcpyHostToDevice);
  print<<<1, 1>>>(text, 1);
  puts(cudaGetErrorName(cudaDeviceSynchronize()));
}
