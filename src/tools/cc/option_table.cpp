#include "tools/cc/option_table.h"

#include <algorithm>
#include <ranges>

#include "support/error.h"
#include "tools/cc/architectures.h"
#include "tools/cc/cpu_options.h"

namespace sateen::cc {
namespace {

using Value = const std::string&;
using enum Takes;

bool boolean(Value value) {
  if (value != "true" && value != "false") throw UserError("the value is '{}', and must be true or false", value);
  return value == "true";
}

void ignore(Reading& /*line*/, Value /*value*/) {}

void refuse(Reading& /*line*/, Value /*value*/) { throw UserError("it is not supported"); }

template <Goal kGoal>
void aim(Reading& line, Value /*value*/) {
  line.goal = kGoal;
}

template <bool CommandLine::* kSwitch>
void turn_on(Reading& line, Value /*value*/) {
  line.*kSwitch = true;
}

template <std::string CommandLine::* kText>
void set(Reading& line, Value value) {
  line.*kText = value;
}

void add_architectures(Reading& line, Value value) {
  std::string names = value;
  std::erase_if(names, [](char letter) { return std::string_view("[]\"' ").find(letter) != std::string_view::npos; });
  for (const std::string& name : split_list(names)) {
    // HIP programs pass a device's gcnArchName to hipRTC.
    if (name == "cpu" || name == "nvidia" || name == "amd" || name == "opencl") continue;
    line.device.native_is_optional |= name == "native" || name.starts_with("all");
    for (const nvidia::Architecture& each : parse_architecture(name)) line.architectures.push_back(each);
  }
}

/// One part of `arch=compute_80,code=[sm_80,compute_80]`. The source is compiled for `arch`, so `code` changes nothing.
void generate_code(Reading& line, Value value) {
  if (value.starts_with("arch=")) add_architectures(line, value.substr(value.find('=') + 1));
}

void set_language(Reading& line, Value value) {
  constexpr std::pair<std::string_view, std::optional<Language>> kLanguages[] = {
      {"cu", Language::kCuda}, {"cuda", Language::kCuda}, {"hip", Language::kHip},
      {"c", Language::kC},     {"c++", Language::kCxx},   {"none", std::nullopt}};
  const auto* found = std::ranges::find(kLanguages, value, [](const auto& entry) { return entry.first; });
  if (found == std::end(kLanguages)) throw UserError("the language '{}' is none of cu, hip, c and c++", value);
  line.language = found->second;
}

void add_linker_flag(Reading& line, Value flag) { line.inputs.push_back({flag, Language::kLinkerFlag}); }

void pass_to_host(Reading& line, Value value) {
  // In `-Wl,-rpath,folder` the commas are the host compiler's.
  for (const std::string& word : split_words(value)) {
    const bool whole = word.starts_with("-Wl,") || word.starts_with("-Wa,") || word.starts_with("-Wp,");
    for (const std::string& flag : whole ? Words{word} : split_list(word)) {
      if (flag.starts_with("-l") || flag.starts_with("-Wl,"))
        add_linker_flag(line, flag);
      else if (flag == "-MD" || flag == "-MMD" || flag == "-MP")
        find_option(flag.substr(1))->apply(line, "");
      else if (flag.starts_with('-') || line.host_flags.empty() || !line.host_flags.back().starts_with("-fsanitize="))
        line.host_flags.push_back(flag);
      else
        line.host_flags.back() += "," + flag;
    }
  }
}

void pass_to_linker(Reading& line, Value value) {
  for (const std::string& word : split_words(value)) add_linker_flag(line, "-Wl," + word);
}

void set_default_stream(Reading& line, Value value) {
  if (value != "per-thread" && value != "legacy" && value != "null")
    throw UserError("the stream is '{}', and must be legacy, null or per-thread", value);
  line.device.per_thread_stream = value == "per-thread";
}

template <Goal kGoal, bool kSystemHeaders>
void want_dependencies(Reading& line, Value /*value*/) {
  if (kGoal == Goal::kDependencies) line.goal = kGoal;
  line.dependencies.wanted = true;
  line.device.list_system_headers = kSystemHeaders;
}

constexpr Option kOptions[] = {
    // What to make.
    {"c compile device-w dw", kNothing, aim<Goal::kObject>},
    {"dc device-c", kNothing, [](Reading& line, Value) { line.goal = Goal::kObject, line.device.relocatable = true; }},
    {"dlink device-link", kNothing, turn_on<&CommandLine::device_link_only>},
    {"nodlink no-device-link", kNothing, turn_on<&CommandLine::no_device_link>},
    {"link", kNothing, aim<Goal::kProgram>},
    {"lib emit-static-lib", kNothing, aim<Goal::kArchive>},
    {"ptx", kNothing, [](Reading& line, Value) { line.goal = Goal::kPtx, line.image_extension = ".ptx"; }},
    {"cubin", kNothing, [](Reading& line, Value) { line.goal = Goal::kImage, line.image_extension = ".cubin"; }},
    {"fatbin genco cuda-device-only offload-device-only", kNothing, aim<Goal::kImage>},
    {"portable-ir", kNothing, aim<Goal::kPortableIr>},
    {"E preprocess", kNothing, aim<Goal::kPreprocessed>},
    {"V version", kNothing, aim<Goal::kVersion>},
    {"h help", kNothing, aim<Goal::kHelp>},
    {"arch-ls list-gpu-arch", kNothing, aim<Goal::kListArchitectures>},
    {"code-ls list-gpu-code", kNothing, aim<Goal::kListCodes>},
    {"shared", kNothing, turn_on<&CommandLine::shared>},
    {"run", kNothing, turn_on<&CommandLine::run>},
    {"run-args", kList, [](Reading& line, Value value) { line.run_arguments.push_back(value); }},
    {"o output-file", kValue, set<&CommandLine::output>},
    {"odir output-directory", kValue, set<&CommandLine::output_folder>},
    {"x", kValue, set_language},
    {"v verbose", kNothing, turn_on<&CommandLine::verbose>},
    {"dryrun", kNothing, turn_on<&CommandLine::dry_run>},

    // The preprocessor.
    {"D define-macro", kList, [](Reading& line, Value value) { line.preprocessor_flags.push_back("-D" + value); }},
    {"U undefine-macro", kList, [](Reading& line, Value value) { line.preprocessor_flags.push_back("-U" + value); }},
    {"I include-path", kList, [](Reading& line, Value value) { append(line.preprocessor_flags, {"-I", value}); }},
    {"isystem system-include", kList,
     [](Reading& line, Value value) { append(line.preprocessor_flags, {"-isystem", value}); }},
    {"iquote", kValue, [](Reading& line, Value value) { append(line.preprocessor_flags, {"-iquote", value}); }},
    {"idirafter", kValue, [](Reading& line, Value value) { append(line.preprocessor_flags, {"-idirafter", value}); }},
    {"include pre-include", kList,
     [](Reading& line, Value value) { append(line.preprocessor_flags, {"-include", value}); }},
    {"M generate-dependencies", kNothing, want_dependencies<Goal::kDependencies, true>},
    {"MM generate-nonsystem-dependencies", kNothing, want_dependencies<Goal::kDependencies, false>},
    {"MD generate-dependencies-with-compile", kNothing, want_dependencies<Goal::kObject, true>},
    {"MMD generate-nonsystem-dependencies-with-compile", kNothing, want_dependencies<Goal::kObject, false>},
    {"MF dependency-output", kValue, [](Reading& line, Value value) { line.dependencies.file = value; }},
    {"MT MQ dependency-target-name", kValue, [](Reading& line, Value value) { line.dependencies.target = value; }},
    {"MP generate-dependency-targets", kNothing, [](Reading& line, Value) { line.dependencies.phony_targets = true; }},

    // Host code and linking.
    {"std", kValue, set<&CommandLine::standard>},
    {"O optimize", kValue, [](Reading& line, Value value) { line.host_flags.push_back("-O" + value); }},
    {"g debug", kNothing, [](Reading& line, Value) { line.host_flags.emplace_back("-g"); }},
    {"pg profile", kNothing, [](Reading& line, Value) { line.host_flags.emplace_back("-pg"); }},
    {"w disable-warnings", kNothing,
     [](Reading& line, Value) { line.host_flags.emplace_back("-w"), line.device.warnings = false; }},
    {"noeh no-exceptions", kNothing, [](Reading& line, Value) { line.host_flags.emplace_back("-fno-exceptions"); }},
    {"ftemplate-depth", kValue,
     [](Reading& line, Value value) { line.host_flags.push_back("-ftemplate-depth=" + value); }},
    {"ccbin compiler-bindir", kValue, set<&CommandLine::host_compiler>},
    {"Xcompiler compiler-options Xarch_host", kValue, pass_to_host},
    {"Xlinker linker-options", kValue, pass_to_linker},
    {"l library", kList, [](Reading& line, Value value) { add_linker_flag(line, "-l" + value); }},
    {"L library-path", kList, [](Reading& line, Value value) { line.library_folders.push_back(value); }},
    {"cudart", kValue, [](Reading& line, Value value) { line.link_runtime = value != "none"; }},
    {"forward-unknown-to-host-compiler forward-unknown-to-host-linker forward-unknown-opts", kNothing,
     [](Reading& line, Value) { line.forward_unknown = true; }},

    // Device code.
    {"arch gpu-architecture offload-arch cuda-gpu-arch amdgpu-target", kValue, add_architectures},
    {"gencode generate-code", kList, generate_code},
    {"rdc relocatable-device-code", kValue,
     [](Reading& line, Value value) { line.device.relocatable = boolean(value); }},
    {"fgpu-rdc", kNothing, [](Reading& line, Value) { line.device.relocatable = true; }},
    {"fno-gpu-rdc", kNothing, [](Reading& line, Value) { line.device.relocatable = false; }},
    {"G device-debug", kNothing,
     [](Reading& line, Value) { line.host_flags.emplace_back("-g"), line.device.line_info = true; }},
    {"lineinfo generate-line-info", kNothing, [](Reading& line, Value) { line.device.line_info = true; }},
    {"use_fast_math use-fast-math", kNothing, [](Reading& line, Value) { line.device.fast_math = true; }},
    {"ftz", kValue, [](Reading& line, Value value) { line.flush_denormals = boolean(value); }},
    {"fgpu-flush-denormals-to-zero", kNothing, [](Reading& line, Value) { line.flush_denormals = true; }},
    {"prec-div", kValue, [](Reading& line, Value value) { line.precise_division = boolean(value); }},
    {"fmad", kValue, [](Reading& line, Value value) { line.fuse_multiply_add = boolean(value); }},
    {"default-stream fgpu-default-stream", kValue, set_default_stream},
    {"extended-lambda expt-extended-lambda", kNothing,
     [](Reading& line, Value) { line.preprocessor_flags.emplace_back("-D__CUDACC_EXTENDED_LAMBDA__"); }},
    {"expt-relaxed-constexpr", kNothing,
     [](Reading& line, Value) { line.preprocessor_flags.emplace_back("-D__CUDACC_RELAXED_CONSTEXPR__"); }},

    // Finished code.
    {"ahead-of-time aot", kNothing, ask_ahead_of_time},
    {"cpu-targets", kValue, add_cpu_targets},
    {"cpu-blocks", kValue, add_cpu_blocks},
    {"cpu-large-memory", kNothing, expect_large_memory},
    {"amd-targets", kValue, add_amd_targets},

    // These tune, inspect or quieten the vendors' own tools, and change no result.
    {"m64 restrict src-in-ptx source-in-ptx keep save-temps clean clean-targets res-usage resource-usage dlto lto "
     "dlink-time-opt keep-device-functions jobserver relocatable-ptx reloc-ptx "
     "gen-opt-lto no-compress extra-device-vectorization Wno-deprecated-gpu-targets Wreorder Wext-lambda-captures-this "
     "Wdefault-stream-launch Wmissing-launch-bounds allow-unsupported-compiler objtemp objdir-as-tempdir err-no "
     "display-error-number no-err-no no-display-error-number ewp extensible-whole-program noprof dont-use-profile "
     "nohdinitlist no-host-device-initializer-list nohdmoveforward no-host-device-move-forward use-local-env r-debug "
     "astoolspatch compile-as-tools-patch device-int128 augment-host-linker-script aug-hls hip-link munsafe-fp-atomics "
     "mno-unsafe-fp-atomics mwavefrontsize64 mno-wavefrontsize64 mcumode fno-gpu-sanitize no-hip-rt offload-compress "
     "cuda-host-only offload-host-only no-gpu-bundle-output fhip-fp32-correctly-rounded-divide-sqrt "
     "fno-hip-fp32-correctly-rounded-divide-sqrt",
     kNothing, ignore},
    {"rtlib unwindlib code gpu-code Xptxas ptxas-options Xnvlink nvlink-options Xfatbin fatbin-options Xcudafe Xcicc "
     "Xarchive "
     "archive-options maxrregcount t threads split-compile split-compile-extended keep-dir compress-mode diag-suppress "
     "diag-warn diag-error prec-sqrt dopt Ofc Ofast-compile cudadevrt machine time opt-info optimization-info "
     "brief-diag "
     "brief-diagnostics static-global-template-stub device-entity-has-hidden-visibility ftemplate-backtrace-limit "
     "target-dir target-directory ldir libdevice-directory arbin archiver-binary jtd jump-table-density frandom-seed e "
     "entries rocm-path hip-path hip-device-lib-path rocm-device-lib-path cuda-path mllvm Xarch_device Xoffload-linker "
     "device-stack-protector parallel-jobs mcode-object-version gpu-max-threads-per-block",
     kValue, ignore},
    {"m32 cuda optix-ir ltoir hipstdpar S emit-llvm", kNothing, refuse},
};

}  // namespace

const Option* find_option(std::string_view name) {
  for (const Option& option : kOptions)
    for (const auto each : std::views::split(option.names, ' '))
      if (std::ranges::equal(each, name)) return &option;
  return nullptr;
}

}  // namespace sateen::cc
