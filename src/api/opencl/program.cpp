#include "api/opencl/program.h"

#include <algorithm>
#include <cstring>
#include <sstream>

namespace sateen::opencl {

using image::ProgramKind;

Program::Program(std::shared_ptr<Context> context, const Devices& devices, std::optional<std::string> source)
    : context(std::move(context)), source(std::move(source)) {
  for (const auto& device : devices) builds.push_back({device});
}

Program::Build* Program::find_build(const Device& device) {
  for (const Device* part = &device; part; part = part->parent.get())
    for (Build& build : builds)
      if (build.device.get() == part) return &build;
  return nullptr;
}

Program::Build& Program::build_for(cl_device_id device) {
  Build* const build = find_build(Device::of(device));
  require(build != nullptr, CL_INVALID_DEVICE);
  return *build;
}

const Binary& Program::executable() const {
  const auto found = std::ranges::find_if(builds, &Build::can_run);
  require(found != builds.end(), CL_INVALID_PROGRAM_EXECUTABLE);
  return *found->binary;
}

namespace {

using Notify = void (*)(cl_program, void*);

bool needs_ptx(const Device& device) { return device.runtime.properties().runs_ptx; }

Devices listed_devices(const Context& context, cl_uint count, const cl_device_id* list) {
  Devices devices;
  for (cl_device_id device : list_of(list, count))
    context.index_of(device), devices.push_back(Device::of(device).shared());
  return devices.empty() ? context.devices : devices;
}

/// The codes of a call that builds.
struct Failures {
  cl_int options, build;
};

/// Builds for the devices. Those that start from the same inputs share one run of the compiler.
cl_int run_builds(Program& program, std::span<const cl_device_id> devices, const char* options, Failures failures,
                  const std::function<BuildRequest(const Program::Build&)>& request_for) {
  const std::scoped_lock lock(program.mutex);
  std::vector<Program::Build*> builds;
  for (cl_device_id device : devices) builds.push_back(&program.build_for(device));
  if (devices.empty())
    for (Program::Build& build : program.builds) builds.push_back(&build);
  require(program.kernels == 0, CL_INVALID_OPERATION);

  cl_int code = CL_SUCCESS;
  std::map<std::vector<std::shared_ptr<const Binary>>, BuildResult> results;
  for (Program::Build* each : builds) {
    BuildRequest request = request_for(*each);
    request.needs_ptx = std::ranges::any_of(builds, [](const auto* build) { return needs_ptx(*build->device); });
    const auto [known, is_new] = results.try_emplace(request.objects);
    BuildResult& result = known->second;
    if (is_new && !request.objects.empty() && request.objects[0]->is_executable())
      result.binary = request.objects[0];
    else if (is_new)
      result = build(std::move(request));
    if (result.binary || program.source) each->binary = result.binary;
    each->status = result.binary ? CL_BUILD_SUCCESS : CL_BUILD_ERROR;
    each->options = options ? options : "", each->log = result.log;
    if (!result.binary) code = result.has_bad_options ? failures.options : failures.build;
  }
  return code;
}

/// A build has ended when its call returns, so the callback comes before that.
void conclude(cl_program program, cl_int code, Notify notify, void* data) {
  if (notify) notify(program, data);
  require(code == CL_SUCCESS, code);
}

ProgramKind kind_of_link(const char* options) {
  constexpr std::string_view kPermissions[] = {
      "-enable-link-options", "-cl-denorms-are-zero",  "-cl-no-signed-zeros", "-cl-unsafe-math-optimizations",
      "-cl-finite-math-only", "-cl-fast-relaxed-math", "-cl-no-subgroup-ifp"};
  ProgramKind kind = ProgramKind::kExecutable;
  std::istringstream words(options ? options : "");
  for (std::string word; words >> word;)
    if (word == "-create-library")
      kind = ProgramKind::kLibrary;
    else
      require(std::ranges::count(kPermissions, word) != 0, CL_INVALID_LINKER_OPTIONS);
  return kind;
}

/// Null if nothing was compiled for the device.
std::shared_ptr<const Binary> object_for(const Device& device, cl_program handle) {
  Program& input = Program::of(handle);
  const std::scoped_lock lock(input.mutex);
  const Program::Build* const build = input.find_build(device);
  return build ? build->binary : nullptr;
}

/// Those for which the inputs have objects. All the inputs must agree on that.
std::vector<cl_device_id> devices_to_link(const Program& program, std::span<const cl_program> inputs) {
  std::vector<cl_device_id> devices;
  for (const Program::Build& build : program.builds)
    if (std::ranges::any_of(inputs, [&](cl_program input) { return object_for(*build.device, input) != nullptr; }))
      devices.push_back(build.device->handle());
  require(!devices.empty(), CL_INVALID_OPERATION);
  return devices;
}

std::shared_ptr<const Binary> read_binary(const Device& device, const unsigned char* bytes, size_t size) {
  require(bytes && size != 0);
  try {
    auto binary = std::make_shared<const Binary>(std::string(reinterpret_cast<const char*>(bytes), size));
    binary->image.portable_ir();  // It checks the code.
    require(!binary->is_executable() || !needs_ptx(device) || binary->image.has(image::CodeKind::kPtx),
            CL_INVALID_BINARY);
    return binary;
  } catch (const UserError&) {
    throw Refusal(CL_INVALID_BINARY);
  }
}

void give_binaries(const Program& program, const Answer& answer) {
  require(!answer.out || answer.capacity >= program.builds.size() * sizeof(void*));
  if (answer.size) *answer.size = program.builds.size() * sizeof(void*);
  for (size_t i = 0; answer.out && i < program.builds.size(); ++i)
    if (char* const room = static_cast<char**>(answer.out)[i]; room && program.builds[i].binary)
      std::ranges::copy(program.builds[i].binary->bytes, room);
}

}  // namespace
}  // namespace sateen::opencl

