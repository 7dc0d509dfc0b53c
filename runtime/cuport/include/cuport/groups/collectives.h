// Reductions and scans over tiles and coalesced groups.
#pragma once
#pragma clang system_header

#include "tiles.h"

namespace cooperative_groups {

#define CUPORT_OPERATION(name, result)                                                             \
  template <class Value> struct name {                                                             \
    CUPORT_METHOD Value operator()(Value x, Value y) const { return result; }                      \
  };
CUPORT_OPERATION(plus, x + y)
CUPORT_OPERATION(less, y < x ? y : x)
CUPORT_OPERATION(greater, x < y ? y : x)
CUPORT_OPERATION(bit_and, x &y)
CUPORT_OPERATION(bit_or, x | y)
CUPORT_OPERATION(bit_xor, x ^ y)
#undef CUPORT_OPERATION

} // namespace cooperative_groups

namespace __cuport {

template <class Group, class Value, class Operation>
CUPORT_DEVICE_FN Value scan(const LaneGroup<Group> &lanes, Value value, Operation &operation) {
  const Group &group = static_cast<const Group &>(lanes);
#pragma unroll
  for (unsigned step = 1; step < 32; step *= 2) {
    if (step >= group.size()) break;
    const Value earlier = group.shfl_up(value, step);
    if (step <= group.thread_rank()) value = operation(value, earlier);
  }
  return value;
}

CUPORT_DEVICE_FN WarpTile<32> thisWarp() { return WarpTile<32>(Internal(), 0); }

template <class Value, class Operation>
CUPORT_DEVICE_FN Value fold(const Value *values, unsigned count, Operation &operation) {
  Value total = values[0];
  for (unsigned i = 1; i < count; ++i) total = operation(total, values[i]);
  return total;
}

template <unsigned Size, class Value, class Operation>
CUPORT_DEVICE_FN Value scan(const WideTile<Size> &tile, Value value, Operation &operation) {
  value = scan(thisWarp(), value, operation);
  const Value *totals = tile.__exchange(value, 31);
  const unsigned warp = tile.thread_rank() / 32;
  return warp == 0 ? value : (Value)operation(fold(totals, warp, operation), value);
}

/// The value of the thread one rank lower; anything in the first.
template <class Group, class Value>
CUPORT_DEVICE_FN Value previous(const LaneGroup<Group> &lanes, Value value) {
  return static_cast<const Group &>(lanes).shfl_up(value, 1);
}

template <unsigned Size, class Value>
CUPORT_DEVICE_FN Value previous(const WideTile<Size> &tile, Value value) {
  const Value *lasts = tile.__exchange(value, 31);
  const Value inWarp = previous(thisWarp(), value);
  const unsigned rank = tile.thread_rank();
  return rank % 32 == 0 && rank != 0 ? lasts[rank / 32 - 1] : inWarp;
}

template <unsigned Size, class Value, class Operation>
CUPORT_DEVICE_FN Value reduce(const WarpTile<Size> &tile, Value value, Operation &operation) {
#pragma unroll
  for (unsigned step = Size / 2; step > 0; step /= 2)
    value = operation(value, tile.shfl_xor(value, step));
  return value;
}

// A whole warp reduces 32-bit integers in one instruction.
#define CUPORT_REDUCE(Value, name, intrinsic)                                                      \
  CUPORT_DEVICE_FN Value reduce(const WarpTile<32> &, Value value,                                 \
                                cooperative_groups::name<Value> &) {                               \
    return __reduce_##intrinsic##_sync(0xffffffff, value);                                         \
  }
#define CUPORT_REDUCE_INTEGERS(name, intrinsic)                                                    \
  CUPORT_REDUCE(int, name, intrinsic) CUPORT_REDUCE(unsigned, name, intrinsic)
CUPORT_REDUCE_INTEGERS(plus, add)
CUPORT_REDUCE_INTEGERS(less, min)
CUPORT_REDUCE_INTEGERS(greater, max)
CUPORT_REDUCE_INTEGERS(bit_and, and)
CUPORT_REDUCE_INTEGERS(bit_or, or)
CUPORT_REDUCE_INTEGERS(bit_xor, xor)
#undef CUPORT_REDUCE_INTEGERS
#undef CUPORT_REDUCE

template <unsigned Size, class Value, class Operation>
CUPORT_DEVICE_FN Value reduce(const WideTile<Size> &tile, Value value, Operation &operation) {
  return fold(tile.__exchange(reduce(thisWarp(), value, operation), 0), Size / 32, operation);
}

template <class Value, class Operation>
CUPORT_DEVICE_FN Value reduce(const cooperative_groups::coalesced_group &group, Value value,
                              Operation &operation) {
  return group.shfl(scan(group, value, operation), group.size() - 1);
}

/// Combines `value` with an atomic object, and gives what that held before.
template <class Atomic, class Value, class Operation>
CUPORT_DEVICE_FN Value update(Atomic &atomic, Value value, Operation &operation) {
  auto old = atomic.load();
  while (!atomic.compare_exchange_weak(old, operation(old, value))) {
  }
  return old;
}

} // namespace __cuport

