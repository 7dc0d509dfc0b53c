#include "translator/lower/LowerVotingBarriers.h"

#include "translator/lower/builder/Emitter.h"
#include "translator/support/AddressSpaces.h"

#include <llvm/IR/IntrinsicInst.h>
#include <llvm/IR/IntrinsicsNVPTX.h>
#include <llvm/IR/Module.h>

using namespace llvm;

namespace cuport {
namespace {

void countVotes(IntrinsicInst &vote, GlobalVariable &counter) {
  Emitter emit(vote);
  auto barrier = [&] { emit.intrinsic(Intrinsic::nvvm_barrier0, emit.getVoidTy()); };
  Term votes = emit(emit.CreateAddrSpaceCast(&counter, emit.getPtrTy()));
  // `and` counts those against.
  bool isAnd = vote.getIntrinsicID() == Intrinsic::nvvm_barrier0_and;
  Term counts = isAnd ? emit(vote.getOperand(0)) == 0 : emit(vote.getOperand(0)) != 0;
  barrier(); // Others may still be reading the previous count.
  votes.store(emit.i32(0));
  barrier();
  emit.ifThen(counts, [&] {
    emit.CreateAtomicRMW(AtomicRMWInst::Add, votes, emit.i32(1), {}, AtomicOrdering::Monotonic);
  });
  barrier();
  Term count = votes.load(emit.getInt32Ty());
  if (vote.getIntrinsicID() != Intrinsic::nvvm_barrier0_popc)
    count = (isAnd ? count == 0 : count != 0).resize(32);
  replace(vote, count);
}

} // namespace

void lowerVotingBarriers(Module &module, PassContext &) {
  GlobalVariable *counter = nullptr;
  Type *word = Type::getInt32Ty(module.getContext());
  for (Intrinsic::ID id :
       {Intrinsic::nvvm_barrier0_popc, Intrinsic::nvvm_barrier0_and, Intrinsic::nvvm_barrier0_or})
    for (CallInst *call : callsOf(module.getFunction(Intrinsic::getName(id)))) {
      if (!counter)
        counter = new GlobalVariable(module, word, false, GlobalValue::InternalLinkage,
                                     UndefValue::get(word), "votes", nullptr,
                                     GlobalValue::NotThreadLocal, kSharedSpace);
      countVotes(*cast<IntrinsicInst>(call), *counter);
    }
}

} // namespace cuport
