#include "tools/cc/command_line.h"

#include <algorithm>
#include <array>
#include <deque>
#include <filesystem>
#include <map>

#include "support/error.h"
#include "support/files.h"
#include "tools/cc/architectures.h"
#include "tools/cc/option_table.h"

namespace sateen::cc {
namespace {

bool starts_with_any(std::string_view word, std::initializer_list<std::string_view> starts) {
  return std::ranges::any_of(starts, [&](std::string_view start) { return word.starts_with(start); });
}

Language language_of(const std::string& file, Dialect dialect) {
  static const std::map<std::string, Language> kByExtension = {
      {".cu", Language::kCuda}, {".CU", Language::kCuda}, {".HIP", Language::kHip},    {".hip", Language::kHip},
      {".c", Language::kC},     {".cpp", Language::kCxx}, {".cc", Language::kCxx},     {".cxx", Language::kCxx},
      {".C", Language::kCxx},   {".c++", Language::kCxx}, {".s", Language::kAssembly}, {".S", Language::kAssembly}};
  const auto found = kByExtension.find(std::filesystem::path(file).extension());
  if (found == kByExtension.end()) return Language::kLinkerFile;
  const bool may_have_kernels = found->second == Language::kCxx || found->second == Language::kCuda;
  return dialect == Dialect::kHipcc && may_have_kernels ? Language::kHip : found->second;
}

bool is_binary(const std::string& file) {
  const std::filesystem::path extension = std::filesystem::path(file).extension();
  return extension == ".o" || extension == ".obj" || extension == ".a" || extension == ".so" ||
         file.find(".so.") != std::string::npos;
}

/// The host compiler's options whose value is a word of its own.
bool takes_next_word(std::string_view option) {
  constexpr std::array kOptions = {"-Xclang",   "-Xassembler", "-Xpreprocessor", "-target", "-isysroot",
                                   "--sysroot", "-imacros",    "--param",        "-z",      "-u",
                                   "-T",        "-B"};
  return std::ranges::find(kOptions, option) != kOptions.end();
}

class Parser {
 public:
  explicit Parser(Dialect dialect) {
    line_.dialect = dialect;
    line_.forward_unknown = dialect == Dialect::kHipcc;
  }

  CommandLine parse(const Words& words) {
    for (const std::string& word : words) pending_.push_back({word, 0});
    while (!pending_.empty()) {
      depth_ = pending_.front().depth;
      read(next(""));
    }
    // nvcc's -x is for every source, wherever it stands.
    for (Input& input : line_.inputs)
      if (line_.dialect == Dialect::kNvcc && line_.language && input.language != Language::kLinkerFlag &&
          !is_binary(input.text))
        input.language = *line_.language;
    choose_passes(line_.architectures, line_.device);
    line_.device.flush_denormals = line_.flush_denormals.value_or(line_.device.fast_math);
    line_.device.approximate_division = !line_.precise_division.value_or(!line_.device.fast_math);
    line_.device.fuse_multiply_add = line_.fuse_multiply_add.value_or(true);
    return std::move(static_cast<CommandLine&>(line_));
  }

 private:
  struct Word {
    std::string text;
    int depth;
  };

  std::string next(std::string_view option) {
    if (pending_.empty()) throw UserError("the option {} needs a value", option);
    std::string text = std::move(pending_.front().text);
    pending_.pop_front();
    return text;
  }

  void read(const std::string& word) {
    if (word.empty()) return;
    if (word.starts_with('@')) return include({word.substr(1)});
    if (!word.starts_with('-') || word == "-") return add_file(word);
    if (takes_next_word(word)) return append(line_.host_flags, {word, next(word)});
    if (word.starts_with("-Werror")) return read_werror(word);
    if (word == "-O") return line_.host_flags.push_back(word);
    if (word.starts_with("-Wl,")) return line_.inputs.push_back({word, Language::kLinkerFlag});
    if (!read_named(word) && !read_joined(word)) forward(word);
  }

  void add_file(const std::string& file) {
    const bool told = line_.language && !is_binary(file);
    line_.inputs.push_back({file, told ? *line_.language : language_of(file, line_.dialect)});
  }

