// interface NAME [FILE] runs one check of OpenCL's API, through the loader.
#include <algorithm>
#include <atomic>
#include <fstream>
#include <future>
#include <map>
#include <mutex>
#include <numeric>
#include <sstream>
#include <thread>

#include "host.h"
// It needs the settings of host.h.
#include <CL/cl_egl.h>

using Ints = std::vector<int>;
const char* file;

/// Each launch appends a digit, so the result tells their order.
constexpr const char* kAppend =
    "kernel void k(global int* x, int digit) { x[get_global_id(0)] = 10 * x[get_global_id(0)] + digit; }";

cl_event append(cl_command_queue queue, cl_kernel kernel, int digit, std::vector<cl_event> after = {}) {
  OK(clSetKernelArg(kernel, 1, sizeof digit, &digit));
  return Host::launch(queue, kernel, 1, std::move(after));
}

void ordering(const Host& host) {
  for (const bool is_ordered : {true, false}) {
    cl_command_queue queue = host.new_queue(is_ordered ? 0 : CL_QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE);
    cl_mem x = host.buffer({0});
    cl_kernel kernel = host.kernel(kAppend, x);
    cl_event gate = clCreateUserEvent(host.context, nullptr), first = append(queue, kernel, 1, {gate});
    cl_event second = append(queue, kernel, 2);
    OK(clEnqueueBarrierWithWaitList(queue, 0, nullptr, nullptr));
    cl_event third = append(queue, kernel, 3);
    cl_event fourth = append(host.new_queue(0, host.devices.size() - 1), kernel, 4, {third});
    if (!is_ordered) OK(clWaitForEvents(1, &second));
    EXPECT(status_of(first) == CL_QUEUED && status_of(third) == CL_QUEUED && status_of(gate) == CL_SUBMITTED);
    OK(clSetUserEventStatus(gate, CL_COMPLETE));
    GIVES(CL_INVALID_OPERATION, clSetUserEventStatus(gate, CL_COMPLETE));
    OK(clWaitForEvents(1, &fourth));
    EXPECT(host.read(x) == Ints{is_ordered ? 1234 : 2134} && status_of(first) == CL_COMPLETE);
  }
}

