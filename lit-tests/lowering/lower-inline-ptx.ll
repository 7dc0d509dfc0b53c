; RUN: cuport-opt --passes=lower-inline-ptx,drop-unreachable,promote-locals,inline-calls %s | FileCheck %s
target datalayout = "e-i64:64-i128:128-v16:16-v32:32-n16:32:64"
target triple = "nvptx64-nvidia-cuda"

; CHECK-LABEL: @guarded(
; CHECK: [[IS:%.*]] = icmp slt i32 %x, 12
; CHECK: br i1 [[IS]]
; CHECK: [[AT:%.*]] = getelementptr i8, ptr %out, i64 8
; CHECK: store i32 %x, ptr [[AT]]
define void @guarded(ptr %out, i32 %x) {
  call void asm sideeffect "{ .reg .pred p; setp.lt.s32 p, $1, 3 * $2; @p st.u32 [$0 + 8], $1; }", "l,r,n"(ptr %out, i32 %x, i32 4)
  ret void
}

; The flag crosses functions, and ends up in no memory.
; CHECK-LABEL: @carry(
; CHECK-NOT: alloca
; CHECK: [[SUM:%.*]] = add i32 %x, %y
; CHECK: [[FLAG:%.*]] = icmp ult i32 [[SUM]], %x
; CHECK: [[WORD:%.*]] = zext i1 [[FLAG]] to i32
; CHECK: store i32 [[WORD]], ptr %out
define void @carry(ptr %out, i32 %x, i32 %y) {
  %low = call i32 asm sideeffect "add.cc.u32 $0, $1, $2;", "=r,r,r"(i32 %x, i32 %y)
  %high = call i32 @takeCarry()
  store i32 %high, ptr %out
  ret void
}

define i32 @takeCarry() {
  %flag = call i32 asm sideeffect "addc.u32 $0, 0, 0;", "=r"()
  ret i32 %flag
}

!nvvm.annotations = !{!0, !1}
!0 = !{ptr @guarded, !"kernel", i32 1}
!1 = !{ptr @carry, !"kernel", i32 1}