  /// `-name`, `-name=value` or `-name value`.
  bool read_named(const std::string& word) {
    const size_t start = word.starts_with("--") ? 2 : 1;
    const size_t equals = word.find('=');
    const std::string name = word.substr(start, equals - start);
    const auto value = [&] { return equals == std::string::npos ? next(word) : word.substr(equals + 1); };
    if (name == "options-file" || name == "optf") return include(split_list(value())), true;
    if (name == "Werror") return read_werror("-Werror=" + value()), true;
    const Option* option = find_option(name);
    if (!option) return false;
    apply(*option, word.substr(0, equals), option->takes == Takes::kNothing ? "" : value());
    return true;
  }

  /// `-Ifolder`.
  bool read_joined(const std::string& word) {
    if (word == "-openmp") return false;
    for (const std::string_view name : {"isystem", "MF", "MT", "D", "U", "I", "L", "l", "O", "o", "x"})
      if (word.compare(1, name.size(), name) == 0)
        return apply(*find_option(name), word, word.substr(name.size() + 1)), true;
    return word.size() > 2 && word[1] == 't' && word.find_first_not_of("0123456789", 2) == std::string::npos;
  }

  void apply(const Option& option, const std::string& spelling, const std::string& value) try {
    const bool is_list = option.takes == Takes::kList && line_.dialect == Dialect::kNvcc;
    for (const std::string& item : is_list ? split_list(value) : Words{value}) option.apply(line_, item);
  } catch (const UserError& error) {
    throw UserError("the option {}: {}", spelling, error.what());
  }

  /// nvcc's -Werror takes a list of kinds, and GCC's may stand alone.
  void read_werror(const std::string& word) {
    const auto is_nvccs = [](std::string_view kinds) {
      return starts_with_any(kinds, {"all-warnings", "cross-execution-space-call", "reorder", "default-stream-launch",
                                     "missing-launch-bounds", "ext-lambda-captures-this", "deprecated-declarations"});
    };
    std::string kinds = word.starts_with("-Werror=") ? word.substr(word.find('=') + 1) : "";
    if (word == "-Werror" && !pending_.empty() && is_nvccs(pending_.front().text)) kinds = next(word);
    if (!is_nvccs(kinds))
      line_.host_flags.push_back(word);
    else if (kinds.find("all-warnings") != std::string::npos)
      line_.host_flags.emplace_back("-Werror");
  }

  void forward(const std::string& word) {
    const bool is_hosts =
        starts_with_any(word, {"-W", "-f", "-m", "-g", "-pthread", "-pedantic", "-pipe", "-rdynamic", "-static"});
    if (!is_hosts && !line_.forward_unknown)
      throw UserError("unknown option {}; pass the host compiler's options with -Xcompiler", word);
    if (line_.dialect == Dialect::kHipcc && word == "-ffast-math") line_.device.fast_math = true;
    if (line_.dialect == Dialect::kHipcc && word == "-ffp-contract=off") line_.fuse_multiply_add = false;
    line_.host_flags.push_back(word);
  }

  void include(const Words& files) {
    if (depth_ >= kMaxResponseDepth) throw UserError("response files nest more than {} deep", kMaxResponseDepth);
    std::vector<Word> found;
    for (const std::string& file : files) {
      std::error_code error;
      const uintmax_t size = std::filesystem::file_size(file, error);
      if (error) throw UserError("cannot read the response file {}: {}", file, error.message());
      // An empty file counts too, so that a tree of them ends.
      response_bytes_ += size + 1024;
      if (response_bytes_ > kMaxResponseBytes)
        throw UserError("the response files hold more than {} MiB", kMaxResponseBytes >> 20);
      std::string text = read_file(file);
      if (text.starts_with("\xef\xbb\xbf")) text.erase(0, 3);
      if (text.find('\0') != std::string::npos) throw UserError("the response file {} is not UTF-8 text", file);
      for (std::string& word : words_in(file, text)) found.push_back({std::move(word), depth_ + 1});
    }
    pending_.insert(pending_.begin(), found.begin(), found.end());
  }

  static Words words_in(const std::string& file, std::string_view text) try {
    return split_words(text);
  } catch (const UserError& error) {
    throw UserError("the response file {}: {}", file, error.what());
  }

  Reading line_;
  std::deque<Word> pending_;
  int depth_ = 0;
  size_t response_bytes_ = 0;
};

}  // namespace

CommandLine parse_command_line(const Words& words, Dialect dialect) { return Parser(dialect).parse(words); }

}  // namespace sateen::cc
