// The device functions that CUDA has and cuport lacks.
#pragma once
#pragma clang system_header

#include "../absent.h"

CUPORT_ABSENT_FUNCTIONS("has no thread block clusters", __isClusterShared,
                        __cluster_map_shared_rank, __cluster_query_shared_rank,
                        __clusterDimIsSpecified, __clusterDim, __clusterRelativeBlockIdx,
                        __clusterGridDimInClusters, __clusterIdx, __clusterRelativeBlockRank,
                        __clusterSizeInBlocks, __cluster_barrier_arrive,
                        __cluster_barrier_arrive_relaxed, __cluster_barrier_wait,
                        __threadfence_cluster)
CUPORT_ABSENT_FUNCTIONS("has no graphs that kernels launch or change", cudaGetCurrentGraphExec,
                        cudaGraphKernelNodeSetParam, cudaGraphKernelNodeSetEnabled,
                        cudaGraphKernelNodeSetGridDim, cudaGraphKernelNodeUpdatesApply)
CUPORT_ABSENT_FUNCTIONS("has no performance counters", __pm0, __pm1, __pm2, __pm3)
CUPORT_ABSENT_FUNCTIONS("provides compute capability 8.0, which lacks it", __fadd2_rn, __fadd2_rz,
                        __fadd2_ru, __fadd2_rd, __fmul2_rn, __fmul2_rz, __fmul2_ru, __fmul2_rd,
                        __ffma2_rn, __ffma2_rz, __ffma2_ru, __ffma2_rd)
