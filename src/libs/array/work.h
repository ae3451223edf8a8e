// One operation's use of a device: the calling thread's current stream there, and the arrays that it touches.
#pragma once
#include "libs/array/array.h"
#include "libs/common/context.h"
#include "libs/common/runtime_scopes.h"

namespace sateen::libs::array {

class Work {
 public:
  explicit Work(int device);
  Work(const Work&) = delete;
  /// The outermost one waits for the stream, if memory that the host shares was touched.
  ~Work() noexcept(false);

  const Context& context() const { return context_; }
  const std::shared_ptr<Stream>& stream() const { return stream_; }
  Array make(const Dims& shape, Type type) const;

  // Each throws if the array is on another device.
  template <class T = char>
  const T* read(const Array& x) const {
    return reinterpret_cast<const T*>(use(x, false));
  }
  template <class T = char>
  T* write(const Array& x) const {
    return reinterpret_cast<T*>(use(x, true));
  }

 private:
  char* use(const Array& x, bool writes) const;

  const std::shared_ptr<Stream> stream_;
  const OnDevice scope_;
  const Context context_;
  const int exceptions_ = std::uncaught_exceptions();
  Work* const outer_;
  mutable bool must_finish_ = false;
};

/// A word that a kernel writes straight into the host's memory. It starts as 0.
class Mailbox {
 public:
  explicit Mailbox(const Work& work);
  Mailbox(const Mailbox&) = delete;
  ~Mailbox();

  int64_t* address() const { return word_; }
  /// Waits for the stream.
  int64_t collect();

 private:
  std::shared_ptr<Stream> stream_;
  int64_t* word_;
  bool is_collected_ = false;
};

}  // namespace sateen::libs::array
