#include "translator/block/Scheduler.h"

#include "translator/block/MeetAcrossBranches.h"
#include "translator/block/PlaceMemory.h"
#include "translator/support/AddressSpaces.h"
#include "translator/support/Kernels.h"

using namespace llvm;

namespace cuport::block {
namespace {

using After = Region::After;

/// A block that has spun this often may be waiting for one that has not started.
constexpr unsigned kRoundsBeforeStall = 16;

bool hasMeetings(const Regions &regions) {
  return any_of(regions.all, [](const Region &each) { return each.after == After::Meeting; });
}

void repeatWhile(Emitter &emit, function_ref<Term()> body) {
  emit.loop(emit.getTrue(), [](Term goesOn) { return goesOn; }, [&](Term) { return body(); });
}

void runInTurns(Emitter &emit, Worker &worker, const Regions &regions, const Plan &plan,
                unsigned region, function_ref<void(unsigned, Value *)> pause) {
  Term resumes = emit.variable(emit.getInt1Ty(), "resumes");
  Term goesOn = emit.variable(emit.getInt1Ty(), "goesOn");
  resumes.store(emit.getFalse());
  repeatWhile(emit, [&] {
    Term isLater = resumes.load(emit.getInt1Ty());
    goesOn.store(emit.getFalse());
    forEachGang(emit, plan.layout, worker.distinctThreads, [&](const Gang &gang) {
      Term wantsTurn = stateOf(emit, worker, plan, gang).offset(plan.turnOffset);
      auto ask = [&] {
        wantsTurn.store(emit.i32(1));
        goesOn.store(emit.getTrue());
      };
      emit.ifThen((wantsTurn.load(emit.getInt32Ty()) != 0) | ~isLater, [&] {
        wantsTurn.store(emit.i32(0));
        runRegion(emit, worker, regions, plan, region, gang, {pause, nullptr, isLater, ask});
      });
    });
    resumes.store(emit.getTrue());
    return goesOn.load(emit.getInt1Ty());
  });
}

/// The first gang of each few rows takes those below it along, as many as have registers for sums.
void runRowsJointly(Emitter &emit, Worker &worker, const Regions &regions, const Plan &plan,
                    unsigned region, function_ref<void(unsigned, Value *)> pause) {
  constexpr uint64_t kMostSumBytes = 16;
  const unsigned rows = plan.layout == Layout::Tiles ? kParts : 1;
  const uint64_t sumBytes = plan.jointPaths[region]->sumBytes;
  Term width = emit(worker.distinctThreads[0]), height = emit(worker.distinctThreads[1]);
  Term gangsInRow = plan.layout == Layout::Tiles ? emit.i32(1) : width >> Log2_32(kWarpSize);
  Term isFull = plan.layout == Layout::Tiles ? width == kPartLanes : emit(emit.getTrue());
  Term room = emit.helper("room_for_sums", emit.getInt32Ty());
  // The gang that runs next has the lowest bit.
  Term done = emit.variable(emit.getInt64Ty(), "done");
  done.store(emit.i64(0));
  forEachGang(emit, plan.layout, worker.distinctThreads, [&](const Gang &first) {
    Term y = emit(first.first[1]);
    for (unsigned count = 2; count * sumBytes <= kMostSumBytes; count *= 2) {
      Term fits = (room == count * sumBytes) & isFull & ((y & (count * rows - 1)) == 0) &
                  (y + count * rows <= height);
      emit.ifThen(fits, [&] {
        SmallVector<Gang> gangs;
        Term all = emit.i64(0);
        for (unsigned each = 0; each < count; ++each) {
          gangs.push_back({gangsInRow * each + first.number,
                           emit.i32(UINT32_MAX),
                           {first.first[0], y + each * rows, first.first[2]}});
          all = (emit.i64(1) << (gangsInRow * each).resize(64)) | all;
        }
        Term hasRun =
            runRegionJointly(emit, worker, regions, plan, region, gangs, {pause, nullptr});
        done.store(done.load(all.type()) | hasRun.choose(all, emit.i64(0)));
      });
    }
    emit.ifThen((done.load(emit.getInt64Ty()) & 1) == 0,
                [&] { runRegion(emit, worker, regions, plan, region, first, {pause, nullptr}); });
    done.store(done.load(emit.getInt64Ty()) >> 1);
  });
}

} // namespace

void runInStep(Emitter &emit, Worker &worker, const Regions &regions, const Plan &plan) {
  worker.commonSlots.clear();
  Term next = emit.variable(emit.getInt32Ty(), "region"), end = emit.i32(regions.all.size());
  for (auto [number, slot] : enumerate(regions.slots))
    if (slot.isSameInBlock && plan.slotShapes[number].isUniform() && !slot.type->isStructTy()) {
      Type *type = slot.type->isPointerTy() ? emit.getPtrTy(kGlobalSpace) : slot.type;
      emit(worker.commonSlots[number].variable = emit.variable(type, "kept"))
          .store(Constant::getNullValue(type));
    }
  auto runAll = [&](unsigned region) {
    for (uint64_t number = 0; number < regions.slots.size(); ++number)
      if (auto slot = worker.commonSlots.find(number); slot != worker.commonSlots.end())
        slot->second.before =
            emit(slot->second.variable)
                .load(cast<AllocaInst>(slot->second.variable)->getAllocatedType());
    next.store(end);
    auto pause = [&](unsigned target, Value *) { next.store(emit.i32(target)); };
    if (plan.loopsInTurns[region].loop)
      return runInTurns(emit, worker, regions, plan, region, pause);
    if (plan.jointPaths[region] && worker.distinctThreads[1] != emit.getInt32(1))
      return runRowsJointly(emit, worker, regions, plan, region, pause);
    forEachGang(emit, plan.layout, worker.distinctThreads, [&](const Gang &gang) {
      runRegion(emit, worker, regions, plan, region, gang, {pause, nullptr});
    });
  };
  Term hasAborted = emit.variable(emit.getInt1Ty(), "aborted");
  worker.hasAborted = hasAborted;
  auto run = [&](unsigned region) {
    hasAborted.store(emit.getFalse());
    runAll(region);
    next.store(hasAborted.load(emit.getInt1Ty()).choose(end, next.load(end.type())));
  };
  run(0);
  if (regions.all.size() == 1) return;
  repeatWhile(emit, [&] {
    for (unsigned region = 1; region < regions.all.size(); ++region)
      emit.ifThen(next.load(end.type()) == region, [&] { run(region); });
    return next.load(end.type()) != end;
  });
}

uint64_t LaneQueues::queueBytesFor(const Regions &regions) {
  return (2 * regions.all.size() + kFirstOfRegions) * kMaxGangs * sizeof(uint32_t);
}

uint64_t LaneQueues::bytesFor(const Regions &regions) {
  return queueBytesFor(regions) + (hasMeetings(regions) ? kMaxGangs * kBoardBytes : 0);
}

Term LaneQueues::board(Value *gang) {
  return emit(memory).offset(emit(gang).resize(64) * kBoardBytes + queueBytesFor(regions));
}

Term LaneQueues::entry(uint64_t queue, Value *gang) {
  return emit(memory).offset((emit(gang).resize(64) + queue * kMaxGangs) * sizeof(uint32_t));
}

void LaneQueues::clear() {
  emit.loop(
      emit.i32(0), [&](Term word) { return word < queueBytesFor(regions) / sizeof(uint32_t); },
      [&](Term word) {
        entry(0, word).store(emit.i32(0));
        return word + 1;
      });
}

Term LaneQueues::anyOf(ArrayRef<Value *> flags, function_ref<bool(const Region &)> counts) {
  Term any = emit(emit.getFalse());
  for (auto [region, flag] : zip(regions.all, flags))
    if (counts(region)) any = emit(flag).load(any.type()) | any;
  return any;
}

void LaneQueues::runQueue(Worker &worker, const Plan &plan, unsigned region) {
  Type *word = emit.getInt32Ty();
  auto add = [&](Term queue, Value *lanes) { queue.store(queue.load(word) | lanes); };
  forEachGang(emit, plan.layout, worker.distinctThreads, [&](Gang gang) {
    auto pause = [&](unsigned target, Value *lanes) {
      bool isYield = regions.all[target].isYield();
      add(isYield ? ready(target, gang.number) : waiting(target, gang.number), lanes);
      emit(isYield ? hasReady[target] : hasWaiting[target]).store(emit.getTrue());
      if (regions.all[target].after == After::Spinning) add(spinning(gang.number), lanes);
      if (regions.all[target].after == After::Meeting) add(meeting(gang.number), lanes);
    };
    auto ownBoard = [&]() -> Value * { return board(gang.number); };
    auto run = [&] { runRegion(emit, worker, regions, plan, region, gang, {pause, ownBoard}); };
    if (region == 0) return run();
    const After after = regions.all[region].after;
    Term lanes = ready(region, gang.number).load(word);
    if (after == After::Meeting) {
      // Lanes that are still among those at meetings must wait on.
      Term staying = lanes & meeting(gang.number).load(word);
      lanes = lanes & ~staying;
      emit(hasReady[region]).store(emit(hasReady[region]).load(emit.getInt1Ty()) | (staying != 0));
    }
    emit.ifThen(lanes != 0, [&] {
      auto remove = [&](Term queue) { queue.store(queue.load(word) & ~lanes); };
      remove(ready(region, gang.number));
      if (after == After::Spinning) remove(spinning(gang.number));
      if (plan.layout != Layout::Single) gang.mask = lanes;
      run();
    });
  });
}

void LaneQueues::settle(Worker &worker, const Plan &plan) {
  forEachGang(emit, plan.layout, worker.distinctThreads, [&](const Gang &gang) {
    Term lanes = meeting(gang.number).load(emit.getInt32Ty());
    emit.ifThen(lanes != 0, [&] {
      Term absent = spinning(gang.number).load(lanes.type());
      meeting(gang.number).store(lanes & ~settleMeetings(emit, board(gang.number), lanes, absent));
    });
  });
}

void LaneQueues::release(Worker &worker, const Plan &plan, unsigned region) {
  forEachGang(emit, plan.layout, worker.distinctThreads, [&](const Gang &gang) {
    ready(region, gang.number).store(waiting(region, gang.number).load(emit.getInt32Ty()));
    waiting(region, gang.number).store(emit.i32(0));
  });
  emit(hasWaiting[region]).store(emit.getFalse());
  emit(hasReady[region]).store(emit.getTrue());
}

Value *LaneQueues::run(Worker &worker, const Plan &plan, Value *resumes, bool mayStall) {
  Type *flag = emit.getInt1Ty();
  for (auto *flags : {&hasReady, &hasWaiting}) {
    flags->resize(regions.all.size());
    for (Value *&each : *flags)
      emit(each = emit.variable(flag, flags == &hasReady ? "ready" : "waiting"))
          .store(emit.getFalse());
  }
  auto forEachAfter = [&](After after, function_ref<void(unsigned)> visit) {
    for (auto [number, region] : enumerate(regions.all))
      if (region.after == after) visit(number);
  };
  auto releaseAll = [&](After after) {
    forEachAfter(after, [&](unsigned region) {
      emit.ifThen(emit(hasWaiting[region]).load(flag), [&] { release(worker, plan, region); });
    });
  };
  emit.ifThen(~emit(resumes), [&] { runQueue(worker, plan, 0); });
  emit.ifThen(resumes, [&] {
    // The flags did not last, and an empty queue does no harm.
    for (auto [region, ready, waiting] : drop_begin(zip(regions.all, hasReady, hasWaiting)))
      emit(region.isYield() ? ready : waiting).store(emit.getTrue());
    releaseAll(After::GridBarrier);
  });
  auto isRunnable = [&] { return anyOf(hasReady, [](const Region &) { return true; }); };
  auto isSpinning = [&] {
    return anyOf(hasReady, [](const Region &each) { return each.after == After::Spinning; });
  };
  Term spins = emit.variable(emit.getInt32Ty(), "spins");
  spins.store(emit.i32(0));
  repeatWhile(emit, [&] {
    if (hasMeetings(regions)) settle(worker, plan);
    // A barrier opens when every thread has ended or waits at one.
    emit.ifThen(~isRunnable(), [&] { releaseAll(After::BlockBarrier); });
    Term runs = isRunnable();
    for (unsigned region = 1; region < regions.all.size(); ++region)
      emit.ifThen(emit(hasReady[region]).load(flag), [&] {
        emit(hasReady[region]).store(emit.getFalse());
        runQueue(worker, plan, region);
      });
    if (!mayStall) return runs;
    Term spun = spins.load(emit.getInt32Ty()) + isSpinning().resize(32);
    spins.store(spun);
    return runs & (spun < kRoundsBeforeStall);
  });
  return anyOf(hasWaiting, [](const Region &each) { return each.after == After::GridBarrier; }) |
         isSpinning();
}

} // namespace cuport::block
