// A context of all the platform's devices, with a queue on the first.
#pragma once
#define CL_TARGET_OPENCL_VERSION 300
#define CL_USE_DEPRECATED_OPENCL_1_2_APIS
#include <CL/cl.h>

#include <cstdio>
#include <cstdlib>
#include <string>
#include <vector>

#define EXPECT(...) ((__VA_ARGS__) ? void() : (std::printf("line %d: %s\n", __LINE__, #__VA_ARGS__), std::exit(1)))
#define GIVES(wanted, ...) gives(__LINE__, wanted, __VA_ARGS__)
#define OK(...) GIVES(CL_SUCCESS, __VA_ARGS__)
/// For a call whose last argument is `&code`.
#define REFUSES(wanted, ...) (EXPECT((__VA_ARGS__) == nullptr), GIVES(wanted, code))

inline thread_local cl_int code;

inline void gives(int line, cl_int wanted, cl_int got) {
  if (got != wanted) std::printf("line %d: %d in place of %d\n", line, got, wanted), std::exit(1);
}

template <class T, class Query, class... Arguments>
T ask(Query query, Arguments... arguments) {
  T answer{};
  OK(query(arguments..., sizeof answer, &answer, nullptr));
  return answer;
}

template <class Query, class... Arguments>
std::string ask_text(Query query, Arguments... arguments) {
  char text[4096];
  OK(query(arguments..., sizeof text, text, nullptr));
  return text;
}

inline cl_int status_of(cl_event event) {
  return ask<cl_int>(clGetEventInfo, event, CL_EVENT_COMMAND_EXECUTION_STATUS);
}

struct Host {
  explicit Host(std::vector<cl_device_id> given = {}) : devices(std::move(given)) {
    OK(clGetPlatformIDs(1, &platform, nullptr));
    EXPECT(ask_text(clGetPlatformInfo, platform, CL_PLATFORM_NAME) == "Sateen");
    if (cl_uint count; devices.empty()) {
      OK(clGetDeviceIDs(platform, CL_DEVICE_TYPE_ALL, 0, nullptr, &count));
      devices.resize(count);
      OK(clGetDeviceIDs(platform, CL_DEVICE_TYPE_ALL, count, devices.data(), nullptr));
    }
    context = clCreateContext(nullptr, devices.size(), devices.data(), nullptr, nullptr, nullptr);
    queue = new_queue();
  }

  cl_command_queue new_queue(cl_command_queue_properties flags = 0, size_t device = 0) const {
    cl_command_queue made = clCreateCommandQueue(context, devices[device], flags, &code);
    return OK(code), made;
  }
  cl_mem buffer(std::vector<int> values, cl_mem_flags flags = 0) const {
    cl_mem made =
        clCreateBuffer(context, flags | CL_MEM_COPY_HOST_PTR, values.size() * sizeof(int), values.data(), &code);
    return OK(code), made;
  }
  std::vector<int> read(cl_mem buffer) const {
    std::vector<int> values(ask<size_t>(clGetMemObjectInfo, buffer, CL_MEM_SIZE) / sizeof(int));
    OK(clEnqueueReadBuffer(queue, buffer, CL_TRUE, 0, values.size() * sizeof(int), values.data(), 0, nullptr, nullptr));
    return values;
  }
  cl_program program(const char* source) const {
    return clCreateProgramWithSource(context, 1, &source, nullptr, nullptr);
  }
  std::string log(cl_program program) const {
    return ask_text(clGetProgramBuildInfo, program, devices[0], CL_PROGRAM_BUILD_LOG);
  }
  /// The source's kernel `k`, with its first argument.
  cl_kernel kernel(const char* source, cl_mem first) const {
    cl_program built = program(source);
    if (clBuildProgram(built, 0, nullptr, nullptr, nullptr, nullptr) != CL_SUCCESS) std::puts(log(built).c_str());
    return kernel(built, first);
  }
  static cl_kernel kernel(cl_program built, cl_mem first) {
    cl_kernel made = clCreateKernel(built, "k", &code);
    OK(code), OK(clReleaseProgram(built));
    OK(clSetKernelArg(made, 0, sizeof(cl_mem), &first));
    return made;
  }
  static cl_event launch(cl_command_queue queue, cl_kernel kernel, size_t items, std::vector<cl_event> after = {}) {
    cl_event event;
    OK(clEnqueueNDRangeKernel(queue, kernel, 1, nullptr, &items, nullptr, after.size(),
                              after.empty() ? nullptr : after.data(), &event));
    return event;
  }

  cl_platform_id platform;
  std::vector<cl_device_id> devices;
  cl_context context;
  cl_command_queue queue;
};
