#include "tools/cc/jobs.h"

#include <algorithm>
#include <iostream>
#include <iterator>
#include <utility>

#include "compiler/frontend/compile.h"
#include "compiler/frontend/dialect/vendor_headers.h"
#include "image/ptx_text.h"
#include "support/error.h"
#include "support/files.h"
#include "support/make_rules.h"
#include "support/output.h"
#include "support/process.h"
#include "tools/cc/host_tools.h"

namespace sateen::cc {
namespace {

namespace fs = std::filesystem;

bool is_source(const Input& input) { return input.language < Language::kLinkerFile; }

class Jobs {
 public:
  explicit Jobs(const CommandLine& line) : line_(line) {}

  int run() {
    check_inputs();
    if (line_.device_link_only) {
      device_link();
    } else if (line_.goal == Goal::kProgram) {
      return link();
    } else if (line_.goal == Goal::kArchive) {
      archive();
    } else {
      if (!line_.output.empty() && std::ranges::count_if(line_.inputs, is_source) > 1)
        throw UserError("-o names one file, and there are several sources");
      for (const Input& input : line_.inputs)
        if (is_source(input)) translate(input);
    }
    return 0;
  }

 private:
  void check_inputs() const {
    const bool links = line_.device_link_only || line_.goal == Goal::kProgram || line_.goal == Goal::kArchive;
    if (links ? line_.inputs.empty() : std::ranges::none_of(line_.inputs, is_source))
      throw UserError("no source is given; --help shows the usage");
    for (const Input& input : line_.inputs) {
      if (input.language == Language::kLinkerFlag || line_.dry_run) continue;
      std::error_code error;
      if (!fs::exists(input.text, error) || fs::is_directory(input.text))
        throw UserError("cannot read {}: there is no such file", input.text);
      if (fs::equivalent(input.text, line_.output, error))
        throw UserError("the output would replace the input {}", input.text);
    }
  }

  std::string output_or(const fs::path& usual) const {
    return line_.output.empty() ? fs::path(line_.output_folder) / usual : fs::path(line_.output);
  }
  std::string output_for(const Input& source, const char* extension) const {
    return output_or(fs::path(source.text).filename().replace_extension(extension));
  }
  std::string temporary(const fs::path& name) {
    if (!scratch_) scratch_.emplace();
    return scratch_->path() / fmt::format("{}_{}.o", name.stem().string(), ++temporaries_);
  }

  /// Whether to take the step.
  bool announce(const std::string& step) const {
    if (line_.verbose || line_.dry_run) fmt::print(stderr, "#$ {}\n", step);
    return !line_.dry_run;
  }

  void execute(const Words& command) const {
    if (announce(join_words(command)) && run_process(command, ProcessOutput::kInherit).status != 0)
      throw UserError("{} failed", command.front());
  }

  static void write_or_print(const std::string& file, std::string_view bytes) {
    if (file == "-")
      fmt::print("{}", bytes);
    else
      write_output(file, bytes);
  }

  void translate(const Input& source) {
    if (line_.goal == Goal::kObject) {
      compile(source, output_for(source, ".o"));
      return write_dependencies(output_for(source, ".o"));
    }
    if (line_.goal == Goal::kPreprocessed || line_.goal == Goal::kDependencies) return preprocess(source);
    if (!has_kernels(source.language)) throw UserError("{} has no device code; -x cu makes it CUDA", source.text);
    if (!announce("sateen-cc device " + source.text)) return;
    const frontend::Options options = device_options(line_, source.language);
    const bool as_text = line_.goal == Goal::kPortableIr;
    const frontend::Compiled compiled =
        as_text ? frontend::compile_portable_text(source.text, options) : frontend::compile_image(source.text, options);
    const std::string output = output_for(source, as_text ? ".ll" : line_.image_extension);
    write_or_print(output, line_.goal == Goal::kPtx ? image::to_ptx_text(compiled.bytes) : compiled.bytes);
    files_read_ = compiled.files_read;
    write_dependencies(output);
  }

  Words dependency_flags() const {
    Words flags;
    if (!line_.dependencies.file.empty()) append(flags, {"-MF", line_.dependencies.file});
    if (!line_.dependencies.target.empty()) append(flags, {"-MT", line_.dependencies.target});
    if (line_.dependencies.phony_targets) flags.emplace_back("-MP");
    return flags;
  }

  /// Lists what has been read since the last output.
  void write_dependencies(const std::string& output) {
    const Dependencies& asked = line_.dependencies;
    const Words files = std::exchange(files_read_, {});
    if (!asked.wanted || line_.dry_run) return;
    write_output(asked.file.empty() ? fs::path(output).replace_extension(".d").string() : asked.file,
                 make_rule(asked.target.empty() ? escape_for_make(output) : asked.target, files, asked.phony_targets));
  }

