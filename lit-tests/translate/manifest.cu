// RUN: cuport-translate %s -o %t.json 2>&1 | FileCheck %s --check-prefix=SUMMARY
// RUN: python3 -m json.tool --compact %t.json | FileCheck %s
// RUN: cuport-translate -q %s --emit=manifest | diff - %t.json

// SUMMARY: manifest.cu: translated 1 kernel: scale
// SUMMARY-NEXT: scale: needs double precision

// CHECK: "format":"cuport-manifest","version":1
// CHECK-SAME: "buildOptions":"-cl-std=CL1.2 -cl-fp32-correctly-rounded-divide-sqrt"
// CHECK-SAME: "name":"scale"
// CHECK-SAME: {"name":"out","type":"float *","size":8,"addressSpace":"global","const":false,
// CHECK-SAME: {"name":"in","type":"const float *","size":8,"addressSpace":"global","const":true,
// CHECK-SAME: {"name":"shift","type":"double","size":8,"addressSpace":"private",
// CHECK-SAME: "role":"symbol","symbol":"factor"
// CHECK-SAME: "staticSharedBytes":256,"features":["fp64","exact-divide"]
// CHECK-SAME: "form":"thread","globalSize":"grid * block","localSize":"block","maxThreadsPerBlock":64
// CHECK-SAME: "symbols":[{"name":"factor","cudaName":"factor","size":4,"alignment":4,"initialBytes":"0000c03f"
__constant__ float factor = 1.5f;

__global__ void __launch_bounds__(64) scale(float *out, const float *in, double shift) {
  __shared__ float tile[64];
  tile[threadIdx.x] = in[threadIdx.x] / factor;
  __syncthreads();
  out[threadIdx.x] = tile[63 - threadIdx.x] + shift;
}
