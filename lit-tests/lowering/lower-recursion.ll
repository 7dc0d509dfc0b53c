; RUN: cuport-opt --passes=lower-recursion %s | FileCheck %s
target datalayout = "e-i64:64-i128:128-v16:16-v32:32-n16:32:64"
target triple = "nvptx64-nvidia-cuda"

; Only what is needed after the call is saved: 8192 bytes hold 1024 frames of two words.
; CHECK: @returnTo = internal global [1024 x i32]
; CHECK-NEXT: @kept_stack = internal global [1024 x i32]
; CHECK-NOT: _stack =

; CHECK-LABEL: define i32 @tail(
; CHECK-NOT: call
define i32 @tail(i32 %n) {
  %isDone = icmp eq i32 %n, 0
  br i1 %isDone, label %done, label %again
again:
  %less = lshr i32 %n, 1
  %result = call i32 @tail(i32 %less)
  ret i32 %result
done:
  ret i32 7
}

; CHECK-LABEL: define i32 @deep(
; CHECK: call void @deep.loop(i32 1)
; CHECK-LABEL: define internal void @deep.loop(
; CHECK-NOT: call {{.*}} @deep
; CHECK: icmp uge i32 %depth{{.*}}, 1023
; CHECK-NOT: call {{.*}} @deep
define i32 @deep(i32 %n) {
  %isDone = icmp eq i32 %n, 0
  br i1 %isDone, label %done, label %again
again:
  %kept = mul i32 %n, %n
  %less = sub i32 %n, 1
  %inner = call i32 @deep(i32 %less)
  %result = sub i32 %kept, %inner
  ret i32 %result
done:
  ret i32 7
}
