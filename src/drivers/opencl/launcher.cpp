#include "drivers/opencl/launcher.h"

#include <algorithm>
#include <tuple>

#include "drivers/common/device_services.h"

namespace sateen::driver::opencl {
namespace {

using spirv_abi::Word;

Error error_of(spirv_abi::Fault fault, services::Fault cause) {
  if (fault == spirv_abi::Fault::kDeadlock)
    return {Status::kLaunchFailure, "is deadlocked: threads wait at a warp collective for lanes that wait elsewhere"};
  if (fault == spirv_abi::Fault::kStackOverflow)
    return {Status::kStackOverflow, "overflowed its stack; raise cudaLimitStackSize"};
  return driver::error_of(cause);
}

uint64_t blocks_of(const Launch& launch) { return uint64_t{launch.grid[0]} * launch.grid[1] * launch.grid[2]; }

uint64_t parking_stride(const Launch& launch, const Program& program) {
  return (program.code.parked_bytes + launch.dynamic_shared + 127) / 128 * 128;
}

}  // namespace

/// In device memory, and followed by the output's ring.
struct Launcher::Records {
  alignas(services::kRecordAlignment) spirv_abi::QueueState state;
  alignas(services::kRecordAlignment) services::Output output;
};

void Launcher::launch(const Launch& launch) {
  Program& program = program_for(launch);
  if (program.code.numbers_blocks && blocks_of(launch) > UINT32_MAX)
    throw Error(Status::kNotSupported, "kernel {} cannot run on {}: it polls memory, and has over 2^32 - 1 blocks",
                program.name, context_.hardware().properties.name);
  std::vector<std::byte> arguments(launch.arguments.begin(), launch.arguments.end());
  arguments.resize((arguments.size() / sizeof(uint64_t) + 1) * sizeof(uint64_t));
  CommandQueue::Step step = [this, launch, &program, arguments = std::move(arguments)] {
    if (context_.fault() == Status::kSuccess) enqueue(launch, program, arguments);
  };
  if (program.code.may_fault || program.uses(Word::kOutput))
    queue_.give_later(std::move(step), [this, &program] { read_records(program); });
  else
    queue_.give(std::move(step));
}

std::byte* Launcher::parking(const Launch& launch, const Program& program) {
  constexpr uint64_t kMostBytes = uint64_t{256} << 20;
  const uint64_t blocks = blocks_of(launch), stride = parking_stride(launch, program);
  if (!program.code.numbers_blocks || blocks == 1) return nullptr;
  // No GPU holds more at once, so a larger grid's blocks can count on earlier ones alone.
  constexpr uint64_t kMostBlocks = 4096, kMostThreads = 1 << 18;
  const bool is_small = blocks <= kMostBlocks &&
                        blocks * launch.block[0] * launch.block[1] * launch.block[2] <= kMostThreads &&
                        blocks * (stride + program.code.scratch_bytes) <= kMostBytes;
  if (!is_small && !launch.cooperative) return nullptr;
  if (blocks * stride <= parking_bytes_) return parking_.get();
  if (parking_) queue_.keep(parking_);
  try {
    parking_ = context_.allocate_block(blocks * stride);
  } catch (const Error&) {
    // Few such grids need it, so a full device must not stop the rest.
    if (launch.cooperative) throw;
    return nullptr;
  }
  parking_bytes_ = blocks * stride;
  return parking_.get();
}

Launcher::Records* Launcher::records() {
  const Records empty{.output = empty_output(context_.limit(Limit::kPrintfBytes))};
  if (empty.output.capacity != output_bytes_) {
    if (records_) queue_.keep(records_);
    records_ = context_.allocate_block(sizeof empty + empty.output.capacity);
    context_.copy_now(records_.get(), &empty, sizeof empty);
    output_bytes_ = empty.output.capacity;
  }
  return reinterpret_cast<Records*>(records_.get());
}

void Launcher::enqueue(const Launch& launch, Program& program, const std::vector<std::byte>& arguments) {
  const Properties& device = context_.hardware().properties;
  Context::Block buffer, scratch;
  // If OpenCL refuses a command, those before it may still be using the two blocks.
  std::unique_ptr<_cl_command_queue, decltype(&clFinish)> finish_on_failure(queue_.handle(), cl().clFinish);
  if (program.uses(Word::kArgumentBuffer)) {
    buffer = context_.allocate_block(arguments.size());
    const auto source = std::make_shared<std::vector<std::byte>>(arguments);
    context_.copy(queue_.handle(), buffer.get(), source->data(), source->size());
    queue_.keep(source);
  }
  const bool has_records = program.uses(Word::kQueueState) || program.uses(Word::kOutput) || launch.cooperative;
  Records* const own = has_records ? records() : nullptr;
  const auto address = [](const void* pointer) { return reinterpret_cast<uint64_t>(pointer); };
  std::array<uint64_t, Word::kFirstArgument> words{};
  words[Word::kVariables] = address(program.variables);
  words[Word::kConstants] = address(program.constants.get());
  words[Word::kQueueState] = own ? address(&own->state) : 0;
  words[Word::kOutput] = own ? address(&own->output) : 0;
  words[Word::kHeap] = program.uses(Word::kHeap) ? address(context_.heap()) : 0;
  words[Word::kGridBarrier] = launch.cooperative ? address(&own->state.grid_barrier) : 0;
  words[Word::kDynamicShared] = launch.dynamic_shared;
  words[Word::kParking] = address(parking(launch, program));
  words[Word::kParkingStride] = parking_stride(launch, program);
  words[Word::kProcessors] = device.processors;
  words[Word::kClockKhz] = device.clock_khz;
  words[Word::kArgumentBuffer] = address(buffer.get());
  std::ranges::copy(launch.grid, &words[Word::kGridX]);

  if (program.code.scratch_bytes == 0) {
    run(launch, program, launch.grid, words, arguments);
  } else {
    constexpr uint64_t kMostScratch = uint64_t{256} << 20;
    const uint64_t blocks = blocks_of(launch);
    const uint64_t batch = words[Word::kParking] != 0
                               ? blocks
                               : std::clamp<uint64_t>(kMostScratch / program.code.scratch_bytes, 1, blocks);
    scratch = context_.allocate_block(batch * program.code.scratch_bytes);
    words[Word::kScratch] = address(scratch.get());
    for (uint64_t& first = words[Word::kFirstBlock]; first < blocks; first += batch)
      run(launch, program, {static_cast<uint32_t>(std::min(batch, blocks - first)), 1, 1}, words, arguments);
    queue_.keep(scratch);
  }
  if (buffer) queue_.keep(buffer);
  std::ignore = finish_on_failure.release();
}

void Launcher::run(const Launch& launch, Program& program, Triple groups, std::span<const uint64_t> words,
                   const std::vector<std::byte>& arguments) {
  const spirv_abi::KernelCode& code = program.code;
  std::array<size_t, 3> local{launch.block[0], launch.block[1], launch.block[2]}, global{};
  if (code.is_flat) local = {local[0] * local[1] * local[2], 1, 1};
  for (size_t axis = 0; axis < 3; ++axis) global[axis] = local[axis] * groups[axis];

  const std::scoped_lock lock(program.arguments_mutex);
  cl_kernel kernel = program.kernel.get();
  check(cl().clSetKernelArg(kernel, 0, code.shared_bytes + launch.dynamic_shared + 2 * code.shared_alignment, nullptr),
        "give a kernel its shared memory");
  for (cl_uint index = 1; const uint16_t word : code.words) {
    const void* value = word < words.size() ? static_cast<const void*>(&words[word])
                                            : &arguments[(word - words.size()) * sizeof(uint64_t)];
    check(cl().clSetKernelArg(kernel, index++, sizeof(uint64_t), value), "give a kernel its arguments");
  }
  check(cl().clEnqueueNDRangeKernel(queue_.handle(), kernel, 3, nullptr, global.data(), local.data(), 0, nullptr,
                                    nullptr),
        "launch a kernel");
}

void Launcher::read_records(const Program& program) {
  if (!records_) return;
  Records found{};
  context_.copy_now(&found, records_.get(), sizeof found);
  if (found.output.reserved == 0 && found.output.lost == 0 && found.state.fault == spirv_abi::Fault::kNone) return;

  std::vector<services::Output> output(2 + found.output.reserved / sizeof(services::Output));
  context_.copy_now(output.data(), records_.get() + offsetof(Records, output),
                    sizeof found.output + found.output.reserved);
  unsigned reported_lost = 0;
  print_output(output.front(), reported_lost);
  const Records empty{.output = empty_output(output_bytes_)};
  context_.copy_now(records_.get(), &empty, sizeof empty);
  if (found.state.fault == spirv_abi::Fault::kNone) return;
  const Error error = error_of(found.state.fault, found.output.fault);
  throw Error(error.status(), "kernel {} {}", program.name, error.what());
}

}  // namespace sateen::driver::opencl
