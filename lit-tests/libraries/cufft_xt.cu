// cuFFT's plans for several GPUs, here the same one twice, against the output of NVIDIA's on an H100.
// REQUIRES: cufft
// RUN: cuport-cc -std=c++17 %s -lcufft -o %t && %t | diff -u %S/Inputs/cufft_xt.expected -
#define TYPE C
#include "Inputs/numbers.h"

#include <cufftXt.h>

void show(const char *name, cudaLibXtDesc *data, bool hasKnownOrder = true) {
  printf("%s: format %d\n", name, data->subFormat);
  for (int i = 0; i < data->descriptor->nGPUs; i++) {
    const size_t count = data->descriptor->size[i] / sizeof(T);
    printf(" %zu on %d\n", count, data->descriptor->GPUs[i]);
    if (hasKnownOrder) digest(" part", (T *)data->descriptor->data[i], count, false);
  }
}

void transform(std::vector<int> sizes, int batch) {
  int count = batch, devices[] = {0, 0};
  for (const int size : sizes) count *= size;
  printf("rank %zu, %d elements\n", sizes.size(), count);
  std::vector<T> host;
  for (int i = 0; i < count; i++) host.push_back(stored(number(i, 1)));
  cufftHandle plan;
  size_t bytes[2];
  cudaLibXtDesc *data, *natural;
  cufftCreate(&plan);
  OK(cufftXtSetGPUs(plan, 2, devices));
  OK(cufftMakePlanMany(plan, sizes.size(), sizes.data(), nullptr, 1, 0, nullptr, 1, 0, CUFFT_C2C, batch, bytes));
  OK(cufftXtMalloc(plan, &data, CUFFT_XT_FORMAT_INPLACE));
  OK(cufftXtMalloc(plan, &natural, CUFFT_XT_FORMAT_INPLACE));
  OK(cufftXtMemcpy(plan, data, host.data(), CUFFT_COPY_HOST_TO_DEVICE));
  show("input", data);
  OK(cufftXtExecDescriptorC2C(plan, data, data, CUFFT_FORWARD));
  show("spectrum", data, sizes.size() > 1 || batch > 1);
  OK(cufftXtMemcpy(plan, host.data(), data, CUFFT_COPY_DEVICE_TO_HOST));
  digest("on the host", host.data(), count, false);
  // NVIDIA's puts only a lone transform in order, and inverts a shuffled one only in several dimensions.
  std::vector<cudaLibXtDesc *> spectra;
  if (batch == 1) {
    OK(cufftXtMemcpy(plan, natural, data, CUFFT_COPY_DEVICE_TO_DEVICE));
    show("in order", natural), spectra.push_back(natural);
  }
  if (batch > 1 || sizes.size() > 1) spectra.push_back(data);
  for (cudaLibXtDesc *each : spectra) {
    OK(cufftXtExecDescriptorC2C(plan, each, each, CUFFT_INVERSE));
    show("inverse", each, sizes.size() > 1 || batch > 1);
    OK(cufftXtMemcpy(plan, host.data(), each, CUFFT_COPY_DEVICE_TO_HOST));
    digest("on the host", host.data(), count, false);
    OK(cufftXtFree(each));
  }
  cufftDestroy(plan);
}

int main() {
  setvbuf(stdout, nullptr, _IOLBF, 0);
  transform({64, 32}, 1), transform({1024}, 1), transform({64}, 5), transform({33, 33, 32}, 1);
}
