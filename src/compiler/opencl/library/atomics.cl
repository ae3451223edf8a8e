// Every atomic has the device's scope, or the group's in local memory, which is at least what a program can ask for.
#include "common.h"

#define SCOPE_global __sateen_scope_device()
#define SCOPE_local __sateen_scope_block()

// OpenCL 1's are relaxed.
#define OLD_BINARY(prefix, space, T, name, builtin)       \
  OVERLOAD T prefix##name(volatile space T* at, T x) {    \
    SCOPE_##space;                                        \
    return builtin((space T*)at, x, __ATOMIC_RELAXED);    \
  }

#define OLD(prefix, space, T)                                                                         \
  OLD_BINARY(prefix, space, T, add, __atomic_fetch_add)                                               \
  OLD_BINARY(prefix, space, T, sub, __atomic_fetch_sub)                                               \
  OLD_BINARY(prefix, space, T, xchg, __atomic_exchange_n)                                             \
  OLD_BINARY(prefix, space, T, min, __atomic_fetch_min)                                               \
  OLD_BINARY(prefix, space, T, max, __atomic_fetch_max)                                               \
  OLD_BINARY(prefix, space, T, and, __atomic_fetch_and)                                               \
  OLD_BINARY(prefix, space, T, or, __atomic_fetch_or)                                                 \
  OLD_BINARY(prefix, space, T, xor, __atomic_fetch_xor)                                               \
  OVERLOAD T prefix##inc(volatile space T* at) { return prefix##add(at, (T)1); }                      \
  OVERLOAD T prefix##dec(volatile space T* at) { return prefix##sub(at, (T)1); }                      \
  OVERLOAD T prefix##cmpxchg(volatile space T* at, T seen, T x) {                                     \
    SCOPE_##space;                                                                                    \
    __atomic_compare_exchange_n((space T*)at, &seen, x, false, __ATOMIC_RELAXED, __ATOMIC_RELAXED);   \
    return seen;                                                                                      \
  }

// Each comes with an order and a scope, with an order, and with neither.
#define FORMS(Result, name, space, body, arguments, ...)                                                            \
  OVERLOAD Result name##_explicit(__VA_ARGS__, memory_order order, memory_scope scope) {                            \
    SCOPE_##space;                                                                                                  \
    return body;                                                                                                    \
  }                                                                                                                 \
  OVERLOAD Result name##_explicit(__VA_ARGS__, memory_order order) {                                                \
    return name##_explicit(LIST arguments, order, memory_scope_device);                                             \
  }                                                                                                                 \
  OVERLOAD Result name(__VA_ARGS__) { return name##_explicit(LIST arguments, memory_order_seq_cst); }
#define LIST(...) __VA_ARGS__

#define EXCHANGE_IF(space, T, Bits, name, where)                                                                      \
  OVERLOAD bool name##_explicit(volatile space atomic_##T* at, where T* seen, T x, memory_order order,                \
                                memory_order otherwise, memory_scope scope) {                                         \
    SCOPE_##space;                                                                                                    \
    Bits found = as_##Bits(*seen);                                                                                    \
    const bool exchanged =                                                                                            \
        order == memory_order_relaxed                                                                                 \
            ? __atomic_compare_exchange_n((space Bits*)at, &found, as_##Bits(x), false, __ATOMIC_RELAXED, __ATOMIC_RELAXED) \
            : __atomic_compare_exchange_n((space Bits*)at, &found, as_##Bits(x), false, __ATOMIC_SEQ_CST, __ATOMIC_SEQ_CST); \
    if (!exchanged) *seen = as_##T(found);                                                                            \
    return exchanged;                                                                                                 \
  }                                                                                                                   \
  OVERLOAD bool name##_explicit(volatile space atomic_##T* at, where T* seen, T x, memory_order order,                \
                                memory_order otherwise) {                                                             \
    return name##_explicit(at, seen, x, order, otherwise, memory_scope_device);                                       \
  }                                                                                                                   \
  OVERLOAD bool name(volatile space atomic_##T* at, where T* seen, T x) {                                             \
    return name##_explicit(at, seen, x, memory_order_seq_cst, memory_order_seq_cst);                                  \
  }
#define EXCHANGES_IF(space, T, Bits, where)                          \
  EXCHANGE_IF(space, T, Bits, atomic_compare_exchange_strong, where) \
  EXCHANGE_IF(space, T, Bits, atomic_compare_exchange_weak, where)

#define ANY_NUMBER(space, T, Bits)                                                                                    \
  OVERLOAD void atomic_init(volatile space atomic_##T* at, T x) { *(space T*)at = x; }                                \
  FORMS(T, atomic_load, space, as_##T(__atomic_load_n((space Bits*)at, order)), (at), volatile space atomic_##T* at)  \
  FORMS(void, atomic_store, space, __atomic_store_n((space Bits*)at, as_##Bits(x), order), (at, x),                   \
        volatile space atomic_##T* at, T x)                                                                           \
  FORMS(T, atomic_exchange, space, as_##T(__atomic_exchange_n((space Bits*)at, as_##Bits(x), order)), (at, x),        \
        volatile space atomic_##T* at, T x)                                                                           \
  EXCHANGES_IF(space, T, Bits, private) EXCHANGES_IF(space, T, Bits, local) EXCHANGES_IF(space, T, Bits, global)

#define FETCH(space, T, name) \
  FORMS(T, atomic_fetch_##name, space, __atomic_fetch_##name((space T*)at, x, order), (at, x), volatile space atomic_##T* at, T x)

#define INTEGER(space, T)                                                                   \
  OLD(atom_, space, T) ANY_NUMBER(space, T, T)                                              \
  FETCH(space, T, add) FETCH(space, T, sub) FETCH(space, T, min) FETCH(space, T, max)       \
  FETCH(space, T, and) FETCH(space, T, or) FETCH(space, T, xor)

// An atomic_uintptr_t moves by a ptrdiff_t.
#define MOVE(space, name)                                                                             \
  FORMS(ulong, atomic_fetch_##name, space, __atomic_fetch_##name((space ulong*)at, x, order), (at, x), \
        volatile space atomic_ulong* at, long x)

#define ATOMICS(space)                                                                                          \
  INTEGER(space, int) INTEGER(space, uint) INTEGER(space, long) INTEGER(space, ulong)                           \
  OLD(atomic_, space, int) OLD(atomic_, space, uint)                                                            \
  ANY_NUMBER(space, float, uint) ANY_NUMBER(space, double, ulong) MOVE(space, add) MOVE(space, sub)             \
  OVERLOAD float atomic_xchg(volatile space float* at, float x) {                                               \
    return as_float(atomic_xchg((volatile space uint*)at, as_uint(x)));                                         \
  }                                                                                                             \
  FORMS(bool, atomic_flag_test_and_set, space, __atomic_exchange_n((space int*)at, 1, order), (at),             \
        volatile space atomic_flag* at)                                                                         \
  FORMS(void, atomic_flag_clear, space, __atomic_store_n((space int*)at, 0, order), (at), volatile space atomic_flag* at)
ATOMICS(global)
ATOMICS(local)
