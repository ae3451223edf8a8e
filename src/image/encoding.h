// The numbers and strings that an image's records are made of.
#pragma once
#include <algorithm>
#include <cstdint>
#include <string>
#include <string_view>

#include "support/error.h"

namespace sateen::image {

[[noreturn]] inline void damaged(std::string_view why) { throw UserError("the kernel image is damaged: {}", why); }

class Reader {
 public:
  explicit Reader(std::string_view bytes) : rest_(bytes) {}

  bool done() const { return rest_.empty(); }
  std::string_view rest() const { return rest_; }
  std::string_view take(uint64_t size) {
    if (size > rest_.size()) damaged("it is cut short");
    const std::string_view taken = rest_.substr(0, size);
    rest_.remove_prefix(size);
    return taken;
  }
  template <class T>
  T number() {
    T value;
    std::ranges::copy(take(sizeof value), reinterpret_cast<char*>(&value));
    return value;
  }
  std::string_view counted() { return take(number<uint32_t>()); }

 private:
  std::string_view rest_;
};

template <class... T>
void put(std::string& out, T... numbers) {
  (out.append(reinterpret_cast<const char*>(&numbers), sizeof numbers), ...);
}

inline void put_counted(std::string& out, std::string_view bytes) {
  put(out, static_cast<uint32_t>(bytes.size()));
  out += bytes;
}

}  // namespace sateen::image
