// The groups whose threads a launch fixes: blocks and the grid.
#pragma once
#pragma clang system_header

#include "../../cuda_runtime.h"

extern "C" __device__ void __cuport_grid_sync();

#define CUPORT_METHOD __device__ CUPORT_INLINE

namespace __cuport {

CUPORT_DEVICE_FN unsigned laneIndex() { return __nvvm_read_ptx_sreg_laneid(); }
CUPORT_DEVICE_FN unsigned lanesBelow() { return (1u << laneIndex()) - 1; }

/// Marks the constructors that programs may not call.
struct Internal {};

} // namespace __cuport

namespace cooperative_groups {

template <unsigned MaxBlockSize = 1024> struct block_tile_memory {};

CUPORT_ABSENT_TYPES("has no thread block clusters", cluster_group)
CUPORT_ABSENT_FUNCTIONS("has no thread block clusters", this_cluster)
CUPORT_ABSENT_TYPES("has no grids that span devices", multi_grid_group)
CUPORT_ABSENT_FUNCTIONS("has no grids that span devices", this_multi_grid)

/// Any group. The classes derived from it know their kind at compile time.
class thread_group {
public:
  enum class Kind { Lanes, Block, Grid };

  CUPORT_METHOD thread_group(Kind kind, unsigned long long rank, unsigned long long size,
                             unsigned mask = 0xffffffff)
      : __kind(kind), __mask(mask), __rank(rank), __size(size) {}

  CUPORT_METHOD void sync() const {
    if (__kind == Kind::Lanes)
      __syncwarp(__mask);
    else if (__kind == Kind::Block)
      __syncthreads();
    else
      __cuport_grid_sync();
  }
  CUPORT_METHOD unsigned long long thread_rank() const { return __rank; }
  CUPORT_METHOD unsigned long long num_threads() const { return __size; }
  CUPORT_METHOD unsigned long long size() const { return __size; }

  Kind __kind;
  unsigned __mask; ///< The members among this warp's lanes.
  unsigned long long __rank, __size;
};

// A barrier that is split in two does all its work in the wait.
#define CUPORT_SPLIT_BARRIER                                                                       \
  struct arrival_token {};                                                                         \
  static CUPORT_METHOD arrival_token barrier_arrive() { return {}; }                               \
  static CUPORT_METHOD void barrier_wait(arrival_token &&) { sync(); }

class thread_block : public thread_group {
public:
  CUPORT_METHOD explicit thread_block(__cuport::Internal)
      : thread_group(Kind::Block, thread_rank(), size()) {}

  static CUPORT_METHOD void sync() { __syncthreads(); }
  CUPORT_SPLIT_BARRIER
  static CUPORT_METHOD unsigned thread_rank() {
    return (threadIdx.z * blockDim.y + threadIdx.y) * blockDim.x + threadIdx.x;
  }
  static CUPORT_METHOD unsigned num_threads() { return blockDim.x * blockDim.y * blockDim.z; }
  static CUPORT_METHOD unsigned size() { return num_threads(); }
  static CUPORT_METHOD dim3 group_index() { return blockIdx; }
  static CUPORT_METHOD dim3 thread_index() { return threadIdx; }
  static CUPORT_METHOD dim3 dim_threads() { return blockDim; }
  static CUPORT_METHOD dim3 group_dim() { return blockDim; }
};

class grid_group : public thread_group {
public:
  CUPORT_METHOD explicit grid_group(__cuport::Internal)
      : thread_group(Kind::Grid, thread_rank(), size()) {}

  static CUPORT_METHOD bool is_valid() { return true; }
  static CUPORT_METHOD void sync() { __cuport_grid_sync(); }
  CUPORT_SPLIT_BARRIER
  static CUPORT_METHOD unsigned long long block_rank() {
    return ((unsigned long long)blockIdx.z * gridDim.y + blockIdx.y) * gridDim.x + blockIdx.x;
  }
  static CUPORT_METHOD unsigned long long num_blocks() {
    return (unsigned long long)gridDim.x * gridDim.y * gridDim.z;
  }
  static CUPORT_METHOD unsigned long long thread_rank() {
    return block_rank() * thread_block::size() + thread_block::thread_rank();
  }
  static CUPORT_METHOD unsigned long long num_threads() {
    return num_blocks() * thread_block::size();
  }
  static CUPORT_METHOD unsigned long long size() { return num_threads(); }
  static CUPORT_METHOD dim3 block_index() { return blockIdx; }
  static CUPORT_METHOD dim3 dim_blocks() { return gridDim; }
  static CUPORT_METHOD dim3 group_dim() { return gridDim; }
  static CUPORT_METHOD dim3 dim_threads() {
    return dim3(gridDim.x * blockDim.x, gridDim.y * blockDim.y, gridDim.z * blockDim.z);
  }
  static CUPORT_METHOD dim3 thread_index() {
    return dim3(blockIdx.x * blockDim.x + threadIdx.x, blockIdx.y * blockDim.y + threadIdx.y,
                blockIdx.z * blockDim.z + threadIdx.z);
  }
};

#undef CUPORT_SPLIT_BARRIER

CUPORT_DEVICE_FN thread_block this_thread_block() { return thread_block(__cuport::Internal()); }
template <unsigned Size>
CUPORT_DEVICE_FN thread_block this_thread_block(block_tile_memory<Size> &) {
  return this_thread_block();
}
CUPORT_DEVICE_FN grid_group this_grid() { return grid_group(__cuport::Internal()); }

template <class Group> CUPORT_DEVICE_FN void sync(const Group &group) { group.sync(); }
template <class Group> CUPORT_DEVICE_FN void synchronize(const Group &group) { group.sync(); }
template <class Group> CUPORT_DEVICE_FN unsigned long long thread_rank(const Group &group) {
  return group.thread_rank();
}
template <class Group> CUPORT_DEVICE_FN unsigned long long group_size(const Group &group) {
  return group.num_threads();
}

template <class Group, class Function, class... Arguments>
CUPORT_DEVICE_FN void invoke_one(const Group &group, Function &&function,
                                 Arguments &&...arguments) {
  if (group.thread_rank() == 0) function(static_cast<Arguments &&>(arguments)...);
}

} // namespace cooperative_groups
