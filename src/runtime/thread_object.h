// A thread's own object, on the heap.
#pragma once
#include <pthread.h>

#include "runtime/base.h"

namespace sateen::runtime {

/// The calling thread's T, which ends with the thread. Unlike a thread_local, the main thread's outlives the program's
/// static destructors, and it takes none of the little static thread storage that a library opened by dlopen gets.
template <class T>
T& thread_object() {
  static const pthread_key_t key = [] {
    pthread_key_t created{};
    require(pthread_key_create(&created, [](void* object) { delete static_cast<T*>(object); }) == 0,
            Status::kOperatingSystem);
    return created;
  }();
  auto* object = static_cast<T*>(pthread_getspecific(key));
  if (!object) {
    object = new T();
    pthread_setspecific(key, object);
  }
  return *object;
}

}  // namespace sateen::runtime
