// The __nv_atomic_ functions, which take a memory order and a scope.
#pragma once
#include "attributes.h"
#include "memory.h"
#include "scope.h"

enum {
  __NV_ATOMIC_RELAXED = __ATOMIC_RELAXED,
  __NV_ATOMIC_CONSUME = __ATOMIC_CONSUME,
  __NV_ATOMIC_ACQUIRE = __ATOMIC_ACQUIRE,
  __NV_ATOMIC_RELEASE = __ATOMIC_RELEASE,
  __NV_ATOMIC_ACQ_REL = __ATOMIC_ACQ_REL,
  __NV_ATOMIC_SEQ_CST = __ATOMIC_SEQ_CST
};
enum {
  __NV_THREAD_SCOPE_THREAD,
  __NV_THREAD_SCOPE_BLOCK,
  __NV_THREAD_SCOPE_CLUSTER,
  __NV_THREAD_SCOPE_DEVICE,
  __NV_THREAD_SCOPE_SYSTEM
};

// A scope belongs to a whole function, so each gets a lambda. Orders and scopes are constants once inlined.
#define SATEEN_IN_SCOPE(name, operation) \
  [&]() __attribute__((always_inline)) { return __sateen_scope_##name(), operation; }()
#define SATEEN_SCOPED(operation)                                            \
  (scope <= __NV_THREAD_SCOPE_BLOCK    ? SATEEN_IN_SCOPE(block, operation)  \
   : scope <= __NV_THREAD_SCOPE_DEVICE ? SATEEN_IN_SCOPE(device, operation) \
                                       : SATEEN_IN_SCOPE(system, operation))
#define SATEEN_VALUE typename __sateen::Identity<T>::Type
#define SATEEN_ORDERED(Result, name, arguments, ...)                                                       \
  template <class T>                                                                                       \
  SATEEN_DEVICE Result __nv_atomic_##name(T* address, __VA_ARGS__, int scope = __NV_THREAD_SCOPE_SYSTEM) { \
    return SATEEN_SCOPED(__atomic_##name arguments);                                                       \
  }
#define SATEEN_UPDATE(name)                                                               \
  SATEEN_ORDERED(T, fetch_##name, (address, value, order), SATEEN_VALUE value, int order) \
  template <class T>                                                                      \
  SATEEN_DEVICE void __nv_atomic_##name(T* address, SATEEN_VALUE value, int order,        \
                                        int scope = __NV_THREAD_SCOPE_SYSTEM) {           \
    __nv_atomic_fetch_##name(address, value, order, scope);                               \
  }

SATEEN_UPDATE(add)
SATEEN_UPDATE(sub)
SATEEN_UPDATE(and)
SATEEN_UPDATE(or)
SATEEN_UPDATE(xor)
SATEEN_UPDATE(min)
SATEEN_UPDATE(max)
SATEEN_ORDERED(T, load_n, (address, order), int order)
SATEEN_ORDERED(void, load, (address, result, order), __remove_cv(T)* result, int order)
SATEEN_ORDERED(void, store_n, (address, value, order), SATEEN_VALUE value, int order)
SATEEN_ORDERED(void, store, (address, value, order), T* value, int order)
SATEEN_ORDERED(T, exchange_n, (address, value, order), SATEEN_VALUE value, int order)
SATEEN_ORDERED(void, exchange, (address, value, old, order), T* value, T* old, int order)
SATEEN_ORDERED(bool, compare_exchange_n, (address, expected, value, false, success, failure), T* expected,
               SATEEN_VALUE value, bool, int success, int failure)
SATEEN_ORDERED(bool, compare_exchange, (address, expected, value, false, success, failure), T* expected, T* value, bool,
               int success, int failure)
SATEEN_REPLACEABLE SATEEN_DEVICE void __nv_atomic_thread_fence(int order, int scope = __NV_THREAD_SCOPE_SYSTEM) {
  SATEEN_SCOPED(__atomic_thread_fence(order));
}

#undef SATEEN_UPDATE
#undef SATEEN_ORDERED
#undef SATEEN_VALUE
#undef SATEEN_SCOPED
#undef SATEEN_IN_SCOPE
