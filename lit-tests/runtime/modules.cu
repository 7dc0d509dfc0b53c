// Modules from cuport-cc and from NVRTC, through the driver API.
// RUN: cuport-cc -fatbin %s -o %t.fatbin
// RUN: cuport-cc %s -lcuda -lnvrtc -lnvidia-ml -o %t
// RUN: nm %t | not grep ' T cuModuleLoad'
// RUN: head -c 200 %t.fatbin > %t.cut
// RUN: %t %t.fatbin %t.cut 2>&1 | FileCheck %s
#define NVRTC_GET_TYPE_NAME 1
#include <cstdio>
#include <cuda.h>
#include <nvml.h>
#include <nvrtc.h>
#include <string>

extern "C" __global__ void store(char tag, int *out) { *out += tag; }

static const char *nameOf(CUresult result) {
  const char *name = nullptr;
  cuGetErrorName(result, &name);
  return name;
}

static void run(CUmodule module) {
  CUfunction function;
  struct {
    char tag;
    CUdeviceptr out;
  } arguments = {7};
  size_t bytes = sizeof arguments;
  void *extra[] = {CU_LAUNCH_PARAM_BUFFER_POINTER, &arguments, CU_LAUNCH_PARAM_BUFFER_SIZE, &bytes,
                   CU_LAUNCH_PARAM_END};
  int value = 0;
  cuMemAlloc(&arguments.out, sizeof value);
  cuMemsetD32(arguments.out, 1000, 1);
  cuModuleGetFunction(&function, module, "store");
  cuLaunchKernel(function, 1, 1, 1, 1, 1, 1, 0, nullptr, nullptr, extra);
  cuMemcpyDtoH(&value, arguments.out, sizeof value);
  cuModuleUnload(module);
  printf("%d, then %s\n", value,
         nameOf(cuLaunchKernel(function, 1, 1, 1, 1, 1, 1, 0, nullptr, nullptr, extra)));
}

static std::string compile(const char *source) {
  const char *header = "int twice(int x) { return 2 * x; }", *headerName = "some/twice.h";
  const char *options[] = {"--gpu-architecture=compute_80", "-default-device", "--device-int128", "-rdc=true"};
  nvrtcProgram program;
  nvrtcCreateProgram(&program, source, "my \"own\".cu", 1, &header, &headerName);
  const nvrtcResult result = nvrtcCompileProgram(program, 4, options);
  size_t bytes = 0;
  (result ? nvrtcGetProgramLogSize : nvrtcGetCUBINSize)(program, &bytes);
  std::string text(bytes, '\0');
  (result ? nvrtcGetProgramLog : nvrtcGetCUBIN)(program, &text[0]);
  nvrtcDestroyProgram(&program);
  return text;
}

static void lookUpNames() {
  nvrtcProgram program;
  nvrtcCreateProgram(&program, R"(namespace n { __device__ int total; }
    template <class T, int N> __global__ void add(T *) { n::total += N; })", "names.cu", 0, nullptr, nullptr);
  const char *expressions[] = {"add<float, 1 + 2>", "&n::total"}, *names[2] = {"", ""};
  for (const char *expression : expressions) nvrtcAddNameExpression(program, expression);
  size_t bytes = 0;
  nvrtcCompileProgram(program, 0, nullptr);
  for (int index : {0, 1}) nvrtcGetLoweredName(program, expressions[index], &names[index]);
  nvrtcGetPTXSize(program, &bytes);
  std::string image(bytes, '\0');
  nvrtcGetPTX(program, &image[0]);
  CUmodule module;
  CUfunction function;
  cuModuleLoadData(&module, image.c_str());
  printf("%s %s: %d %d\n", names[0], names[1], cuModuleGetFunction(&function, module, names[0]),
         cuModuleGetGlobal(nullptr, nullptr, module, names[1]));
  nvrtcDestroyProgram(&program);
}

