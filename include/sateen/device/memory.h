// Loads and stores with cache hints, and questions about address spaces.
#pragma once
#include <stddef.h>

#include "attributes.h"
#include "builtins.h"

namespace __sateen {

/// The type that moves kBytes, aligned to kAlignment, in the fewest accesses.
template <size_t kBytes, size_t kAlignment>
struct Chunk {
  typedef unsigned Type __attribute__((vector_size(kBytes), aligned(kAlignment)));
};
template <size_t kAlignment>
struct Chunk<1, kAlignment> {
  typedef unsigned char Type;
};
template <size_t kAlignment>
struct Chunk<2, kAlignment> {
  typedef unsigned short Type;
};
template <size_t kAlignment>
struct Chunk<4, kAlignment> {
  typedef unsigned Type;
};
template <size_t kAlignment>
struct Chunk<8, kAlignment> {
  typedef unsigned long long Type;
};

template <class T>
SATEEN_DEVICE T load_volatile(const T* address) {
  typedef typename Chunk<sizeof(T), alignof(T)>::Type Bits;
  const Bits bits = *(const volatile Bits*)address;
  return __builtin_bit_cast(T, bits);
}

template <class T>
struct Identity {
  typedef T Type;
};

}  // namespace __sateen

// A hint that only tunes the cache is a plain access. One that promises to pass the cache by is a volatile access.
// Taking T* and not const T* lets a program's own template of the same name win.
#define SATEEN_LOAD(name, load)                   \
  template <class T>                              \
  SATEEN_DEVICE __remove_cv(T) name(T* address) { \
    return load;                                  \
  }
SATEEN_LOAD(__ldg, *address)
SATEEN_LOAD(__ldca, *address)
SATEEN_LOAD(__ldcs, *address)
SATEEN_LOAD(__ldlu, *address)
SATEEN_LOAD(__ldcg, __sateen::load_volatile(address))
SATEEN_LOAD(__ldcv, __sateen::load_volatile(address))
#undef SATEEN_LOAD

#define SATEEN_STORE(name)                                                          \
  template <class T>                                                                \
  SATEEN_DEVICE void name(T* address, typename __sateen::Identity<T>::Type value) { \
    *address = value;                                                               \
  }
SATEEN_STORE(__stwb)
SATEEN_STORE(__stcg)
SATEEN_STORE(__stcs)
#undef SATEEN_STORE

template <class T>
SATEEN_DEVICE void __stwt(T* address, typename __sateen::Identity<T>::Type value) {
  typedef typename __sateen::Chunk<sizeof(T), alignof(T)>::Type Bits;
  *(volatile Bits*)address = __builtin_bit_cast(Bits, value);
}

SATEEN_DEVICE unsigned __isShared(const void* pointer) { return __sateen_is_shared(pointer); }
SATEEN_DEVICE unsigned __isCtaShared(const void* pointer) { return __isShared(pointer); }
/// Before sm_90, a block is a cluster of its own.
SATEEN_DEVICE unsigned __isClusterShared(const void* pointer) {
#if defined(__CUDA_ARCH__) && __CUDA_ARCH__ >= 900
  return __nvvm_isspacep_shared_cluster(pointer);
#else
  return __isShared(pointer);
#endif
}
SATEEN_DEVICE unsigned __isLocal(const void* pointer) { return __sateen_is_local(pointer); }
SATEEN_DEVICE unsigned __isConstant(const void* pointer) { return __sateen_is_constant(pointer); }
SATEEN_DEVICE unsigned __isGlobal(const void* pointer) {
  return !(__isShared(pointer) | __isLocal(pointer) | __isConstant(pointer));
}

SATEEN_DEVICE size_t __cvta_generic_to_shared(const void* pointer) { return __sateen_shared_address(pointer); }
SATEEN_DEVICE void* __cvta_shared_to_generic(size_t address) { return __sateen_shared_pointer(address); }

// Portable IR has one address for memory in each of the other spaces: the generic one.
SATEEN_DEVICE size_t __cvta_generic_to_global(const void* pointer) { return (size_t)pointer; }
SATEEN_DEVICE size_t __cvta_generic_to_constant(const void* pointer) { return (size_t)pointer; }
SATEEN_DEVICE size_t __cvta_generic_to_local(const void* pointer) { return (size_t)pointer; }
SATEEN_DEVICE void* __cvta_global_to_generic(size_t address) { return (void*)address; }
SATEEN_DEVICE void* __cvta_constant_to_generic(size_t address) { return (void*)address; }
SATEEN_DEVICE void* __cvta_local_to_generic(size_t address) { return (void*)address; }
