// Two programs from NVRTC are linked into one module, whose kernel reads a pitched fill.
// RUN: cuport-cc -x c++ %s -lnvJitLink -lnvrtc -lcuda -o %t
// RUN: %t | FileCheck %s
#include <cstdio>
#include <cuda.h>
#include <nvJitLink.h>
#include <nvrtc.h>
#include <string>

void add(nvJitLinkHandle link, const char *source) {
  nvrtcProgram program;
  nvrtcCreateProgram(&program, source, "part.cu", 0, nullptr, nullptr);
  const char *options[] = {"-dlto", "-rdc=true"};
  nvrtcCompileProgram(program, 2, options);
  size_t bytes = 0;
  nvrtcGetLTOIRSize(program, &bytes);
  std::string object(bytes, 0);
  nvrtcGetLTOIR(program, object.data());
  nvJitLinkAddData(link, NVJITLINK_INPUT_LTOIR, object.data(), bytes, "part");
}

int main() {
  const char *options[] = {"-lto", "-arch=sm_80"};
  nvJitLinkHandle link;
  nvJitLinkCreate(&link, 2, options);
  add(link, "__device__ int next(int);\n"
            "extern \"C\" __global__ void run(int *p) { p[threadIdx.x] = next(p[threadIdx.x]); }");
  size_t bytes = 0;
  const bool isRefused = nvJitLinkComplete(link) != NVJITLINK_SUCCESS;
  nvJitLinkGetErrorLogSize(link, &bytes);
  std::string text(bytes, 0);
  nvJitLinkGetErrorLog(link, text.data());
  // CHECK: 1 part.cu:2:{{.*}}next{{.*}} has no definition
  printf("%d %s\n", isRefused, text.c_str());

  add(link, "__device__ int next(int x) { return x + 1; }");
  nvJitLinkComplete(link);
  nvJitLinkGetLinkedCubinSize(link, &bytes);
  text.resize(bytes);
  nvJitLinkGetLinkedCubin(link, text.data());

  CUcontext context;
  CUmodule module;
  CUfunction run;
  CUdeviceptr memory;
  int values[6];
  void *arguments[] = {&memory};
  cuInit(0);
  cuCtxCreate(&context, nullptr, 0, 0);
  cuModuleLoadData(&module, text.data());
  cuModuleGetFunction(&run, module, "run");
  cuMemAlloc(&memory, sizeof values);
  cuMemsetD32(memory, 10, 6);
  cuMemsetD2D32(memory, 3 * sizeof(int), 70, 2, 2);
  cuLaunchKernel(run, 1, 1, 1, 6, 1, 1, 0, nullptr, arguments, nullptr);
  cuMemcpyDtoH(values, memory, sizeof values);
  // CHECK: 71 71 11 71 71 11
  for (int value : values) printf("%d ", value);
}
