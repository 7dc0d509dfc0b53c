#include "translator/block/RegionRunner.h"

#include "translator/analyze/GpuOperations.h"
#include "translator/block/Markers.h"
#include "translator/block/WidenFlow.h"
#include "translator/block/WidenJointly.h"
#include "translator/block/WidenOperations.h"

#include <llvm/IR/InstIterator.h>

#include <deque>

using namespace llvm;

namespace cuport::block {
namespace {

class RegionRunner {
public:
  RegionRunner(Emitter &emit, Worker &worker, const Plan &plan, unsigned region, const Gang &gang,
               PauseHandlers handlers)
      : emit(emit), worker(worker), plan(plan), gang(gang), handlers(handlers),
        turns(plan.loopsInTurns[region]), divergence(*plan.divergence[region]),
        values(emit, divergence),
        operations(values, worker.arrays,
                   plan.layout == Layout::Flat ? nullptr : &worker.allocationLimit) {}

  GangValues &start(Function &code) {
    for (auto [parameter, given] : zip(code.args(), worker.parameters))
      if (given) values.setUniform(parameter, given);
    values.workerMemory = worker.memory;
    values.hasLanesElsewhere = plan.splitsGangs;
    return values;
  }

  void widen(Instruction &instruction, Value *mask) {
    if (!readIndex(instruction) && !answerMarker(instruction, mask))
      operations.widen(instruction, mask);
  }

  void run(Function &code) {
    start(code);
    auto move = [&](const PHINode &phi, ArrayRef<Value *> variables, bool saves) {
      moveForTurn(phi, variables, saves);
    };
    if (any_of(instructions(code),
               [](const Instruction &each) { return markerOf(each) == Marker::Abort; }))
      end = emit.splitBlock("aborted");
    widenFlow(values, worker.arrays, divergence, gang.mask, !worker.isCompact,
              [&](Instruction &instruction, Value *mask) { widen(instruction, mask); },
              {turns, handlers.resumesTurn, move, handlers.askForTurn});
    if (end) emit.moveTo(end->front());
  }

private:
  /// A thread's indices from its rank. The quotients are small enough to be exact in floats.
  Value *flatIndex(unsigned axis, unsigned part) {
    Term rank =
        values.splat(emit(gang.first[0]) + part * kPartLanes) + values.steps(emit.getInt32Ty(), 1);
    Type *reals = values.vectorTypeOf(emit.getFloatTy());
    for (unsigned each = 0; each < 2; ++each) {
      Value *size = worker.distinctThreads[each];
      Value *reciprocal = emit.CreateFDiv(ConstantFP::get(emit.getFloatTy(), 1),
                                          emit.CreateSIToFP(size, emit.getFloatTy()));
      Value *middle = emit.CreateFAdd(emit.CreateSIToFP(rank, reals), ConstantFP::get(reals, 0.5));
      Term quotient =
          emit(emit.CreateFPToSI(emit.CreateFMul(middle, values.splat(reciprocal)), rank.type()));
      if (each == axis) return rank - quotient * values.splat(size);
      rank = quotient;
    }
    return rank;
  }

  bool readIndex(Instruction &call) {
    GpuOperation operation = operationOf(call);
    if (operation == GpuOperation::None) return false;
    unsigned axis = axisOf(call);
    if (operation == GpuOperation::ThreadIndex && plan.layout == Layout::Flat)
      values.setVectors(call, [&](unsigned part) { return flatIndex(axis, part); });
    else
      values.setUniform(call, operation == GpuOperation::ThreadIndex  ? gang.first[axis]
                              : operation == GpuOperation::BlockIndex ? worker.blockIndex[axis]
                              : operation == GpuOperation::BlockSize  ? worker.blockSize[axis]
                              : operation == GpuOperation::GridSize   ? worker.gridSize[axis]
                                                                      : emit.i32(0));
    return true;
  }

  /// Memory holds a pointer as an integer, and a bool as 32 bits.
  Type *savedTypeOf(Type *type) {
    return type->isPointerTy()           ? emit.getInt64Ty()
           : type->isIntOrIntVectorTy(1) ? type->getWithNewBitWidth(32)
                                         : type;
  }

  using ComponentVisitor = function_ref<void(size_t, Type *, Term)>;

  /// Calls `visit` with the address of each component of a value in the gang's state.
  void forEachComponent(uint64_t offset, Type *type, const Shape &shape, ComponentVisitor visit) {
    Term state = stateOf(emit, worker, plan, gang);
    for (auto [index, component] : enumerate(values.componentTypesOf(type, shape))) {
      visit(index, component, state.offset(offset));
      offset += savedSizeOf(*type) * (component->isVectorTy() ? kPartLanes : 1);
    }
  }

  void forEachComponent(uint64_t slot, Type *type, ComponentVisitor visit) {
    forEachComponent(plan.slotOffsets[slot], type, plan.slotShapes[slot], visit);
  }

  void storeComponent(Term address, Term stored) {
    Type *saved = savedTypeOf(stored.type());
    emit.CreateAlignedStore(stored.type()->isIntOrIntVectorTy(1) ? emit.CreateSExt(stored, saved)
                                                                 : stored.as(saved),
                            address, Align(saved->getScalarSizeInBits() / 8));
  }

