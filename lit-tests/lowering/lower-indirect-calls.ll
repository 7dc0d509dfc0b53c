; RUN: cuport-opt --passes=lower-indirect-calls %s | FileCheck %s
target datalayout = "e-i64:64-i128:128-v16:16-v32:32-n16:32:64"
target triple = "nvptx64-nvidia-cuda"

; CHECK: @table = global ptr inttoptr (i64 [[#PLAIN:]] to ptr)
@table = global ptr @plain
@otherType = global ptr @wide
@_ZTV1A = constant { [4 x ptr] } { [4 x ptr] [ptr null, ptr null, ptr @first, ptr @second] }
@object = global ptr getelementptr (i8, ptr @_ZTV1A, i64 16)

declare i32 @plain(ptr)
declare i32 @first(ptr)
declare i32 @second(ptr)
declare i64 @wide(ptr)

; A virtual call reaches only its own slot.
; CHECK-LABEL: @virtual(
; CHECK: i64 [[#PLAIN]], label %plain
; CHECK-NEXT: label %second
; CHECK-NEXT: ]
; CHECK: call void @__cuport_fail({{.*}}, i32 719,
; CHECK: call i32 @second(ptr %this)
define i32 @virtual(ptr %this) {
  %methods = load ptr, ptr %this
  %slot = getelementptr ptr, ptr %methods, i64 1
  %method = load ptr, ptr %slot
  %result = call i32 %method(ptr %this)
  ret i32 %result
}

; CHECK-LABEL: @any(
; CHECK: label %plain
; CHECK-NEXT: label %first
; CHECK-NEXT: label %second
; CHECK-NEXT: ]
define i32 @any(ptr %function) {
  %result = call i32 %function(ptr null)
  ret i32 %result
}
