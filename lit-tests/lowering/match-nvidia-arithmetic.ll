; RUN: cuport-opt --passes=match-nvidia-arithmetic %s | FileCheck %s
target datalayout = "e-i64:64-i128:128-v16:16-v32:32-n16:32:64"
target triple = "nvptx64-nvidia-cuda"

; CHECK-LABEL: @unknown(
; CHECK-DAG: icmp ult i32 %count, 32
; CHECK-DAG: call i32 @llvm.fptosi.sat.i32.f32
define i32 @unknown(float %real, i32 %count) {
  %whole = fptosi float %real to i32
  %shifted = shl i32 %whole, %count
  ret i32 %shifted
}

; CHECK-LABEL: @bounded(
; CHECK-NOT: select
define i32 @bounded(i32 %x, i32 %count) {
  %low = and i32 %count, 31
  %shifted = shl i32 %x, %low
  ret i32 %shifted
}
