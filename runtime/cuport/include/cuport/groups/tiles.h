// The groups that a block is partitioned into.
#pragma once
#pragma clang system_header

#include "blocks.h"

CUPORT_HELPER unsigned __cuport_find_set_bit(unsigned mask, unsigned rank);
CUPORT_HELPER unsigned __cuport_gather_bits(unsigned value, unsigned mask);

namespace __cuport {

template <class Value> struct Words {
  unsigned words[(sizeof(Value) + 3) / 4];
};

template <class Value, class Move>
CUPORT_DEVICE_FN void moveWordsFrom(Words<Value> &, Move, std::integral_constant<int, 0>) {}

template <class Value, class Move, int Count>
CUPORT_DEVICE_FN void moveWordsFrom(Words<Value> &all, Move move,
                                    std::integral_constant<int, Count>) {
  moveWordsFrom(all, move, std::integral_constant<int, Count - 1>());
  all.words[Count - 1] = move(all.words[Count - 1]);
}

/// Applies a 32-bit shuffle to a value of any size.
template <class Value, class Move> CUPORT_DEVICE_FN Value moveWords(Value value, Move move) {
  Words<Value> all = {};
  __builtin_memcpy(&all, &value, sizeof value);
  moveWordsFrom(all, move, std::integral_constant<int, sizeof all / 4>());
  __builtin_memcpy((void *)&value, &all, sizeof value);
  return value;
}

#define CUPORT_SHUFFLED(value, call)                                                               \
  __cuport::moveWords(value, [&](unsigned word) __attribute__((always_inline)) { return call; })

/// Votes within one warp. `Group::__byRank` turns a mask of lanes into a mask of ranks.
template <class Group> class LaneGroup : public cooperative_groups::thread_group {
public:
  CUPORT_METHOD LaneGroup(unsigned mask, unsigned rank, unsigned size)
      : thread_group(Kind::Lanes, rank, size, mask) {}

  CUPORT_METHOD int any(int predicate) const { return __any_sync(self().__lanes(), predicate); }
  CUPORT_METHOD int all(int predicate) const { return __all_sync(self().__lanes(), predicate); }
  CUPORT_METHOD unsigned ballot(int predicate) const {
    return self().__byRank(__ballot_sync(self().__lanes(), predicate));
  }
  template <class Value> CUPORT_METHOD unsigned match_any(Value value) const {
    return self().__byRank(__match_any_sync(self().__lanes(), value));
  }
  template <class Value> CUPORT_METHOD unsigned match_all(Value value, int &allEqual) const {
    return self().__byRank(__match_all_sync(self().__lanes(), value, &allEqual));
  }

private:
  CUPORT_METHOD const Group &self() const { return static_cast<const Group &>(*this); }
};

template <unsigned Size> class WarpTile : public LaneGroup<WarpTile<Size>> {
public:
  template <class Parent>
  CUPORT_METHOD WarpTile(Internal, const Parent &)
      : LaneGroup<WarpTile>(__lanes(), thread_rank(), Size) {}

  static CUPORT_METHOD unsigned thread_rank() { return laneIndex() % Size; }
  static CUPORT_METHOD void sync() { __syncwarp(__lanes()); }
  template <class Value> static CUPORT_METHOD Value shfl(Value value, int rank) {
    return CUPORT_SHUFFLED(value, __shfl_sync(__lanes(), word, rank, Size));
  }
  template <class Value> static CUPORT_METHOD Value shfl_up(Value value, unsigned delta) {
    return CUPORT_SHUFFLED(value, __shfl_up_sync(__lanes(), word, delta, Size));
  }
  template <class Value> static CUPORT_METHOD Value shfl_down(Value value, unsigned delta) {
    return CUPORT_SHUFFLED(value, __shfl_down_sync(__lanes(), word, delta, Size));
  }
  template <class Value> static CUPORT_METHOD Value shfl_xor(Value value, unsigned bits) {
    return CUPORT_SHUFFLED(value, __shfl_xor_sync(__lanes(), word, bits, Size));
  }

  static CUPORT_METHOD unsigned __firstLane() { return Size == 32 ? 0 : laneIndex() & ~(Size - 1); }
  static CUPORT_METHOD unsigned __lanes() { return 0xffffffff >> (32 - Size) << __firstLane(); }
  static CUPORT_METHOD unsigned __byRank(unsigned lanes) {
    return (lanes & __lanes()) >> __firstLane();
  }
};

/// A tile of several warps, which meet at a counter in shared memory.
template <unsigned Size> class WideTile {
public:
  template <class Parent> CUPORT_METHOD WideTile(Internal, const Parent &parent) {
    parent.sync();
    if (thread_rank() == 0) *arrivals() = 0;
    parent.sync();
  }

  static CUPORT_METHOD unsigned thread_rank() { return blockRank() % Size; }
  static CUPORT_METHOD void sync() {
    __threadfence_block();
    __syncwarp();
    if (laneIndex() == 0) {
      const unsigned goal = (atomicAdd(arrivals(), 1) | (kWarps - 1)) + 1;
      while ((int)(*(volatile unsigned *)arrivals() - goal) < 0) {
      }
    }
    __syncwarp();
    __threadfence_block();
  }
  template <class Value> static CUPORT_METHOD Value shfl(Value value, int rank) {
    return __exchange(value, rank % 32)[rank % Size / 32];
  }
  static CUPORT_METHOD int any(int predicate) {
    const int *votes = __exchange(__any_sync(0xffffffff, predicate), 0);
    int result = 0;
    for (unsigned warp = 0; warp < kWarps; ++warp) result |= votes[warp];
    return result;
  }
  static CUPORT_METHOD int all(int predicate) { return !any(!predicate); }

  /// The value that `lane` has in each of the tile's warps; good until the next exchange.
  template <class Value> static CUPORT_METHOD const Value *__exchange(Value value, unsigned lane) {
    static __shared__ __align__(alignof(Value)) char storage[32 * sizeof(Value)];
    Value *slots = (Value *)storage;
    sync();
    if (laneIndex() == lane) slots[blockRank() / 32] = value;
    sync();
    return slots + blockRank() / Size * kWarps;
  }

private:
  static constexpr unsigned kWarps = Size / 32;

  static CUPORT_METHOD unsigned blockRank() {
    return cooperative_groups::thread_block::thread_rank();
  }
  static CUPORT_METHOD unsigned *arrivals() {
    static __shared__ unsigned counters[1024 / Size];
    return counters + blockRank() / Size;
  }
};

template <unsigned Size>
using Tile = typename std::conditional<(Size <= 32), WarpTile<Size>, WideTile<Size>>::type;

} // namespace __cuport

