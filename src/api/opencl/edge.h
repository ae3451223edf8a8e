// The edge of OpenCL's API: where handles become objects, and errors become codes.
#pragma once
#define CL_TARGET_OPENCL_VERSION 300
#include <CL/cl_icd.h>

#include <atomic>
#include <functional>
#include <memory>
#include <mutex>
#include <span>
#include <vector>

#include "runtime/base.h"

namespace sateen::opencl {

struct Refusal : std::exception {
  explicit Refusal(cl_int code) : code(code) {}
  cl_int code;
};

inline void require(bool holds, cl_int otherwise = CL_INVALID_VALUE) {
  if (!holds) throw Refusal(otherwise);
}

/// The code for the exception in flight. A message of the runtime's goes to stderr.
cl_int current_code() noexcept;

template <class Body>
cl_int entry(Body&& body) noexcept {
  try {
    body();
    return CL_SUCCESS;
  } catch (...) {
    return current_code();
  }
}

/// Says what went wrong, for the exception in flight.
std::string current_message();

struct Outcome {
  cl_int code = CL_SUCCESS;
  std::string message;
};

template <class Body>
Outcome outcome_of(Body&& body) {
  try {
    body();
    return {};
  } catch (...) {
    return {current_code(), current_message()};
  }
}

/// For the profiler, since a program need not ask for the code.
inline thread_local cl_int last_making_code = CL_SUCCESS;

/// For a function that returns what it makes, and stores its code.
template <class Body>
auto making_entry(cl_int* code, Body&& body) noexcept {
  decltype(body()) made = nullptr;
  last_making_code = entry([&] { made = body(); });
  if (code) *code = last_making_code;
  return made;
}

/// An array that is null exactly if it is empty.
template <class T>
std::span<T> list_of(T* items, size_t count, cl_int otherwise = CL_INVALID_VALUE) {
  require((items != nullptr) == (count != 0), otherwise);
  return {items, count};
}

/// The pairs of a list that ends with a zero, and that zero. Each name may come once.
template <class T>
std::vector<T> properties_of(const T* list, cl_int otherwise) {
  std::vector<T> all;
  for (; list && *list != 0; list += 2) {
    for (size_t i = 0; i < all.size(); i += 2) require(all[i] != *list, otherwise);
    all.insert(all.end(), list, list + 2);
  }
  if (list) all.push_back(0);
  return all;
}

const cl_icd_dispatch& dispatch_table();

/// What a handle points to. The loader reads the first member. The second tells the kinds of object apart.
struct Handle {
  const cl_icd_dispatch* const dispatch = &dispatch_table();
  std::atomic<cl_int> code_if_invalid;
};

/// The program's references count as one owner. Commands and other objects are the others.
template <class Self, class ApiHandle, cl_int kInvalid>
class Object : public Handle, public std::enable_shared_from_this<Self> {
 public:
  ~Object() { code_if_invalid = CL_SUCCESS; }

  static bool is_one(const void* handle) {
    const auto* object = static_cast<const Handle*>(handle);
    return object && object->dispatch == &dispatch_table() && object->code_if_invalid == kInvalid;
  }
  static Self& of(ApiHandle handle, cl_int otherwise = kInvalid) {
    require(is_one(handle), otherwise);
    return *static_cast<Self*>(reinterpret_cast<Handle*>(handle));
  }
  ApiHandle handle() const {
    return reinterpret_cast<ApiHandle>(const_cast<Handle*>(static_cast<const Handle*>(this)));
  }
  std::shared_ptr<Self> shared() { return this->shared_from_this(); }

  /// Gives the program a reference.
  ApiHandle retain() {
    const std::scoped_lock lock(counting_);
    if (references_++ == 0) held_ = shared();
    return handle();
  }
  void release() {
    std::shared_ptr<Self> last;
    const std::scoped_lock lock(counting_);
    require(references_ != 0, kInvalid);
    if (--references_ == 0) last.swap(held_);
  }
  cl_uint references() const { return references_; }

 private:
  friend Self;
  Object() { code_if_invalid = kInvalid; }

  std::mutex counting_;
  std::atomic<cl_uint> references_ = 0;
  std::shared_ptr<Self> held_;
};

/// Calls the program's functions, the latest first, as its owner ends.
class Farewells {
 public:
  void add(std::function<void()> call) {
    const std::scoped_lock lock(mutex_);
    calls_.push_back(std::move(call));
  }
  void run() {
    for (; !calls_.empty(); calls_.pop_back()) calls_.back()();
  }

 private:
  std::mutex mutex_;
  std::vector<std::function<void()>> calls_;
};

/// Where a query's answer goes.
struct Answer {
  size_t capacity;
  void* out;
  size_t* size;

  void bytes(const void* data, size_t count) const;
  void text(std::string_view words) const { bytes(std::string(words).c_str(), words.size() + 1); }
  /// The type is always named, since the specification fixes its size.
  template <class T>
  void as(std::type_identity_t<T> value) const {
    bytes(&value, sizeof value);  // NOLINT(bugprone-sizeof-expression): a handle is a pointer.
  }
  template <class T>
  void list(const std::vector<T>& items) const {
    bytes(items.data(), items.size() * sizeof(T));  // NOLINT(bugprone-sizeof-expression)
  }
};

}  // namespace sateen::opencl
