// threadIdx, blockIdx, blockDim, gridDim and warpSize.
#pragma once
#include "../../vector_types.h"
#include "attributes.h"
#include "builtins.h"

#define SATEEN_POSITION(Type, variable, builtin, Own, Other)                      \
  struct Type {                                                                   \
    __declspec(property(get = __get_x)) unsigned x;                               \
    __declspec(property(get = __get_y)) unsigned y;                               \
    __declspec(property(get = __get_z)) unsigned z;                               \
    static SATEEN_DEVICE unsigned __get_x() { return builtin(0); }                \
    static SATEEN_DEVICE unsigned __get_y() { return builtin(1); }                \
    static SATEEN_DEVICE unsigned __get_z() { return builtin(2); }                \
    SATEEN_DEVICE operator Own() const { return {x, y, z}; }                      \
    SATEEN_REPLACEABLE SATEEN_DEVICE operator Other() const { return {x, y, z}; } \
  };                                                                              \
  constexpr Type variable{};

SATEEN_POSITION(__sateen_ThreadIdx, threadIdx, __sateen_thread_idx, uint3, dim3)
SATEEN_POSITION(__sateen_BlockIdx, blockIdx, __sateen_block_idx, uint3, dim3)
SATEEN_POSITION(__sateen_BlockDim, blockDim, __sateen_block_dim, dim3, uint3)
SATEEN_POSITION(__sateen_GridDim, gridDim, __sateen_grid_dim, dim3, uint3)
#undef SATEEN_POSITION

constexpr int warpSize = 32;