namespace cooperative_groups {

template <unsigned Size, class Parent = void> class thread_block_tile;

template <unsigned Size> class thread_block_tile<Size, void> : public __cuport::Tile<Size> {
  static_assert(Size > 0 && Size <= 1024 && (Size & (Size - 1)) == 0,
                "a tile's size must be a power of two, and at most 1024");

public:
  template <class Parent>
  CUPORT_METHOD thread_block_tile(__cuport::Internal internal, const Parent &parent)
      : __cuport::Tile<Size>(internal, parent), metaRank(parent.thread_rank() / Size),
        metaSize((parent.size() + Size - 1) / Size) {}

  static CUPORT_METHOD constexpr unsigned num_threads() { return Size; }
  static CUPORT_METHOD constexpr unsigned size() { return Size; }
  CUPORT_METHOD unsigned meta_group_rank() const { return metaRank; }
  CUPORT_METHOD unsigned meta_group_size() const { return metaSize; }

private:
  unsigned metaRank, metaSize;
};

template <unsigned Size, class Parent> class thread_block_tile : public thread_block_tile<Size> {
public:
  CUPORT_METHOD thread_block_tile(__cuport::Internal internal, const Parent &parent)
      : thread_block_tile<Size>(internal, parent) {}
};

class coalesced_group : public __cuport::LaneGroup<coalesced_group> {
public:
  CUPORT_METHOD coalesced_group(__cuport::Internal, unsigned mask, unsigned metaRank = 0,
                                unsigned metaSize = 1)
      : LaneGroup(mask, __popc(mask & __cuport::lanesBelow()), __popc(mask)), metaRank(metaRank),
        metaSize(metaSize) {}

  CUPORT_METHOD void sync() const { __syncwarp(__mask); }
  CUPORT_METHOD unsigned thread_rank() const { return __rank; }
  CUPORT_METHOD unsigned num_threads() const { return __size; }
  CUPORT_METHOD unsigned size() const { return __size; }
  CUPORT_METHOD unsigned meta_group_rank() const { return metaRank; }
  CUPORT_METHOD unsigned meta_group_size() const { return metaSize; }

