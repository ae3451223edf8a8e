#include "api/opencl/compiler.h"

#include "api/opencl/build_cache.h"
#include "image/encoding.h"
#include "runtime/checker.h"
#include "runtime/tracing.h"
#include "support/cache_folder.h"
#include "support/environment.h"
#include "support/files.h"
#include "support/hash.h"
#include "support/installation.h"
#include "support/process.h"

namespace sateen::opencl {
namespace {

namespace fs = std::filesystem;

bool is_debugged() { return read_variable("SATEEN_CPU_VARIANT") == "debug"; }

/// A tool's report quotes the lines that it names, so there the source gets a file that lasts.
std::string name_for(const std::string& source) {
  const std::optional<fs::path> folder =
      runtime::checker || runtime::tracer || is_debugged() ? cache_folder() : std::nullopt;
  std::error_code failure;
  if (!folder || (fs::create_directories(*folder / "opencl", failure), failure)) return "program.cl";
  const fs::path path = *folder / "opencl" / (hash_hex(source).substr(0, 12) + ".cl");
  publish_file(path, source);
  return fs::absolute(path);
}

void write_headers(const fs::path& folder, const std::map<std::string, std::string>& headers) {
  for (const auto& [name, text] : headers) {
    const fs::path path = fs::path(name).lexically_normal();
    if (path.is_absolute() || !path.has_filename() || *path.begin() == "..")
      throw UserError("the header name '{}' must be a relative path that does not start with '..'", name);
    fs::create_directories((folder / path).parent_path());
    write_file(folder / path, text);
  }
}

/// Of the paths that the compiler looked for, those that outlast its own folder.
std::vector<std::string> outer_paths(const fs::path& list, const fs::path& folder) {
  const std::string bytes = read_file(list);
  std::vector<std::string> paths;
  for (image::Reader reader(bytes); !reader.done();)
    if (const std::string_view path = reader.counted(); !path.starts_with(folder.native())) paths.emplace_back(path);
  return paths;
}

BuildResult run_compiler(const BuildRequest& request, const std::string& name, const CachedBuild& cached) {
  const runtime::TracedStep step("Compile OpenCL C");
  const TemporaryFolder folder;
  const fs::path output = folder.path() / "binary", paths = folder.path() / "paths";
  std::vector<std::string> command{installation_root() / kCompilerProgram, "build", "--output", output};
  command.insert(command.end(), {"--paths", paths, "--kind", std::to_string(static_cast<int>(request.kind))});
  const auto add_file = [&](const char* option, const std::string& contents) {
    command.insert(command.end(), {option, folder.path() / std::to_string(command.size())});
    write_file(command.back(), contents);
  };
  if (request.needs_ptx) command.emplace_back("--ptx");
  if (request.source) {
    add_file("--source", *request.source);
    add_file("--options", request.options);
    write_headers(folder.path() / "include", request.headers);
    command.insert(command.end(), {"--name", name});
    if (!request.headers.empty()) command.insert(command.end(), {"--headers", folder.path() / "include"});
  }
  for (const auto& object : request.objects) add_file("--object", object->bytes);

  ProcessResult ended = run_process(command, ProcessOutput::kCapture);
  constexpr int kSignalled = 128;
  if (ended.status > kSignalled)
    ended.output += fmt::format("error: the compiler was ended by signal {}\n", *ended.status - kSignalled);
  if (!fs::exists(output)) return {nullptr, std::move(ended.output), ended.status == image::kBadOptionsStatus};
  const BuildResult result{std::make_shared<Binary>(read_file(output)), std::move(ended.output)};
  cached.store(result, outer_paths(paths, folder.path()));
  return result;
}

}  // namespace

Binary::Binary(std::string contents) : bytes(std::move(contents)) {}

BuildResult build(BuildRequest request) try {
  if (is_debugged()) request.options.insert(0, "-g ");
  const std::string name = request.source ? name_for(*request.source) : "";
  const CachedBuild cached(request, name);
  std::optional<BuildResult> found = cached.find();
  return found ? std::move(*found) : run_compiler(request, name, cached);
} catch (const UserError& error) {
  return {nullptr, fmt::format("error: {}\n", error.what())};
}

}  // namespace sateen::opencl