  void moveForTurn(const PHINode &phi, ArrayRef<Value *> variables, bool saves) {
    uint64_t offset = plan.turnOffset + kCacheLine;
    for (const PHINode &earlier : phi.getParent()->phis())
      if (earlier.comesBefore(&phi))
        offset += keptSizeOf(*earlier.getType(), values.shapeOf(earlier));
    forEachComponent(offset, phi.getType(), values.shapeOf(phi),
                     [&](size_t index, Type *type, Term address) {
                       if (saves) return storeComponent(address, emit(variables[index]).load(type));
                       emit(variables[index]).store(loadComponent(address, type));
                     });
  }

  Term loadComponent(Term address, Type *type) {
    Type *saved = savedTypeOf(type);
    Term value =
        emit(emit.CreateAlignedLoad(saved, address, Align(saved->getScalarSizeInBits() / 8)));
    return type->isIntOrIntVectorTy(1) ? value.isNegative() : value.as(type);
  }

  void restore(Instruction &saved) {
    if (Value *common = worker.commonSlots.lookup(numberIn(saved)).before)
      return values.setUniform(saved, common);
    SmallVector<Value *, 4> components;
    forEachComponent(numberIn(saved), saved.getType(), [&](size_t, Type *type, Term address) {
      components.push_back(loadComponent(address, type));
    });
    values.setComponents(saved, components);
  }

  void save(Instruction &marker, Value *mask) {
    Value &value = *marker.getOperand(1);
    if (Value *common = worker.commonSlots.lookup(numberIn(marker)).variable)
      return emit(common).store(values.base(value));
    auto components = values.componentsOf(value, plan.slotShapes[numberIn(marker)]);
    forEachComponent(
        numberIn(marker), value.getType(), [&](size_t index, Type *type, Term address) {
          Term stored = emit(components[index]);
          if (plan.splitsGangs && !GangValues::isFull(mask))
            stored = values.maskVector(mask, index).choose(stored, loadComponent(address, type));
          storeComponent(address, stored);
        });
  }

  Value *origin(size_t axis) { return emit(worker.blockIndex[axis]) * worker.blockSize[axis]; }

  Value *parameterField(Instruction &marker) {
    Type *type = values.scalarTypeOf(marker.getType());
    Term address = emit(worker.parameters[numberIn(marker)]).offset(numberIn(marker, 1));
    return address.load(type->isPointerTy() ? emit.getInt64Ty() : type).as(type);
  }

  void abortGang() {
    if (worker.hasAborted) emit(worker.hasAborted).store(emit.getTrue());
    jumpTo(emit, end);
  }

  bool answerMarker(Instruction &marker, Value *mask) {
    switch (markerOf(marker)) {
    case Marker::WorkerMemory: values.setUniform(marker, worker.memory); break;
    case Marker::DynamicShared: values.setUniform(marker, worker.dynamicShared); break;
    case Marker::Gang: values.setUniform(marker, gang.number); break;
    case Marker::Origin: values.setUniform(marker, origin(numberIn(marker))); break;
    case Marker::Extent: values.setUniform(marker, worker.extent[numberIn(marker)]); break;
    case Marker::ParameterField: values.setUniform(marker, parameterField(marker)); break;
    case Marker::Board: values.setUniform(marker, handlers.board()); break;
    case Marker::Saved: restore(marker); break;
    case Marker::Save: save(marker, mask); break;
    case Marker::Pause: handlers.pause(numberIn(marker), mask); break;
    case Marker::Abort: abortGang(); break;
    case Marker::Lockstep:
    case Marker::NextRegion: break;
    default: return false;
    }
    return true;
  }

  Emitter &emit;
  Worker &worker;
  const Plan &plan;
  const Gang &gang;
  PauseHandlers handlers;
  LoopInTurns turns;
  const Divergence &divergence;
  GangValues values;
  OperationWidener operations;
  BasicBlock *end = nullptr;
};

} // namespace

Term stateOf(Emitter &emit, const Worker &worker, const Plan &plan, const Gang &gang) {
  return emit(worker.state).offset(emit(gang.number).resize(64) * plan.gangStateBytes);
}

void runRegion(Emitter &emit, Worker &worker, const Regions &regions, const Plan &plan,
               unsigned region, const Gang &gang, PauseHandlers handlers) {
  RegionRunner(emit, worker, plan, region, gang, handlers).run(**regions.all[region].code);
}

Term runRegionJointly(Emitter &emit, Worker &worker, const Regions &regions, const Plan &plan,
                      unsigned region, ArrayRef<Gang> gangs, PauseHandlers handlers) {
  std::deque<RegionRunner> runners;
  SmallVector<GangValues *> values;
  for (const Gang &gang : gangs)
    values.push_back(&runners.emplace_back(emit, worker, plan, region, gang, handlers)
                          .start(**regions.all[region].code));
  return widenJointly(emit, *plan.jointPaths[region], values, [&](Instruction &instruction) {
    for (RegionRunner &runner : runners) runner.widen(instruction, emit.i32(UINT32_MAX));
  });
}

} // namespace cuport::block
