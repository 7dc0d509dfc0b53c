; RUN: cuport-opt --passes=lower-device-services %s | FileCheck %s
target datalayout = "e-i64:64-i128:128-v16:16-v32:32-n16:32:64"
target triple = "nvptx64-nvidia-cuda"

@format = private constant [4 x i8] c"%d\0A\00"
declare i32 @vprintf(ptr, ptr)

; CHECK-LABEL: @print(
; CHECK: [[BITS:%.*]] = sext i32 %x to i64
; CHECK: call i32 @__cuport_begin_record({{.*}}, i32 24, i32 1, i32 0)
; CHECK: store i64 [[BITS]]
; CHECK: ret i32 1
define i32 @print(i32 %x) {
  %packed = alloca { i32 }
  store i32 %x, ptr %packed
  %count = call i32 @vprintf(ptr @format, ptr %packed)
  ret i32 %count
}

; CHECK-LABEL: @trap(
; CHECK: call void @__cuport_fail({{.*}}, i32 719, i64 0)
; CHECK-NEXT: call void @__cuport_exit()
define void @trap() {
  call void @llvm.trap()
  unreachable
}