void failed_event(const Host& host) {
  cl_mem x = host.buffer({0});
  cl_kernel kernel = host.kernel(kAppend, x);
  cl_event gate = clCreateUserEvent(host.context, nullptr), doomed = append(host.queue, kernel, 1, {gate});
  for (int i = 0; i < 50'000; ++i) OK(clEnqueueMarkerWithWaitList(host.queue, 0, nullptr, nullptr));
  append(host.queue, kernel, 2);
  OK(clSetUserEventStatus(gate, -5));
  GIVES(CL_EXEC_STATUS_ERROR_FOR_EVENTS_IN_WAIT_LIST, clWaitForEvents(1, &doomed));
  EXPECT(status_of(doomed) < 0 && status_of(gate) == -5 && host.read(x) == Ints{2});
}

/// Nothing waits or flushes, and all but the callbacks' objects have been released.
void callbacks_and_lifetimes(const Host& host) {
  cl_command_queue queue = host.new_queue();
  cl_mem x = host.buffer({4});
  cl_kernel kernel = host.kernel(kAppend, x);
  std::promise<cl_int> completed;
  std::promise<void> freed;
  int result = 0;
  cl_event gate = clCreateUserEvent(host.context, nullptr), read;
  OK(clReleaseEvent(append(queue, kernel, 2, {gate})));
  OK(clEnqueueReadBuffer(queue, x, CL_FALSE, 0, sizeof result, &result, 0, nullptr, &read));
  OK(clSetEventCallback(
      read, CL_COMPLETE,
      [](cl_event, cl_int status, void* p) { static_cast<std::promise<cl_int>*>(p)->set_value(status); }, &completed));
  OK(clSetMemObjectDestructorCallback(
      x, [](cl_mem, void* p) { static_cast<std::promise<void>*>(p)->set_value(); }, &freed));
  OK(clReleaseEvent(read)), OK(clReleaseKernel(kernel)), OK(clReleaseMemObject(x)), OK(clReleaseCommandQueue(queue));
  auto is_freed = freed.get_future();
  EXPECT(is_freed.wait_for(std::chrono::seconds(0)) == std::future_status::timeout);
  OK(clSetUserEventStatus(gate, CL_COMPLETE));
  EXPECT(completed.get_future().get() == CL_COMPLETE && result == 42);
  is_freed.get();

  const Host other;
  bool has_ended = false;
  OK(clSetContextDestructorCallback(
      other.context, [](cl_context, void* p) { *static_cast<bool*>(p) = true; }, &has_ended));
  x = other.buffer({1});
  kernel = other.kernel(kAppend, x);
  OK(clReleaseEvent(append(other.queue, kernel, 1))), OK(clFinish(other.queue));
  OK(clReleaseContext(other.context)), OK(clReleaseKernel(kernel)), OK(clReleaseCommandQueue(other.queue));
  EXPECT(!has_ended);
  OK(clReleaseMemObject(x));
  EXPECT(has_ended);
}

/// They do not run inside a call that merely enqueues or asks, and they have run when a wait returns.
void callbacks_take_locks(const Host& host) {
  static std::mutex mutex;
  static int calls = 0;
  const auto count = [](cl_event, cl_int, void* queue) {
    OK(clEnqueueMarkerWithWaitList(static_cast<cl_command_queue>(queue), 0, nullptr, nullptr));
    const std::scoped_lock lock(mutex);
    ++calls;
  };
  constexpr int kCommands = 20'000;
  cl_event gate = clCreateUserEvent(host.context, nullptr), last;
  for (int i = 0; i < kCommands; ++i) {
    OK(clEnqueueMarkerWithWaitList(host.queue, 1, &gate, &last));
    OK(clSetEventCallback(last, i % 2 == 0 ? CL_SUBMITTED : CL_COMPLETE, count, host.queue));
  }
  {
    const std::scoped_lock lock(mutex);
    OK(clSetUserEventStatus(gate, CL_COMPLETE));
    while (status_of(last) != CL_COMPLETE) std::this_thread::yield();
  }
  OK(clFinish(host.queue));
  EXPECT(calls == kCommands);
}

/// The program learns that its memory is free again from the callback alone.
void freed_without_a_wait(const Host& host) {
  cl_mem x = host.buffer({4});
  std::promise<void> freed;
  cl_event gate = clCreateUserEvent(host.context, nullptr);
  append(host.queue, host.kernel(kAppend, x), 2, {gate});
  OK(clSetMemObjectDestructorCallback(
      x, [](cl_mem, void* p) { static_cast<std::promise<void>*>(p)->set_value(); }, &freed));
  OK(clReleaseMemObject(x)), OK(clSetUserEventStatus(gate, CL_COMPLETE)), OK(clFlush(host.queue));
  freed.get_future().get();

  void* shared = clSVMAlloc(host.context, 0, 4, 0);
  gate = clCreateUserEvent(host.context, nullptr);
  OK(clEnqueueSVMFree(
      host.queue, 1, &shared, [](cl_command_queue, cl_uint, void**, void*) { EXPECT(!"a failed command ran"); },
      nullptr, 1, &gate, nullptr));
  OK(clSetUserEventStatus(gate, -1)), OK(clFinish(host.queue));
}

/// Threads share a queue, a buffer and a source, and each also has a queue of its own.
void threads(const Host& host) {
  cl_mem x = host.buffer({0});
  std::vector<std::thread> all;
  for (int i = 0; i < 4; ++i)
    all.emplace_back([&, i] {
      cl_kernel kernel = host.kernel("kernel void k(global int* x) { atomic_inc(x); }", x);
      cl_command_queue own =
          host.new_queue(i % 2 == 0 ? CL_QUEUE_PROFILING_ENABLE : CL_QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE);
      for (int round = 0; round < 200; ++round) {
        OK(clRetainMemObject(x));
        cl_event first = Host::launch(host.queue, kernel, 3), second = Host::launch(own, kernel, 2, {first});
        OK(round % 2 == 0 ? clWaitForEvents(1, &second) : clFinish(own));
        EXPECT(status_of(first) == CL_COMPLETE && status_of(second) == CL_COMPLETE);
        OK(clReleaseEvent(first)), OK(clReleaseEvent(second)), OK(clReleaseMemObject(x));
      }
      OK(clReleaseCommandQueue(own)), OK(clReleaseKernel(kernel));
    });
  for (std::thread& thread : all) thread.join();
  EXPECT(host.read(x) == Ints{4000} && ask<cl_uint>(clGetMemObjectInfo, x, CL_MEM_REFERENCE_COUNT) == 1);
}

void fault(const Host& given) {
  Host host = given;
  host.context = clCreateContext(
      nullptr, 1, host.devices.data(), [](const char* message, const void*, size_t, void*) { std::puts(message); },
      nullptr, nullptr);
  cl_kernel kernel = host.kernel(kAppend, nullptr);
  cl_event gate = clCreateUserEvent(host.context, nullptr), event = append(host.new_queue(), kernel, 1, {gate});
  OK(clSetUserEventStatus(gate, CL_COMPLETE));
  GIVES(CL_EXEC_STATUS_ERROR_FOR_EVENTS_IN_WAIT_LIST, clWaitForEvents(1, &event));
  EXPECT(status_of(event) == CL_OUT_OF_RESOURCES);
}

void profiling(const Host& host) {
  cl_kernel kernel = host.kernel(kAppend, host.buffer({0}));
  cl_command_queue queue = host.new_queue(CL_QUEUE_PROFILING_ENABLE);
  const cl_event events[] = {append(queue, kernel, 1), append(queue, kernel, 1)},
                 plain = append(host.new_queue(), kernel, 1, {events[1]});
  OK(clWaitForEvents(1, &plain));
  cl_ulong previous_end = 1;
  for (cl_event event : events) {
    std::vector<cl_ulong> times;
    for (int i = 0; i < 4; ++i)
      times.push_back(ask<cl_ulong>(clGetEventProfilingInfo, event, CL_PROFILING_COMMAND_QUEUED + i));
    EXPECT(std::is_sorted(times.begin(), times.end()) && times[2] >= previous_end && times[3] > times[2]);
    previous_end = times[3];
  }
  GIVES(CL_PROFILING_INFO_NOT_AVAILABLE,
        clGetEventProfilingInfo(plain, CL_PROFILING_COMMAND_END, 8, &previous_end, nullptr));
}

void buffers(const Host& host) {
  Ints own(96);
  std::iota(own.begin(), own.end(), 0);
  cl_mem whole = clCreateBuffer(host.context, CL_MEM_USE_HOST_PTR, 384, own.data(), nullptr);
  const cl_buffer_region region{128, 128}, crooked{4, 4};
  cl_mem part = clCreateSubBuffer(whole, 0, CL_BUFFER_CREATE_TYPE_REGION, &region, nullptr);
  REFUSES(CL_MISALIGNED_SUB_BUFFER_OFFSET, clCreateSubBuffer(whole, 0, CL_BUFFER_CREATE_TYPE_REGION, &crooked, &code));
  append(host.queue, host.kernel(kAppend, part), 7);
  auto* mapped = static_cast<int*>(
      clEnqueueMapBuffer(host.queue, part, CL_TRUE, CL_MAP_READ | CL_MAP_WRITE, 0, 8, 0, nullptr, nullptr, nullptr));
  EXPECT(mapped == &own[32] && mapped[0] == 327 && ask<cl_uint>(clGetMemObjectInfo, part, CL_MEM_MAP_COUNT) == 1);
  mapped[1] = -1;
  OK(clEnqueueUnmapMemObject(host.queue, part, mapped, 0, nullptr, nullptr));
  GIVES(CL_INVALID_VALUE, clEnqueueUnmapMemObject(host.queue, part, mapped, 0, nullptr, nullptr));
  EXPECT(host.read(whole)[33] == -1);

  const int pattern[] = {1, 2, 3, 4};
  cl_mem grid = host.buffer(Ints(24));
  OK(clEnqueueFillBuffer(host.queue, grid, pattern, 16, 16, 48, 0, nullptr, nullptr));
  const size_t from[] = {0, 1, 0}, to[] = {8, 0, 0}, overlapping[] = {4, 2, 0}, box[] = {8, 2, 2};
  GIVES(CL_MEM_COPY_OVERLAP,
        clEnqueueCopyBufferRect(host.queue, grid, grid, from, overlapping, box, 16, 32, 16, 32, 0, nullptr, nullptr));
  OK(clEnqueueCopyBufferRect(host.queue, grid, grid, from, to, box, 16, 32, 16, 32, 0, nullptr, nullptr));
  EXPECT(host.read(grid) == Ints{0, 0, 1, 2, 1, 2, 1, 2, 1, 2, 1, 2, 1, 2, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0});

  auto* shared = static_cast<int*>(clSVMAlloc(host.context, CL_MEM_SVM_FINE_GRAIN_BUFFER, 4, 0));
  cl_kernel kernel = host.kernel(kAppend, nullptr);
  *shared = 6;
  OK(clSetKernelArgSVMPointer(kernel, 0, shared));
  append(host.queue, kernel, 1), OK(clFinish(host.queue));
  EXPECT(*shared == 61);
}

cl_program compiled(const Host& host, const char* source) {
  cl_program program = host.program(source), header = host.program("#define FACTOR (2 * HALF)\nint scaled(int);");
  const char* name = "inner/factor.h";
  OK(clCompileProgram(program, 0, nullptr, "-D HALF=3", 1, &header, &name, nullptr, nullptr));
  return program;
}

std::string binary_of(cl_program program) {
  size_t sizes[16];
  char* rooms[16]{};
  OK(clGetProgramInfo(program, CL_PROGRAM_BINARY_SIZES, sizeof sizes, sizes, nullptr));
  std::string bytes(sizes[0], '\0');
  rooms[0] = bytes.data();
  OK(clGetProgramInfo(program, CL_PROGRAM_BINARIES, sizeof rooms, static_cast<void*>(rooms), nullptr));
  return bytes;
}

cl_program from_binary(const Host& host, const std::string& bytes) {
  const size_t size = bytes.size();
  const auto* start = reinterpret_cast<const unsigned char*>(bytes.data());
  return clCreateProgramWithBinary(host.context, 1, host.devices.data(), &size, &start, nullptr, &code);
}

cl_program linked(const Host& host, std::vector<cl_program> inputs, const char* options = nullptr) {
  return clLinkProgram(host.context, 1, host.devices.data(), options, inputs.size(), inputs.data(), nullptr, nullptr,
                       &code);
}

void separate_compilation(const Host& host) {
  cl_program part =
      compiled(host, "#include \"inner/factor.h\"\nint scaled(int x) { return FACTOR * x + get_global_id(0); }");
  cl_program user =
      compiled(host, "#include <inner/factor.h>\nkernel void k(global int* x) { x[get_global_id(0)] = scaled(7); }");
  cl_program alone = linked(host, {user});
  EXPECT(code == CL_LINK_PROGRAM_FAILURE &&
         host.log(alone).find("'scaled' is used, but not defined") != std::string::npos);
  linked(host, {part, part});
  GIVES(CL_LINK_PROGRAM_FAILURE, code);
  cl_program library = from_binary(host, binary_of(linked(host, {part}, "-create-library")));
  // The library is of the first device alone, so nothing is linked for the others.
  cl_program partial = clLinkProgram(host.context, 0, nullptr, "-create-library", 1, &library, nullptr, nullptr, &code);
  OK(code);
  for (cl_device_id device : host.devices)
    EXPECT(ask<cl_build_status>(clGetProgramBuildInfo, partial, device, CL_PROGRAM_BUILD_STATUS) ==
           (device == host.devices[0] ? CL_BUILD_SUCCESS : CL_BUILD_NONE));
  std::string bytes = binary_of(linked(host, {user, partial}));
  cl_program loaded = from_binary(host, bytes);
  OK(clBuildProgram(loaded, 0, nullptr, nullptr, nullptr, nullptr));
  cl_mem x = host.buffer({0, 0});
  Host::launch(host.queue, Host::kernel(loaded, x), 2);
  EXPECT(host.read(x) == Ints{42, 43});
  for (size_t size = 1; size < bytes.size(); size += 97)
    REFUSES(CL_INVALID_BINARY, from_binary(host, bytes.substr(0, size)));
  bytes[bytes.size() / 2] ^= 1;
  REFUSES(CL_INVALID_BINARY, from_binary(host, bytes));
}

/// The file is what an earlier release made of stored.cl.
void stored_binary(const Host& host) {
  std::ostringstream bytes;
  bytes << std::ifstream(file).rdbuf();
  cl_program program = from_binary(host, bytes.str());
  OK(code), OK(clBuildProgram(program, 1, host.devices.data(), nullptr, nullptr, nullptr));
  cl_mem x = host.buffer(Ints(4));
  cl_kernel kernel = Host::kernel(program, x);
  int pixels[] = {100, 200};
  const cl_image_format format{CL_R, CL_SIGNED_INT32};
  const cl_image_desc line{CL_MEM_OBJECT_IMAGE1D, 2};
  cl_mem image = clCreateImage(host.context, CL_MEM_COPY_HOST_PTR, &format, &line, pixels, nullptr);
  cl_sampler sampler = clCreateSampler(host.context, CL_FALSE, CL_ADDRESS_CLAMP_TO_EDGE, CL_FILTER_NEAREST, nullptr);
  OK(clSetKernelArg(kernel, 1, 8, nullptr)), OK(clSetKernelArg(kernel, 2, sizeof(cl_mem), &image));
  OK(clSetKernelArg(kernel, 3, sizeof(cl_sampler), &sampler));
  const size_t offset = 10, items = 4, group = 2;
  OK(clEnqueueNDRangeKernel(host.queue, kernel, 1, &offset, &items, &group, 0, nullptr, nullptr));
  EXPECT(host.read(x) == Ints{2111, 2210, 2213, 2212});
}

void bad_input(const Host& host) {
  cl_program broken = host.program("kernel void k() {\n  missing();\n}");
  GIVES(CL_INVALID_BUILD_OPTIONS, clBuildProgram(broken, 0, nullptr, "-load plugin.so", nullptr, nullptr));
  EXPECT(host.log(broken) == "error: unknown option -load\n");
  GIVES(CL_BUILD_PROGRAM_FAILURE, clBuildProgram(broken, 0, nullptr, nullptr, nullptr, nullptr));
  EXPECT(host.log(broken).find(".cl:2:3: error: use of undeclared identifier 'missing'") != std::string::npos);
  REFUSES(CL_INVALID_PROGRAM_EXECUTABLE, clCreateKernel(broken, "k", &code));
  broken = host.program("kernel void k {}");  // Clang crashes on it.
  GIVES(CL_BUILD_PROGRAM_FAILURE, clBuildProgram(broken, 0, nullptr, nullptr, nullptr, nullptr));
  EXPECT(host.log(broken).find("error: ") != std::string::npos);

  cl_mem x = host.buffer({1, 2, 3, 4}, CL_MEM_HOST_READ_ONLY);
  cl_kernel kernel = host.kernel(
      "__attribute__((reqd_work_group_size(2, 1, 1))) kernel void k(global const int* restrict x, local int* y) {}", x);
  EXPECT(ask_text(clGetKernelArgInfo, kernel, 0, CL_KERNEL_ARG_TYPE_NAME) == "int*" &&
         ask_text(clGetKernelArgInfo, kernel, 1, CL_KERNEL_ARG_NAME) == "y");
  EXPECT(ask_text(clGetKernelInfo, kernel, CL_KERNEL_ATTRIBUTES) == "reqd_work_group_size(2,1,1)");
  const auto launch = [&](size_t items, size_t group, cl_uint dimensions = 1) {
    return clEnqueueNDRangeKernel(host.queue, kernel, dimensions, nullptr, &items, &group, 0, nullptr, nullptr);
  };
  GIVES(CL_INVALID_KERNEL_ARGS, launch(4, 2));
  GIVES(CL_INVALID_ARG_INDEX, clSetKernelArg(kernel, 2, 4, nullptr));
  GIVES(CL_INVALID_ARG_SIZE, clSetKernelArg(kernel, 0, 4, &x));
  GIVES(CL_INVALID_MEM_OBJECT, clSetKernelArg(kernel, 0, sizeof(cl_mem), &kernel));
  OK(clSetKernelArg(kernel, 1, SIZE_MAX, nullptr)), GIVES(CL_OUT_OF_RESOURCES, launch(4, 2));
  OK(clSetKernelArg(kernel, 1, 4, nullptr)), OK(launch(4, 2)), OK(launch(0, 2));
  GIVES(CL_INVALID_WORK_GROUP_SIZE, launch(4, 4)), GIVES(CL_INVALID_WORK_GROUP_SIZE, launch(3, 2));
  OK(clEnqueueNDRangeKernel(host.queue, kernel, 1, nullptr, nullptr, nullptr, 0, nullptr, nullptr));
  GIVES(CL_INVALID_WORK_DIMENSION, launch(4, 2, 4));
  GIVES(CL_INVALID_OPERATION, clBuildProgram(ask<cl_program>(clGetKernelInfo, kernel, CL_KERNEL_PROGRAM), 0, nullptr,
                                             nullptr, nullptr, nullptr));

  int value = 9;
  GIVES(CL_INVALID_OPERATION, clEnqueueWriteBuffer(host.queue, x, CL_TRUE, 0, 4, &value, 0, nullptr, nullptr));
  GIVES(CL_INVALID_VALUE, clEnqueueReadBuffer(host.queue, x, CL_TRUE, SIZE_MAX, 4, &value, 0, nullptr, nullptr));
  GIVES(CL_INVALID_EVENT_WAIT_LIST, clEnqueueReadBuffer(host.queue, x, CL_TRUE, 0, 4, &value, 1, nullptr, nullptr));
  GIVES(CL_INVALID_CONTEXT, clEnqueueReadBuffer(Host().queue, x, CL_TRUE, 0, 4, &value, 0, nullptr, nullptr));
  REFUSES(CL_INVALID_BUFFER_SIZE, clCreateBuffer(host.context, 0, SIZE_MAX, nullptr, &code));
  REFUSES(CL_INVALID_HOST_PTR, clCreateBuffer(host.context, 0, 4, &value, &code));
  REFUSES(CL_INVALID_OPERATION, clCreatePipe(host.context, 0, 4, 4, nullptr, &code));
  REFUSES(CL_INVALID_OPERATION, clCreateFromEGLImageKHR(host.context, nullptr, nullptr, 0, nullptr, &code));
  EXPECT(value == 9 && host.read(x) == Ints{1, 2, 3, 4});
}

/// For a CPU of four workers.
void parts_and_native_kernels(const Host& whole) {
  const cl_device_partition_property equally[] = {CL_DEVICE_PARTITION_EQUALLY, 2, 0},
                                     too_many[] = {CL_DEVICE_PARTITION_BY_COUNTS, 3, 2, 0, 0},
                                     counts[] = {CL_DEVICE_PARTITION_BY_COUNTS, 1, 3, 0, 0};
  std::vector<cl_device_id> parts(2), quarters(2);
  GIVES(CL_INVALID_DEVICE_PARTITION_COUNT, clCreateSubDevices(whole.devices[0], too_many, 2, parts.data(), nullptr));
  OK(clCreateSubDevices(whole.devices[0], counts, 2, parts.data(), nullptr));
  EXPECT(ask<cl_uint>(clGetDeviceInfo, parts[1], CL_DEVICE_MAX_COMPUTE_UNITS) == 3);
  ordering(Host(parts));
  OK(clCreateSubDevices(whole.devices[0], equally, 2, parts.data(), nullptr));
  const cl_device_partition_property ones[] = {CL_DEVICE_PARTITION_EQUALLY, 1, 0};
  OK(clCreateSubDevices(parts[1], ones, 2, quarters.data(), nullptr));
  EXPECT(ask<cl_device_id>(clGetDeviceInfo, quarters[0], CL_DEVICE_PARENT_DEVICE) == parts[1]);
  const auto domains =
      ask<cl_device_affinity_domain>(clGetDeviceInfo, whole.devices[0], CL_DEVICE_PARTITION_AFFINITY_DOMAIN);
  const cl_device_partition_property nodes[] = {CL_DEVICE_PARTITION_BY_AFFINITY_DOMAIN, CL_DEVICE_AFFINITY_DOMAIN_NUMA,
                                                0};
  cl_uint count = 0;
  OK(clCreateSubDevices(whole.devices[0], nodes, 0, nullptr, &count));
  EXPECT((domains & CL_DEVICE_AFFINITY_DOMAIN_NUMA) != 0 && count >= 1);

  const Host host(quarters);
  struct Arguments {
    int amount, *data;
  } arguments{5, nullptr};
  cl_mem x = host.buffer({1});
  const void* place = &arguments.data;
  append(host.queue, host.kernel(kAppend, x), 2);
  OK(clEnqueueNativeKernel(
      host.queue, [](void* given) { *static_cast<Arguments*>(given)->data += static_cast<Arguments*>(given)->amount; },
      &arguments, sizeof arguments, 1, &x, &place, 0, nullptr, nullptr));
  arguments.amount = 0;
  EXPECT(host.read(x) == Ints{17});
}

void race(const Host& host) {
  cl_kernel kernel = host.kernel(
      "kernel void k(global int* x) {\n  local int tile[64];\n  tile[get_local_id(0)] = 1;\n"
      "  x[get_global_id(0)] = tile[63 - get_local_id(0)];\n}",
      host.buffer(Ints(64)));
  Host::launch(host.queue, kernel, 64), OK(clFinish(host.queue));
}

/// Prints the log and VALUE, which value.h defines. The second word is the build's options.
void value(const Host& host) {
  cl_program program = host.program(
      "#include <value.h>\nkernel void k(global int* x) {\n  int own = VALUE + get_global_id(0);\n  "
      "x[get_global_id(0)] = own;\n}");
  OK(clBuildProgram(program, 0, nullptr, file, nullptr, nullptr));
  std::printf("%s", host.log(program).c_str());
  cl_mem x = host.buffer(Ints(64));
  Host::launch(host.queue, Host::kernel(program, x), 64);
  std::printf("%d\n", host.read(x)[0]);
}

int main(int, char** words) {
  file = words[2];
#define CASE(name) \
  {                \
    #name, name    \
  }
  const std::map<std::string, void (*)(const Host&)> cases = {CASE(ordering),
                                                              CASE(failed_event),
                                                              CASE(callbacks_and_lifetimes),
                                                              CASE(profiling),
                                                              CASE(buffers),
                                                              CASE(race),
                                                              CASE(value),
                                                              CASE(fault),
                                                              CASE(threads),
                                                              CASE(callbacks_take_locks),
                                                              CASE(freed_without_a_wait),
                                                              CASE(separate_compilation),
                                                              CASE(stored_binary),
                                                              CASE(bad_input),
                                                              CASE(parts_and_native_kernels)};
  cases.at(words[1])(Host());
}
