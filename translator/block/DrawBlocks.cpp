#include "translator/block/DrawBlocks.h"

using namespace llvm;

namespace cuport::block {
namespace {

/// Enough to even out the workers' loads, and few enough that drawing one costs nothing.
constexpr uint64_t kChunksPerWorker = 16;

} // namespace

BlockDrawer::BlockDrawer(Emitter &emit, Worker &worker, Term ticket, Term workers)
    : emit(emit), worker(worker), ticket(ticket), workers(workers.resize(64)), blocks(emit.i64(1)) {
  for (Value *size : worker.gridSize) blocks = emit(size).resize(64) * blocks;
}

Term BlockDrawer::draw() {
  return emit(emit.CreateAtomicRMW(AtomicRMWInst::Add, ticket, emit.i32(1), {},
                                   AtomicOrdering::Monotonic))
      .resize(64);
}

/// Each worker draws one ticket too many, and whoever draws the last leaves the counter at zero.
void BlockDrawer::resetTicket(Term lastDrawn, Term tickets) {
  emit.ifThen(lastDrawn == tickets + workers - 1, [&] { ticket.store(emit.i32(0)); });
}

std::array<Value *, 3> BlockDrawer::indicesOf(Term block) {
  std::array<Value *, 3> indices{};
  for (auto [index, size] : zip(indices, worker.gridSize)) {
    index = block.apply(Instruction::URem, emit(size).resize(64)).resize(32);
    block = block.apply(Instruction::UDiv, emit(size).resize(64));
  }
  return indices;
}

void BlockDrawer::runOne(Term block, function_ref<void()> body) {
  worker.blockIndex = indicesOf(block.resize(64));
  body();
}

void BlockDrawer::runRange(Term first, Term end, function_ref<void()> body) {
  Type *word = emit.getInt32Ty();
  std::array<Value *, 3> counters = indicesOf(first);
  for (auto [axis, counter] : enumerate(counters)) {
    Term variable = emit.variable(word, Twine("blockIdx") + Twine("XYZ"[axis]));
    variable.store(std::exchange(counter, variable));
  }
  emit.loop(
      first, [&](Term block) { return block < end; },
      [&](Term block) {
        for (auto [index, counter] : zip(worker.blockIndex, counters))
          index = emit(counter).load(word);
        body();
        Term carry = emit.i32(1);
        for (auto [index, counter, size] : zip(worker.blockIndex, counters, worker.gridSize)) {
          Term next = emit(index) + carry, wraps = next == size;
          emit(counter).store(wraps.choose(emit.i32(0), next));
          carry = wraps.resize(32);
        }
        return block + 1;
      });
}

void BlockDrawer::runAll(bool oneByOne, function_ref<void()> body) {
  Term size =
      oneByOne ? emit.i64(1) : blocks.apply(Instruction::UDiv, workers * kChunksPerWorker) + 1;
  Term chunks = (blocks + size - 1).apply(Instruction::UDiv, size);
  Term last = emit.loop(
      draw(), [&](Term chunk) { return chunk < chunks; },
      [&](Term chunk) {
        Term first = chunk * size;
        runRange(first, (first + size).min(blocks), body);
        return draw();
      });
  resetTicket(last, chunks);
}

void BlockDrawer::runInPlaces(const Places &places) {
  constexpr uint64_t kEmpty = UINT64_MAX;
  Type *word = emit.getInt32Ty(), *wide = emit.getInt64Ty();
  Term last = emit.variable(wide, "drawn"), stalls = emit.variable(word, "stalls");
  Term opened = emit.variable(word, "opened");
  last.store(emit.i64(0));
  opened.store(emit.i32(0));
  auto hasMore = [&] { return last.load(wide) < blocks; };
  auto forEachPlace = [&](Term first, Term end, function_ref<void(Term)> body) {
    emit.loop(
        first, [&](Term number) { return number < end; },
        [&](Term number) {
          body(places.select(number));
          return number + 1;
        });
  };
  auto visit = [&](Term held) {
    Term resumes = held.load(wide) != kEmpty;
    emit.ifThen(~resumes & hasMore(), [&] {
      last.store(draw());
      held.store(hasMore().choose(last.load(wide), emit.i64(kEmpty)));
    });
    Term block = held.load(wide);
    emit.ifThen(block != kEmpty, [&] {
      worker.blockIndex = indicesOf(block);
      Term hasStalled = emit(places.run(resumes));
      held.store(hasStalled.choose(block, emit.i64(kEmpty)));
      stalls.store(stalls.load(word) + hasStalled.resize(32));
    });
  };
  // The loop's value is the number of places in use, which doubles whenever all have stalled.
  emit.loop(
      emit.i32(1), [](Term used) { return used != 0; },
      [&](Term used) {
        forEachPlace(opened.load(word), used, [&](Term held) {
          places.initialize();
          held.store(emit.i64(kEmpty));
        });
        opened.store(used);
        stalls.store(emit.i32(0));
        forEachPlace(emit.i32(0), used, visit);
        Term stalled = stalls.load(word);
        Term next = ((stalled == used) & hasMore()).choose((used * 2).min(places.count), used);
        return (hasMore() | (stalled != 0)).choose(next, emit.i32(0));
      });
  resetTicket(last.load(wide), blocks);
}

} // namespace cuport::block
