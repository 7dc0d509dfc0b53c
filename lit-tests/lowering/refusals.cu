// What has no translation is an error at the user's line, but only if a kernel reaches it.
// RUN: not cuport-translate -w %s -o %t.cl 2>&1 | FileCheck %s --implicit-check-not=error:

__device__ void neverCalled() { asm volatile("wgmma.fence.sync.aligned;"); }
__device__ void onlyIf(bool isWanted) {
  if (isWanted) asm volatile("setmaxnreg.inc.sync.aligned.u32 232;");
}
__global__ void fine() { onlyIf(false); }

__device__ int undefined(int);

__global__ void refused(int *out) {
  // CHECK: refusals.cu:[[@LINE+2]]:3: error: inline PTX: the instruction 'barrier.cluster.arrive' has no translation to OpenCL
  // CHECK-NEXT: note: in 'refused'; write this in CUDA C++, under #ifdef __CUPORT__
  asm volatile("barrier.cluster.arrive;");
  // CHECK: [[@LINE+1]]:3: error: inline PTX: the instruction 'add.u32.magic' has no translation
  asm volatile("add.u32.magic %0, %0, 1;" : "+r"(*out));
  // CHECK: [[@LINE+1]]:3: error: inline PTX: '%gridid' is neither declared nor a special register
  asm volatile("mov.u32 %0, %%gridid;" : "=r"(*out));
  // CHECK: [[@LINE+1]]:3: error: inline PTX: expected ';' before the end
  asm volatile("mov.u32 %0, 1" : "=r"(*out));
  // CHECK: [[@LINE+1]]:3: error: inline PTX: '%0' has 32 bits, where the instruction gives 64
  asm volatile("mov.u64 %0, 1;" : "=r"(*out));
  // CHECK: [[@LINE+1]]:3: error: inline PTX: 'add.u32' lacks an operand
  asm volatile("add.u32 %0, 1;" : "=r"(*out));
  // CHECK: [[@LINE+1]]:3: error: inline PTX: the label 'elsewhere' must be in the same asm statement
  asm volatile("bra elsewhere;");
  // CHECK: [[@LINE+1]]:10: error: device function 'undefined' has no definition
  *out = undefined(1);
}
