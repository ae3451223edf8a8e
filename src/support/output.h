// What a command writes for its user. A file replaces the old one only when it is whole.
#pragma once
#include <fmt/format.h>

#include <cstdio>
#include <filesystem>

namespace sateen {

/// Throws UserError with the system's reason.
class Output {
 public:
  explicit Output(const std::filesystem::path& path);
  Output(const Output&) = delete;
  ~Output();

  /// Throws if the file could not be written, or is a program or a source, and changes nothing.
  static void check(const std::filesystem::path& path);

  template <class... Arguments>
  void print(fmt::format_string<Arguments...> format, Arguments&&... arguments) {
    buffer_.clear();
    fmt::format_to(fmt::appender(buffer_), format, std::forward<Arguments>(arguments)...);
    write({buffer_.data(), buffer_.size()});
  }
  void write(std::string_view text);
  void finish();

 private:
  [[noreturn]] void fail() const;

  const std::filesystem::path path_;
  std::filesystem::path target_, draft_;  ///< Empty for a pipe or a device, which is written in place.
  std::FILE* file_ = nullptr;
  fmt::memory_buffer buffer_;
};

void write_output(const std::filesystem::path& path, std::string_view bytes);

/// From now on, the process ends with this status and a message if some of its standard output could not be written.
void fail_if_printing_does(int status);

}  // namespace sateen
