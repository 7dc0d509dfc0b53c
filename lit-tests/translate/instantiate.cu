// RUN: cuport-translate %s --instantiate 'ops::sum<float, 4>' --instantiate='ops::sum<long, 2>' \
// RUN:   2> %t.log | FileCheck %s
// RUN: FileCheck %s --check-prefix=UNUSED < %t.log
// CHECK-DAG: __kernel void {{.*}}sum{{.*}}(__global float *values)
// CHECK-DAG: __kernel void {{.*}}sum{{.*}}(__global long *values)
namespace ops {
template <class T, int Count> __global__ void sum(T *values) {
  for (int i = 1; i < Count; ++i) values[0] += values[i];
}
} // namespace ops

// UNUSED-NOT: warning
// UNUSED: instantiate.cu:[[@LINE+1]]:{{[0-9]+}}: warning: template kernel 'clear' is left out
template <class T> static __global__ void clear(T *value) { *value = 0; }

// With nothing to translate, or a name that is wrong, there is no output.
// RUN: rm -f %t.cl
// RUN: not cuport-translate %s -o %t.cl 2>&1 | FileCheck %s --check-prefix=NONE
// NONE: error: '{{.*}}instantiate.cu' has no kernel to translate
// RUN: not cuport-translate %s -o %t.cl --instantiate 'total<int>' 2>&1 \
// RUN:   | FileCheck %s --check-prefix=UNKNOWN
// UNKNOWN: --instantiate:1:{{.*}} error: use of undeclared identifier 'total'
// RUN: not cuport-translate %s -o %t.cl --instantiate 'clear<int>; } int x = a<b>' 2>&1 \
// RUN:   | FileCheck %s --check-prefix=CODE
// CODE: error: '--instantiate' takes a kernel and its template arguments
// RUN: test ! -e %t.cl
