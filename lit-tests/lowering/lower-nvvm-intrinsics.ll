; RUN: cuport-opt --passes=lower-nvvm-intrinsics %s | FileCheck %s
target datalayout = "e-i64:64-i128:128-v16:16-v32:32-n16:32:64"
target triple = "nvptx64-nvidia-cuda"

; CHECK-LABEL: @all(
; CHECK: [[NO:%.*]] = xor i1 %vote, true
; CHECK: [[AGAINST:%.*]] = call i32 @llvm.nvvm.vote.ballot.sync(i32 %mask, i1 [[NO]])
; CHECK: icmp eq i32 [[AGAINST]], 0
define i1 @all(i32 %mask, i1 %vote) {
  %result = call i1 @llvm.nvvm.vote.all.sync(i32 %mask, i1 %vote)
  ret i1 %result
}

; CHECK-LABEL: @cluster(
; CHECK: call void @__cuport_refuse
define i32 @cluster() {
  %rank = call i32 @llvm.nvvm.read.ptx.sreg.cluster.ctarank()
  ret i32 %rank
}