namespace cooperative_groups {

#define CUPORT_COLLECTIVE(name)                                                                    \
  template <class Group, class Value, class Operation = plus<Value>> CUPORT_DEVICE_FN Value name
#define CUPORT_UPDATING(Result, name)                                                              \
  template <class Group, class Atomic, class Value, class Operation = plus<Value>>                 \
  CUPORT_DEVICE_FN Result name(const Group &group, Atomic &&atomic, Value value,                   \
                               Operation operation = Operation())

CUPORT_COLLECTIVE(reduce)(const Group &group, Value value, Operation &&operation) {
  return __cuport::reduce(group, value, operation);
}

CUPORT_COLLECTIVE(inclusive_scan)(const Group &group, Value value,
                                  Operation operation = Operation()) {
  return __cuport::scan(group, value, operation);
}

CUPORT_COLLECTIVE(exclusive_scan)(const Group &group, Value value,
                                  Operation operation = Operation()) {
  const auto earlier = __cuport::previous(group, inclusive_scan(group, value, operation));
  return group.thread_rank() == 0 ? decltype(earlier)() : earlier;
}

CUPORT_UPDATING(void, reduce_update_async) {
  value = reduce(group, value, operation);
  if (group.thread_rank() == 0) __cuport::update(atomic, value, operation);
}

template <class Group, class Target, class Value, class Operation>
CUPORT_DEVICE_FN void reduce_store_async(const Group &group, Target *target, Value value,
                                         Operation operation) {
  value = reduce(group, value, operation);
  if (group.thread_rank() == 0) *target = value;
}

template <class Group, class Atomic, class Value, class Operation>
CUPORT_DEVICE_FN auto reduce_store_async(const Group &group, Atomic &&atomic, Value value,
                                         Operation operation) -> decltype(atomic.store(value)) {
  value = reduce(group, value, operation);
  if (group.thread_rank() == 0) atomic.store(value);
}

template <class Group, class Atomic, class Value, class Operation>
CUPORT_DEVICE_FN Value __updateFromLast(const Group &group, Atomic &atomic, Value scanned,
                                        Operation &operation) {
  if (group.thread_rank() == group.size() - 1)
    scanned = __cuport::update(atomic, scanned, operation);
  return group.shfl(scanned, group.size() - 1);
}

CUPORT_UPDATING(Value, inclusive_scan_update) {
  value = inclusive_scan(group, value, operation);
  return operation(__updateFromLast(group, atomic, value, operation), value);
}

CUPORT_UPDATING(Value, exclusive_scan_update) {
  value = inclusive_scan(group, value, operation);
  const Value old = __updateFromLast(group, atomic, value, operation);
  const Value earlier = __cuport::previous(group, value);
  return group.thread_rank() == 0 ? old : (Value)operation(old, earlier);
}

#undef CUPORT_UPDATING
#undef CUPORT_COLLECTIVE

} // namespace cooperative_groups