// One image passes through the linker, and its kernel is launched twice from a captured graph.
static void linkAndCapture(std::string image) {
  CUlinkState link;
  void *linked;
  CUlibrary library;
  CUkernel kernel;
  CUfunction function;
  cuLinkCreate(0, nullptr, nullptr, &link);
  for (int round = 0; round < 2; round++)
    puts(nameOf(cuLinkAddData(link, CU_JIT_INPUT_PTX, &image[0], image.size(), "image", 0, nullptr, nullptr)));
  cuLinkComplete(link, &linked, nullptr);
  cuLibraryLoadData(&library, linked, nullptr, nullptr, 0, nullptr, nullptr, 0);
  cuLinkDestroy(link);
  cuLibraryGetKernel(&kernel, library, "store");
  cuKernelGetFunction(&function, kernel);
  char tag = 5;
  int value = 0;
  CUdeviceptr out, start = 0;
  void *arguments[] = {&tag, &out};
  CUstream stream;
  CUgraph graph;
  CUgraphExec runnable;
  cuMemAlloc(&out, 100);
  cuMemsetD32(out, 0, 1);
  cuStreamCreateWithPriority(&stream, 0, 0);
  cuStreamBeginCapture(stream, CU_STREAM_CAPTURE_MODE_GLOBAL);
  cuLaunchKernel(function, 1, 1, 1, 1, 1, 1, 0, stream, arguments, nullptr);
  cuStreamEndCapture(stream, &graph);
  cuGraphInstantiate(&runnable, graph, 0);
  for (int round = 0; round < 2; round++) cuGraphLaunch(runnable, stream);
  cuMemcpyDtoH(&value, out, sizeof value);
  size_t bytes = 0;
  CUmemorytype type = CU_MEMORYTYPE_HOST;
  std::string typeName;
  cuMemGetAddressRange(&start, &bytes, out + 40);
  cuPointerGetAttribute(&type, CU_POINTER_ATTRIBUTE_MEMORY_TYPE, out + 40);
  nvrtcGetTypeName<const int &>(&typeName);
  printf("%d in %zu bytes of kind %d, %d; %s.\n", value, bytes, type, start == out, typeName.c_str());
}

int main(int, char **arguments) {
  setbuf(stdout, nullptr);
  CUcontext context;
  CUmodule module;
  cuInit(0);
  cuCtxCreate(&context, 0, 0);
  // CHECK: 1007, then CUDA_ERROR_INVALID_HANDLE
  cuModuleLoad(&module, arguments[1]);
  run(module);
  // CHECK: cuport: cannot load a module: {{.*}} cuport-cc -fatbin
  // CHECK-COUNT-2: CUDA_ERROR_INVALID_IMAGE
  puts(nameOf(cuModuleLoad(&module, arguments[2])));
  puts(nameOf(cuModuleLoadData(&module, ".version 8.0\n.target sm_80\n")));
  // CHECK: 1014
  const std::string image = compile(R"(#include "some/twice.h"
    extern "C" __global__ void store(char tag, int *out) { *out += twice(tag); })");
  cuModuleLoadData(&module, image.c_str());
  run(module);
  // CHECK: CUDA_SUCCESS
  // CHECK: cuport: the driver API links one kernel image
  // CHECK-NEXT: CUDA_ERROR_NOT_SUPPORTED
  // CHECK-NEXT: 20 in 100 bytes of kind 2, 1; int const&.
  linkAndCapture(image);
  // CHECK: my "own".cu:2:{{.*}} error: {{.*}}missing
  puts(compile("\n__global__ void broken() { missing(); }").c_str());
  // CHECK: _Z3addIfLi3EEvPT_ _ZN1n5totalE: 0 0
  lookUpNames();
  // CHECK: NVML: 0 1, 6
  char busId[16];
  nvmlDevice_t device;
  unsigned megahertz = 0;
  cudaDeviceProp properties;
  cudaGetDeviceProperties(&properties, 0);
  cudaDeviceGetPCIBusId(busId, sizeof busId, 0);
  const nvmlReturn_t found = nvmlDeviceGetHandleByPciBusId(busId, &device);
  nvmlDeviceGetClockInfo(device, NVML_CLOCK_SM, &megahertz);
  printf("NVML: %d %d, %d\n", found, megahertz * 1000 == properties.clockRate,
         nvmlDeviceGetHandleByPciBusId("0000:7F:00.0", &device));
  return cuCtxDestroy(context);
}