using namespace sateen::opencl;

cl_program clCreateProgramWithSource(cl_context handle, cl_uint count, const char** strings, const size_t* lengths,
                                     cl_int* code) {
  return making_entry(code, [&] {
    Context& context = Context::of(handle);
    require(count != 0 && strings);
    std::string source;
    for (cl_uint i = 0; i < count; ++i) {
      require(strings[i]);
      source.append(strings[i], strnlen(strings[i], lengths && lengths[i] != 0 ? lengths[i] : SIZE_MAX));
    }
    return std::make_shared<Program>(context.shared(), context.devices, std::move(source))->retain();
  });
}

cl_program clCreateProgramWithBinary(cl_context handle, cl_uint count, const cl_device_id* list, const size_t* sizes,
                                     const unsigned char** binaries, cl_int* statuses, cl_int* code) {
  return making_entry(code, [&] {
    Context& context = Context::of(handle);
    require(count != 0);
    const auto program =
        std::make_shared<Program>(context.shared(), listed_devices(context, count, list), std::nullopt);
    require(sizes && binaries);
    cl_int first_failure = CL_SUCCESS;
    for (cl_uint i = 0; i < count; ++i) {
      Program::Build& build = program->builds[i];
      const cl_int status = entry([&] { build.binary = read_binary(*build.device, binaries[i], sizes[i]); });
      if (statuses) statuses[i] = status;
      if (first_failure == CL_SUCCESS) first_failure = status;
    }
    require(first_failure == CL_SUCCESS, first_failure);
    return program->retain();
  });
}

cl_int clBuildProgram(cl_program handle, cl_uint count, const cl_device_id* list, const char* options, Notify notify,
                      void* data) {
  return entry([&] {
    Program& program = Program::of(handle);
    require(notify || !data);
    const auto request_for = [&](const Program::Build& build) {
      BuildRequest request{
          .kind = ProgramKind::kExecutable, .source = program.source, .options = options ? options : ""};
      require(program.source || build.binary, CL_INVALID_OPERATION);
      if (!program.source) request.objects = {build.binary};
      return request;
    };
    conclude(handle,
             run_builds(program, list_of(list, count), options, {CL_INVALID_BUILD_OPTIONS, CL_BUILD_PROGRAM_FAILURE},
                        request_for),
             notify, data);
  });
}

cl_int clCompileProgram(cl_program handle, cl_uint count, const cl_device_id* list, const char* options,
                        cl_uint header_count, const cl_program* headers, const char** names, Notify notify,
                        void* data) {
  return entry([&] {
    Program& program = Program::of(handle);
    require(notify || !data);
    list_of(headers, header_count);
    BuildRequest request{.kind = ProgramKind::kObject, .source = program.source, .options = options ? options : ""};
    for (const char* name : list_of(names, header_count)) {
      const Program& header = Program::of(*headers++);
      require(name);
      require(header.source.has_value(), CL_INVALID_OPERATION);
      request.headers.emplace(name, *header.source);
    }
    require(program.source.has_value(), CL_INVALID_OPERATION);
    conclude(
        handle,
        run_builds(program, list_of(list, count), options, {CL_INVALID_COMPILER_OPTIONS, CL_COMPILE_PROGRAM_FAILURE},
                   [&](const auto&) { return request; }),
        notify, data);
  });
}

