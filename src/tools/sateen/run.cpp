// The cache holds, for each command line, a program and a manifest: a hash of the program and of every file that its
// build read, then the list of those files. An entry that does not hash to its manifest is stale or damaged.
#include <fcntl.h>
#include <unistd.h>

#include <algorithm>
#include <cstring>
#include <set>

#include "support/cache_eviction.h"
#include "support/cache_folder.h"
#include "support/environment.h"
#include "support/error.h"
#include "support/files.h"
#include "support/hash.h"
#include "support/installation.h"
#include "support/make_rules.h"
#include "support/process.h"
#include "tools/sateen/commands.h"

namespace sateen::tool {
namespace {

namespace fs = std::filesystem;

std::vector<char*> pointers_to(const Words& words) {
  std::vector<char*> pointers;
  for (const std::string& word : words) pointers.push_back(const_cast<char*>(word.c_str()));
  pointers.push_back(nullptr);
  return pointers;
}

/// A header that is added may hide another, or answer __has_include. So these names count, beside the files read.
std::string headers_in(const fs::path& folder) {
  const std::set<fs::path> kinds = {".h", ".hh", ".hpp", ".hxx", ".cuh", ".inc", ".inl"};
  std::set<std::string> names;
  std::error_code ignored;
  for (const fs::path& file : fs::directory_iterator(folder / ".", ignored))
    if (kinds.contains(file.extension())) names.insert(file.filename());
  return cc::join_words({names.begin(), names.end()});
}

/// All that decides the program, apart from the files that the compiler lists.
std::string key_of(const Words& options) {
  std::string key = cc::join_words(options) + '\n' + fs::current_path().string();
  for (const char* name :
       {"NVCC_PREPEND_FLAGS", "NVCC_APPEND_FLAGS", "NVCC_CCBIN", "CPATH", "CPLUS_INCLUDE_PATH", "LIBRARY_PATH"})
    if (const char* value = std::getenv(name)) key += fmt::format("\n{}={}", name, value);
  for (size_t at = 0; at < options.size(); ++at) {
    const std::string& word = options[at];
    if (word.starts_with("-I"))
      key += headers_in(word == "-I" && at + 1 < options.size() ? options[at + 1] : word.substr(2));
    if (word.starts_with('@')) key += read_file(word.substr(1));
    if (word.starts_with("--options-file=") || word.starts_with("-optf="))
      key += read_file(word.substr(word.find('=') + 1));
    if ((word == "--options-file" || word == "-optf") && at + 1 < options.size()) key += read_file(options[at + 1]);
  }
  for (const char* part : {"bin/sateen-cc", "lib/sateen/nvidia.bc"}) {
    const fs::path file = installation_root() / part;
    key += fmt::format("\n{} {}", file.string(), fs::last_write_time(file).time_since_epoch().count());
  }
  return hash_hex(key);
}

std::string manifest_of(const fs::path& program, const Words& files) {
  std::string hashes = hash_hex(read_file(program));
  std::set<fs::path> folders;
  for (const std::string& file : files)
    hashes += hash_hex(read_file(file)), folders.insert(fs::path(file).parent_path());
  for (const fs::path& folder : folders) hashes += headers_in(folder);
  return make_rule(hash_hex(hashes), files, false);
}

fs::path manifest_file(const fs::path& entry) { return entry.string() + ".manifest"; }

bool is_current(const fs::path& entry) try {
  const std::string manifest = read_file(manifest_file(entry));
  return access(entry.c_str(), X_OK) == 0 && manifest == manifest_of(entry, prerequisites(manifest));
} catch (const UserError&) {
  return false;
}

/// A cache that cannot be written costs only time.
void store(const fs::path& entry, const fs::path& program, const Words& files, fs::file_time_type started) try {
  const std::string manifest = manifest_of(program, files);
  const auto now = fs::file_time_type::clock::now();
  const auto changed_meanwhile = [&](const std::string& file) {
    const auto written = fs::last_write_time(file);
    return started < written && written <= now;
  };
  if (std::ranges::any_of(files, changed_meanwhile)) return;
  fs::create_directories(entry.parent_path());
  const TemporaryFolder staging(entry.parent_path());
  fs::copy_file(program, staging.path() / "program");
  fs::rename(staging.path() / "program", entry);
  publish_file(manifest_file(entry), manifest);
  note_cache_entry(entry.parent_path().parent_path(), entry);
} catch (const std::runtime_error&) {  // NOLINT(bugprone-empty-catch)
}

/// An open descriptor of the new program, which outlives the folder that it was built in.
int build(const Words& options, const std::optional<fs::path>& entry) {
  const TemporaryFolder folder;
  const fs::path program = folder.path() / "program";
  const fs::path rules = folder.path() / "rules";
  Words command = {installation_root() / "bin/sateen-cc", "-O2"};
  std::ranges::copy_if(options, std::back_inserter(command),
                       [](const std::string& word) { return word != "-run" && word != "--run"; });
  cc::append(command, {"-MD", "-MF", rules, "-MT", "program", "-o", program});
  const auto started = fs::file_time_type::clock::now();
  if (run_process(command, ProcessOutput::kInherit).status != 0) throw UserError("the build failed");
  if (access(program.c_str(), X_OK) != 0)
    throw UserError("these options build no program; the program's own arguments come after --");
  if (entry) store(*entry, program, prerequisites(read_file(rules)), started);
  return open(program.c_str(), O_RDONLY | O_CLOEXEC);
}

std::optional<fs::path> entry_for(const Words& options) {
  const std::optional<fs::path> folder = cache_folder();
  return folder ? std::optional(fs::absolute(*folder) / "programs" / key_of(options)) : std::nullopt;
}

[[noreturn]] void run_source(const Words& options, const Words& arguments) {
  const std::optional<fs::path> entry = entry_for(options);
  if (entry && is_current(*entry)) {
    note_cache_hit(*entry);
    note_cache_hit(manifest_file(*entry));
    become(*entry, arguments);
  }
  fexecve(build(options, entry), pointers_to(arguments).data(), environ);
  throw UserError("cannot run the program: {}", std::strerror(errno));
}

std::string python() {
  if (const std::string_view chosen = read_variable("SATEEN_PYTHON"); !chosen.empty()) return std::string(chosen);
  const fs::path own = installation_root() / "venv/bin/python";
  return fs::exists(own) ? own : "python3";
}

/// Each Python that the program starts then finds sitecustomize.py, which sends Numba's kernels to Sateen.
void reach_numba() {
  std::string folders = installation_root() / "share/sateen/python";
  if (const std::string_view others = read_variable("PYTHONPATH"); !others.empty()) (folders += ':') += others;
  setenv("PYTHONPATH", folders.c_str(), 1);
}

}  // namespace

std::string build_program(const Words& options) {
  const std::optional<fs::path> entry = entry_for(options);
  const int built = entry && is_current(*entry) ? -1 : build(options, entry);
  if (built == -1 || (entry && is_current(*entry))) return entry.value();
  return fmt::format("/proc/{}/fd/{}", getpid(), dup(built));
}

void become(const std::string& file, const Words& arguments) {
  execvp(file.c_str(), pointers_to(arguments).data());
  throw UserError("cannot run {}: {}", file, std::strerror(errno));
}

void run(const Words& words) {
  const auto dashes = std::ranges::find(words, "--");
  if (dashes == words.begin()) throw UserError("nothing to run; the usage is sateen run FILE [-- ARGUMENTS]");
  const fs::path first = words.front();
  const Words options(words.begin(), dashes);
  const bool builds = is_gpu_source(first) || words.front().starts_with('-');
  const auto source = std::ranges::find_if(options, is_gpu_source);
  Words arguments =
      builds ? Words{fs::path(source == options.end() ? "program" : *source).replace_extension()} : options;
  if (dashes != words.end()) arguments.insert(arguments.end(), dashes + 1, words.end());
  if (builds) run_source(options, arguments);

  reach_numba();
  if (first.extension() == ".py") {
    arguments.insert(arguments.begin(), python());
    become(arguments.front(), arguments);
  }
  if (!fs::is_regular_file(first)) become(first, arguments);
  if (access(first.c_str(), X_OK) != 0)
    throw UserError("{} is no .cu, .hip or .py file, and no program that may be run", first.string());
  become(fs::absolute(first), arguments);
}

}  // namespace sateen::tool
