// sateen-cc, which is also nvcc, hipcc and ROCm's clang++ under those names.
#include <algorithm>
#include <cstdlib>
#include <filesystem>

#include "support/error.h"
#include "support/installation.h"
#include "support/output.h"
#include "support/process.h"
#include "tools/cc/cpu_options.h"
#include "tools/cc/host_tools.h"
#include "tools/cc/jobs.h"
#include "tools/cc/vendor_paths.h"

namespace sateen::cc {
namespace {

constexpr const char* kUsage = R"(Usage: sateen-cc [options] FILE...

Builds CUDA and HIP sources into programs that run on every device. It takes nvcc's and hipcc's options.

  -o FILE                  Names the output
  -c, -dc                  Makes an object; -dc's device code can call other objects'
  -shared, -lib, -dlink    Makes a shared library, an archive, or a device link's object
  -ptx, -cubin, -fatbin    Makes device code for cuModuleLoad
  --portable-ir            Writes the portable IR as text
  -D, -U, -I, -L, -l       As in every compiler; so are -O, -g, -std, -E, -M and -MD
  -arch=sm_80              Sets __CUDA_ARCH__. Any architecture is accepted
  -x cu                    Takes every source as CUDA
  -Xcompiler, -Xlinker     Passes options on
  -ccbin COMPILER          Compiles host-only sources, and links
  --use_fast_math          Trades accuracy for speed
  --ahead-of-time          Embeds finished CPU code, for machines with no Sateen compiler (docs/shipping.md)
  --amd-targets LIST       The same for AMD GPUs, such as gfx942,gfx1100
  -v, --dryrun             Shows each step; --dryrun takes none
  --help, --version        Show this text, or the version

docs/compiler.md has the rest.
)";

void print_version(Dialect dialect) {
  fmt::print("sateen-cc {}: Sateen's open compiler, standing in for a vendor's. Build tools look for these lines:\n",
             SATEEN_VERSION);
  if (dialect == Dialect::kHipcc)
    fmt::print("HIP version: 6.4.0\nclang version {}\n", SATEEN_CLANG_VERSION);
  else
    fmt::print("nvcc: NVIDIA (R) Cuda compiler driver\nCuda compilation tools, release 13.0, V13.0.88\n");
}

/// What CMake reads from nvcc -v. It finds the link's libraries in the last line that holds LIBRARIES as it stands.
void print_settings(const CommandLine& line) {
  const std::string top = installation_root() / "toolkit";
  const std::string cccl = installation_root() / "cccl";
  const char* path = std::getenv("PATH");
  fmt::print(stderr,
             "#$ TOP={0}\n#$ NVVMIR_LIBRARY_DIR={0}/nvvm/libdevice\n#$ PATH={1}\n"
             "#$ INCLUDES=\"-I{0}/include\"{3}\n#$ LIBRARIES=\"-L{0}/lib64\"\n"
             // CMake drops the settings, and then takes "#$ " off only those lines that follow a line break.
             "\n#$ {2} \"-L{0}/lib64\" -lcudadevrt -lcudart_static -lrt -lpthread -ldl\n",
             top, path ? path : "", host_compiler(line),
             std::filesystem::exists(cccl) ? fmt::format(" \"-I{}\"", cccl) : "");
}

/// Builds ask for the host compiler's version with a source that need not exist.
bool asks_host_compiler(const CommandLine& line) {
  return std::ranges::any_of(line.host_flags, [](const std::string& flag) {
    return flag == "--version" || flag == "-dumpversion" || flag == "-dumpfullversion" || flag == "-dumpmachine" ||
           flag.starts_with("-print-") || flag.starts_with("--print-");
  });
}

Words from_environment(const char* variable) {
  const char* text = std::getenv(variable);
  return split_words(text ? text : "");
}

int run(const std::filesystem::path& name, const Words& arguments) {
  const Dialect dialect =
      name.filename() == "hipcc" || name.string().ends_with("clang++") ? Dialect::kHipcc : Dialect::kNvcc;
  Words words = from_environment("NVCC_PREPEND_FLAGS");
  append(words, arguments);
  append(words, from_environment(dialect == Dialect::kHipcc ? "HIPCC_COMPILE_FLAGS_APPEND" : "NVCC_APPEND_FLAGS"));
  if (dialect == Dialect::kHipcc) append(words, from_environment("HIPCC_LINK_FLAGS_APPEND"));
  CommandLine line = parse_command_line(words, dialect);
  if (const char* compiler = std::getenv("NVCC_CCBIN"); compiler && line.host_compiler.empty())
    line.host_compiler = compiler;
  line.device.cross_architecture = cross_architecture(line.host_compiler);
  drop_vendor_paths(line);
  if (name.filename() == "nvcc") line.warnings_can_fail = false;

  if (line.goal == Goal::kVersion) {
    print_version(dialect);
  } else if (dialect == Dialect::kHipcc && line.verbose && line.inputs.empty()) {
    print_version(dialect);
    fmt::print(stderr, "Found HIP installation: {}, version 6.4.0\n", (installation_root() / "toolkit").string());
  } else if (line.goal == Goal::kHelp) {
    fmt::print("{}", kUsage);
  } else if (line.goal == Goal::kListArchitectures || line.goal == Goal::kListCodes) {
    for (const int number : {75, 80, 86, 87, 89, 90, 100, 103, 110, 120, 121})
      fmt::print("{}_{}\n", line.goal == Goal::kListCodes ? "sm" : "compute", number);
  } else if (asks_host_compiler(line)) {
    line.host_flags.insert(line.host_flags.begin(), host_compiler(line));
    return run_process(line.host_flags, ProcessOutput::kInherit).status.value_or(1);
  } else {
    if (line.verbose || line.dry_run) print_settings(line);
    return run_jobs(std::move(line));
  }
  return 0;
}

}  // namespace
}  // namespace sateen::cc

int main(int count, char** arguments) try {
  sateen::fail_if_printing_does(1);
  return sateen::cc::run(arguments[0], {arguments + 1, arguments + count});
} catch (const std::exception& error) {
  const bool has_place = std::string_view(error.what()).find(": error: ") != std::string_view::npos;
  std::fprintf(stderr, "%s%s\n", has_place ? "" : "sateen-cc: error: ", error.what());
  return 1;
}