  void preprocess(const Input& source) const {
    Words command = compiler_command(line_, source);
    if (line_.goal == Goal::kPreprocessed) {
      command.emplace_back("-E");
    } else {
      command.emplace_back(line_.device.list_system_headers ? "-M" : "-MM");
      append(command, dependency_flags());
    }
    if (!line_.output.empty()) append(command, {"-o", line_.output});
    execute(command);
  }

  void compile_host_only(const Input& source, const std::string& object) {
    const std::string rules = temporary("dependencies");
    Words command = compiler_command(line_, source);
    append(command, {"-c", "-o", object, line_.device.list_system_headers ? "-MD" : "-MMD", "-MF", rules});
    execute(command);
    if (!fs::exists(rules)) return;  // Plain assembly has none.
    const Words files = prerequisites(read_file(rules));
    if (const auto found = std::ranges::find_if(files, frontend::is_vendor_header); found != files.end()) {
      fs::remove(object);
      throw UserError("{} includes NVIDIA's {}, a header that Sateen does not have", source.text, *found);
    }
    append(files_read_, files);
  }

  void compile(const Input& source, const std::string& object) {
    if (!has_kernels(source.language)) return compile_host_only(source, object);
    // CMake reads the default architecture from this line.
    if (!announce(fmt::format("sateen-cc -arch compute_{} -c {} -o {}", line_.device.portable.number / 10, source.text,
                              object)))
      return;
    const frontend::Compiled compiled = frontend::compile_object(source.text, device_options(line_, source.language));
    write_output(object, compiled.bytes);
    append(files_read_, compiled.files_read);
  }

  /// The inputs, with each source replaced by its object.
  std::vector<Input> compile_all() {
    std::vector<Input> inputs = line_.inputs;
    for (Input& input : inputs) {
      if (!is_source(input)) continue;
      const std::string object = temporary(input.text);
      compile(input, object);
      input = {object};
    }
    return inputs;
  }

  void device_link() {
    const Words files = linked_files(line_, compile_all());
    if (!announce("nvlink " + join_words(files))) return;
    const frontend::DeviceLink linked = frontend::link_device_code(files, line_.device);
    if (line_.goal != Goal::kImage) return write_output(output_or("a_dlink.o"), linked.object);
    if (linked.image.empty()) throw UserError("no input has relocatable device code; compile with -dc");
    write_or_print(output_or(fs::path("a_dlink").replace_extension(line_.image_extension)), linked.image);
  }

  void archive() {
    const std::string output = output_or("a.a");
    Words command = {"ar", "rcs", output};
    for (const Input& input : compile_all())
      if (input.language == Language::kLinkerFile) command.push_back(input.text);
    if (!line_.dry_run) fs::remove(output);
    execute(command);
  }

  int link() {
    std::vector<Input> inputs = compile_all();
    if (!line_.no_device_link && !line_.dry_run) {
      const frontend::DeviceLink linked = frontend::link_device_code(linked_files(line_, inputs), line_.device);
      if (!linked.image.empty()) {
        inputs.insert(inputs.begin(), {temporary("device_link")});
        write_file(inputs.front().text, linked.object);
      }
    }
    const std::string output = output_or("a.out");
    execute(link_command(line_, inputs, output));
    append(files_read_, linked_files(line_, line_.inputs));
    write_dependencies(output);
    Words program = {fs::absolute(output)};
    append(program, line_.run_arguments);
    if (!line_.run || !announce(join_words(program))) return 0;
    return run_process(program, ProcessOutput::kInherit).status.value_or(1);
  }

  const CommandLine& line_;
  std::optional<TemporaryFolder> scratch_;
  int temporaries_ = 0;
  Words files_read_;
};

}  // namespace

int run_jobs(CommandLine line) {
  // A source is read more than once, so standard input goes into a file.
  std::optional<TemporaryFolder> folder;
  if (const auto piped = std::ranges::find(line.inputs, "-", &Input::text); piped != line.inputs.end()) {
    if (!is_source(*piped) && line.goal != Goal::kPreprocessed)
      throw UserError("standard input needs -x to name its language");
    *piped = {folder.emplace().path() / "stdin", is_source(*piped) ? piped->language : Language::kC};
    write_file(piped->text, std::string(std::istreambuf_iterator<char>(std::cin), {}));
  }
  return Jobs(line).run();
}

}  // namespace sateen::cc
