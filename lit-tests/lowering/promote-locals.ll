; RUN: cuport-opt --passes=promote-locals %s | FileCheck %s
target datalayout = "e-i64:64-i128:128-v16:16-v32:32-n16:32:64"
target triple = "nvptx64-nvidia-cuda"

; The lanes that set nothing must not seem to be absent.
; CHECK: phi i32 [ %loaded, %set ], [ 0, %entry ]
define i32 @setInOneLane(i1 %isFirst, ptr %from) {
entry:
  %value = alloca i32
  br i1 %isFirst, label %set, label %end
set:
  %loaded = load i32, ptr %from
  store i32 %loaded, ptr %value
  br label %end
end:
  %result = load i32, ptr %value
  ret i32 %result
}
