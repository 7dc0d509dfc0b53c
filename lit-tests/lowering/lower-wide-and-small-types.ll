; RUN: cuport-opt --passes=drop-unreachable,lower-wide-and-small-types %s | FileCheck %s
target datalayout = "e-i64:64-i128:128-v16:16-v32:32-n16:32:64"
target triple = "nvptx64-nvidia-cuda"

; CHECK-LABEL: @wide(
; CHECK-NOT: i128
; CHECK: [[HIGH:%.*]] = call i64 @__cuport_multiply_high_unsigned(i64 %a, i64 %b)
; CHECK-NEXT: store i64 [[HIGH]], ptr %out
define void @wide(ptr %out, i64 %a, i64 %b) {
  %left = zext i64 %a to i128
  %right = zext i64 %b to i128
  %product = mul i128 %left, %right
  %shifted = lshr i128 %product, 64
  %high = trunc i128 %shifted to i64
  store i64 %high, ptr %out
  ret void
}

; The byte after a value of three is not touched.
; CHECK-LABEL: @odd(
; CHECK: store i16 {{.*}}, ptr %out
; CHECK: store i8
; CHECK-NEXT: ret void
define void @odd(ptr %out, i32 %x) {
  %three = trunc i32 %x to i24
  store i24 %three, ptr %out, align 4
  ret void
}

; CHECK-LABEL: @small(
; CHECK: load i16
; CHECK: call float @__cuport_f16_to_f32
; CHECK: fmul float {{.*}}, 1.5
; CHECK: call i16 @__cuport_f32_to_f16
define void @small(ptr %out) {
  %value = load half, ptr %out
  %scaled = fmul half %value, 1.5
  store half %scaled, ptr %out
  ret void
}

; CHECK-LABEL: @vector(
; CHECK-COUNT-2: fadd float
; CHECK-COUNT-2: store float
define void @vector(ptr %out) {
  %pair = load <2 x float>, ptr %out
  %sum = fadd <2 x float> %pair, <float 1.0, float 2.0>
  store <2 x float> %sum, ptr %out
  ret void
}

; CHECK-LABEL: @plain(
; CHECK-NEXT: atomicrmw add ptr %out, i32 1
; CHECK-NEXT: ret void
define void @plain(ptr %out) {
  atomicrmw add ptr %out, i32 1 monotonic
  ret void
}

!nvvm.annotations = !{!0, !1, !2, !3, !4}
!0 = !{ptr @wide, !"kernel", i32 1}
!1 = !{ptr @odd, !"kernel", i32 1}
!2 = !{ptr @small, !"kernel", i32 1}
!3 = !{ptr @vector, !"kernel", i32 1}
!4 = !{ptr @plain, !"kernel", i32 1}