cl_program clLinkProgram(cl_context handle, cl_uint count, const cl_device_id* list, const char* options,
                         cl_uint input_count, const cl_program* inputs, Notify notify, void* data, cl_int* code) {
  // A link that fails still gives its program, which has the log.
  cl_program linked = nullptr;
  making_entry(code, [&] {
    Context& context = Context::of(handle);
    const auto program =
        std::make_shared<Program>(context.shared(), listed_devices(context, count, list), std::nullopt);
    require((notify || !data) && input_count != 0);
    const auto all = list_of(inputs, input_count);
    for (cl_program input : all) Program::of(input);
    const ProgramKind kind = kind_of_link(options);
    const cl_int result =
        run_builds(*program, devices_to_link(*program, all), options,
                   {CL_INVALID_LINKER_OPTIONS, CL_LINK_PROGRAM_FAILURE}, [&](const Program::Build& build) {
                     BuildRequest request{.kind = kind};
                     for (cl_program input : all) {
                       const auto& object = request.objects.emplace_back(object_for(*build.device, input));
                       require(object && !object->is_executable(), CL_INVALID_OPERATION);
                     }
                     return request;
                   });
    conclude(linked = program->retain(), result, notify, data);
    return linked;
  });
  return linked;
}

cl_int clGetProgramInfo(cl_program handle, cl_program_info name, size_t capacity, void* out, size_t* size) {
  return entry([&] {
    Program& program = Program::of(handle);
    const std::scoped_lock lock(program.mutex);
    std::vector<cl_device_id> devices;
    std::vector<size_t> sizes;
    for (const Program::Build& build : program.builds)
      devices.push_back(build.device->handle()), sizes.push_back(build.binary ? build.binary->bytes.size() : 0);
    const auto kernel_names = [&] {
      std::string names;
      for (const auto& kernel : program.executable().image.kernels()) names += (names.empty() ? "" : ";") + kernel.name;
      return names;
    };
    const Answer answer{capacity, out, size};
    // clang-format off
    switch (name) {
      case CL_PROGRAM_REFERENCE_COUNT: return answer.as<cl_uint>(program.references());
      case CL_PROGRAM_CONTEXT: return answer.as<cl_context>(program.context->handle());
      case CL_PROGRAM_NUM_DEVICES: return answer.as<cl_uint>(devices.size());
      case CL_PROGRAM_DEVICES: return answer.list(devices);
      case CL_PROGRAM_SOURCE: return answer.text(program.source.value_or(""));
      case CL_PROGRAM_IL: return answer.bytes(nullptr, 0);
      case CL_PROGRAM_BINARY_SIZES: return answer.list(sizes);
      case CL_PROGRAM_BINARIES: return give_binaries(program, answer);
      case CL_PROGRAM_NUM_KERNELS: return answer.as<size_t>(program.executable().image.kernels().size());
      case CL_PROGRAM_KERNEL_NAMES: return answer.text(kernel_names());
      case CL_PROGRAM_SCOPE_GLOBAL_CTORS_PRESENT: case CL_PROGRAM_SCOPE_GLOBAL_DTORS_PRESENT: return answer.as<cl_bool>(CL_FALSE);
    }
    // clang-format on
    throw Refusal(CL_INVALID_VALUE);
  });
}

cl_int clGetProgramBuildInfo(cl_program handle, cl_device_id device, cl_program_build_info name, size_t capacity,
                             void* out, size_t* size) {
  return entry([&] {
    Program& program = Program::of(handle);
    const std::scoped_lock lock(program.mutex);
    const Program::Build& build = program.build_for(device);
    const Answer answer{capacity, out, size};
    // clang-format off
    switch (name) {
      case CL_PROGRAM_BUILD_STATUS: return answer.as<cl_build_status>(build.status);
      case CL_PROGRAM_BUILD_OPTIONS: return answer.text(build.options);
      case CL_PROGRAM_BUILD_LOG: return answer.text(build.log);
      case CL_PROGRAM_BINARY_TYPE: return answer.as<cl_uint>(build.binary ? static_cast<cl_uint>(build.binary->program.kind) : 0);
      case CL_PROGRAM_BUILD_GLOBAL_VARIABLE_TOTAL_SIZE: return answer.as<size_t>(0);
    }
    // clang-format on
    throw Refusal(CL_INVALID_VALUE);
  });
}
