// NVRTC finds a header beside the file that the program is named after.
// RUN: mkdir -p %t.folder && echo '#define FOUND 1' > %t.folder/beside.h
// RUN: cuport-cc %s -lnvrtc -o %t
// RUN: %t %t.folder/kernel.cu
// RUN: cd %t.folder && %t kernel.cu
// RUN: not %t kernel.cu --no-source-include
#include <nvrtc.h>

int main(int count, char **arguments) {
  nvrtcProgram program;
  nvrtcCreateProgram(&program, "#include \"beside.h\"\n__device__ int found = FOUND;", arguments[1],
                     0, nullptr, nullptr);
  return nvrtcCompileProgram(program, count - 2, arguments + 2);
}