  template <class Value> CUPORT_METHOD Value shfl(Value value, unsigned rank) const {
    const unsigned lane = __laneOf(rank);
    return CUPORT_SHUFFLED(value, __shfl_sync(__mask, word, lane));
  }
  template <class Value> CUPORT_METHOD Value shfl_up(Value value, unsigned delta) const {
    return shfl(value, thread_rank() - (delta <= thread_rank() ? delta : 0));
  }
  template <class Value> CUPORT_METHOD Value shfl_down(Value value, unsigned delta) const {
    return shfl(value, thread_rank() + (delta < size() - thread_rank() ? delta : 0));
  }

  CUPORT_METHOD unsigned __lanes() const { return __mask; }
  CUPORT_METHOD unsigned __laneOf(unsigned rank) const {
    return __cuport_find_set_bit(__mask, rank);
  }
  CUPORT_METHOD unsigned __byRank(unsigned lanes) const {
    return __cuport_gather_bits(lanes, __mask);
  }

private:
  unsigned metaRank, metaSize;
};

#undef CUPORT_SHUFFLED

CUPORT_DEVICE_FN coalesced_group coalesced_threads() {
  return coalesced_group(__cuport::Internal(), __activemask());
}

template <unsigned Size, class Parent>
CUPORT_DEVICE_FN thread_block_tile<Size, Parent> tiled_partition(const Parent &parent) {
  return thread_block_tile<Size, Parent>(__cuport::Internal(), parent);
}

CUPORT_DEVICE_FN thread_block_tile<1> this_thread() {
  return tiled_partition<1>(tiled_partition<1>(this_thread_block()));
}

CUPORT_DEVICE_FN coalesced_group tiled_partition(const coalesced_group &parent, unsigned size) {
  const unsigned index = parent.thread_rank() / size, end = (index + 1) * size;
  const unsigned fromFirst = 0xffffffff << parent.__laneOf(index * size);
  const unsigned beforeEnd = end < parent.size() ? (1u << parent.__laneOf(end)) - 1 : 0xffffffff;
  return coalesced_group(__cuport::Internal(), parent.__mask & fromFirst & beforeEnd, index,
                         (parent.size() + size - 1) / size);
}

CUPORT_DEVICE_FN thread_group tiled_partition(const thread_group &parent, unsigned size) {
  if (size == 0 || size > 32 || (size & (size - 1)) != 0) __trap();
  if (parent.__kind == thread_group::Kind::Lanes)
    return tiled_partition(coalesced_group(__cuport::Internal(), parent.__mask), size);
  const unsigned rank = thread_block::thread_rank();
  const unsigned members = min(size, thread_block::size() - (rank & ~(size - 1)));
  return coalesced_group(__cuport::Internal(), 0xffffffff >> (32 - members)
                                                                 << (rank & (32 - size)));
}

template <class Group, class Label>
CUPORT_DEVICE_FN coalesced_group labeled_partition(const Group &parent, Label label) {
  const unsigned mask = __match_any_sync(parent.__lanes(), (unsigned long long)label);
  const unsigned leaders = __ballot_sync(parent.__lanes(), (mask & __cuport::lanesBelow()) == 0);
  return coalesced_group(__cuport::Internal(), mask, __popc(leaders & ((mask & -mask) - 1)),
                         __popc(leaders));
}

template <class Group>
CUPORT_DEVICE_FN coalesced_group binary_partition(const Group &parent, bool predicate) {
  const unsigned all = parent.__lanes(), chosen = __ballot_sync(all, predicate);
  if (chosen == 0 || chosen == all) return coalesced_group(__cuport::Internal(), all);
  return coalesced_group(__cuport::Internal(), predicate ? chosen : all ^ chosen, predicate, 2);
}

template <class Group, class Function, class... Arguments>
CUPORT_DEVICE_FN auto invoke_one_broadcast(const Group &group, Function &&function,
                                           Arguments &&...arguments) ->
    typename std::decay<decltype(function(static_cast<Arguments &&>(arguments)...))>::type {
  const auto call = [&] { return function(static_cast<Arguments &&>(arguments)...); };
  return group.shfl(group.thread_rank() == 0 ? call() : decltype(call())(), 0);
}

} // namespace cooperative_groups
