// The driver API's kernels: their attributes, occupancy and launches.
#include <cuda_runtime.h>

#include "api/cuda/driver_edge.h"

using namespace sateen::cuda;
using namespace sateen::runtime;

namespace {

/// Makes a call with another device current.
template <class Call>
CUresult on_device(CUdevice device, Call call) {
  const Device* before = nullptr;
  const CUresult refusal = driver_entry([&] {
    before = &current_device();
    set_current_device(device_at(device));
  });
  if (refusal) return refusal;
  const CUresult result = call();
  set_current_device(*before);
  return result;
}

}  // namespace

CUresult cuFuncGetAttribute(int* value, CUfunction_attribute attribute, CUfunction function) {
  cudaFuncAttributes a{};
  if (const CUresult result = forward([&] { return cudaFuncGetAttributes(&a, function); })) return result;
  return driver_entry([&] {
    const std::array in_order{a.maxThreadsPerBlock,
                              static_cast<int>(a.sharedSizeBytes),
                              static_cast<int>(a.constSizeBytes),
                              static_cast<int>(a.localSizeBytes),
                              a.numRegs,
                              a.ptxVersion,
                              a.binaryVersion,
                              a.cacheModeCA,
                              a.maxDynamicSharedSizeBytes,
                              a.preferredShmemCarveout};
    require(static_cast<unsigned>(attribute) < in_order.size());
    need(value) = in_order[attribute];
  });
}

CUresult cuOccupancyMaxPotentialBlockSize(int* grid, int* block, CUfunction function,
                                          CUoccupancyB2DSize shared_for_threads, size_t shared, int limit) {
  const auto bytes = [&](int threads) { return shared_for_threads ? shared_for_threads(threads) : shared; };
  return forward([&] { return cudaOccupancyMaxPotentialBlockSizeVariableSMem(grid, block, function, bytes, limit); });
}

CUresult cuLaunchKernel(CUfunction function, unsigned grid_x, unsigned grid_y, unsigned grid_z, unsigned block_x,
                        unsigned block_y, unsigned block_z, unsigned shared, CUstream stream, void** arguments,
                        void** extra) {
  return driver_entry([&] {
    submit(*stream_of(stream),
           kernel_call(function, {grid_x, grid_y, grid_z}, {block_x, block_y, block_z}, shared, arguments, extra));
  });
}

CUresult cuLaunchKernelEx(const CUlaunchConfig* config, CUfunction function, void** arguments, void** extra) {
  return driver_entry([&] {
    const CUlaunchConfig& c = need(config);
    require(c.attrs || !c.numAttrs);
    KernelCall call = kernel_call(function, {c.gridDimX, c.gridDimY, c.gridDimZ},
                                  {c.blockDimX, c.blockDimY, c.blockDimZ}, c.sharedMemBytes, arguments, extra);
    for (const CUlaunchAttribute& attribute : std::span(c.attrs, c.numAttrs))
      apply_attribute(std::bit_cast<cudaLaunchAttribute>(attribute), call.shape);
    submit(*stream_of(c.hStream), std::move(call));
  });
}

CUresult cuKernelGetAttribute(int* value, CUfunction_attribute attribute, CUkernel kernel, CUdevice device) {
  return on_device(device, [&] { return cuFuncGetAttribute(value, attribute, as<CUfunction>(kernel)); });
}

CUresult cuKernelSetAttribute(CUfunction_attribute attribute, int value, CUkernel kernel, CUdevice device) {
  return on_device(device, [&] { return cuFuncSetAttribute(as<CUfunction>(kernel), attribute, value); });
}

// clang-format off
SATEEN_FORWARD(cuLaunchCooperativeKernel,
               cudaLaunchCooperativeKernel(function, {gx, gy, gz}, {bx, by, bz}, arguments, shared, stream),
               CUfunction function, unsigned gx, unsigned gy, unsigned gz, unsigned bx, unsigned by, unsigned bz,
               unsigned shared, CUstream stream, void** arguments)
SATEEN_FORWARD(cuFuncSetAttribute, cudaFuncSetAttribute(function, static_cast<cudaFuncAttribute>(attribute), value),
               CUfunction function, CUfunction_attribute attribute, int value)
SATEEN_FORWARD(cuFuncSetCacheConfig, cudaFuncSetCacheConfig(function, static_cast<cudaFuncCache>(config)),
               CUfunction function, CUfunc_cache config)
SATEEN_FORWARD(cuOccupancyMaxActiveBlocksPerMultiprocessor,
               cudaOccupancyMaxActiveBlocksPerMultiprocessor(blocks, function, threads, shared),
               int* blocks, CUfunction function, int threads, size_t shared)
SATEEN_FORWARD(cuOccupancyMaxActiveBlocksPerMultiprocessorWithFlags,
               cudaOccupancyMaxActiveBlocksPerMultiprocessorWithFlags(blocks, function, threads, shared, flags),
               int* blocks, CUfunction function, int threads, size_t shared, unsigned flags)
SATEEN_FORWARD(cuOccupancyAvailableDynamicSMemPerBlock,
               cudaOccupancyAvailableDynamicSMemPerBlock(shared, function, blocks, threads),
               size_t* shared, CUfunction function, int blocks, int threads)
SATEEN_FORWARD(cuFuncSetSharedMemConfig, cudaFuncSetSharedMemConfig(function, static_cast<cudaSharedMemConfig>(config)),
               CUfunction function, CUsharedconfig config)
SATEEN_FORWARD(cuFuncGetName, cudaFuncGetName(name, function), const char** name, CUfunction function)
SATEEN_FORWARD(cuKernelGetName, cudaFuncGetName(name, kernel), const char** name, CUkernel kernel)
SATEEN_FORWARD(cuKernelGetFunction, cudaGetFuncBySymbol(function, kernel), CUfunction* function, CUkernel kernel)
// clang-format on
