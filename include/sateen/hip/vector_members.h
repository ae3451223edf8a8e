// The constructors that vector types have in a HIP source. They change neither layout nor calling convention.
#pragma once

// sateen-cc reads a source that fails with this once more without it, which allows C's forms of initialiser.
#define SATEEN_VECTOR_CONSTRUCTORS

#define SATEEN_MEMBER __host__ __device__ __attribute__((always_inline, nodebug)) constexpr
#define SATEEN_MANY(name, T, count, parameters, each, all, converted)      \
  SATEEN_MEMBER name parameters : SATEEN_LIST each {}                      \
  SATEEN_MEMBER explicit name(T __a) : SATEEN_LIST all {}                  \
  template <class __V, char (*)[__V::__count == count ? 1 : -1] = nullptr> \
  SATEEN_MEMBER explicit name(const __V& __v) : name converted {}
#define SATEEN_LIST(...) __VA_ARGS__
#define SATEEN_CONSTRUCTORS_1(name, T) \
  SATEEN_MEMBER name(T __a) : x(__a) {}
#define SATEEN_CONSTRUCTORS_2(name, T) \
  SATEEN_MANY(name, T, 2, (T __a, T __b), (x(__a), y(__b)), (x(__a), y(__a)), (__v.x, __v.y))
#define SATEEN_CONSTRUCTORS_3(name, T)                                                               \
  SATEEN_MANY(name, T, 3, (T __a, T __b, T __c), (x(__a), y(__b), z(__c)), (x(__a), y(__a), z(__a)), \
              (__v.x, __v.y, __v.z))
#define SATEEN_CONSTRUCTORS_4(name, T)                                                    \
  SATEEN_MANY(name, T, 4, (T __a, T __b, T __c, T __d), (x(__a), y(__b), z(__c), w(__d)), \
              (x(__a), y(__a), z(__a), w(__a)), (__v.x, __v.y, __v.z, __v.w))

#define SATEEN_MEMBERS(name, T, count)                                                                              \
  typedef T value_type;                                                                                             \
  enum { __count = count };                                                                                         \
  name() = default;                                                                                                 \
  SATEEN_CONSTRUCTORS_##count(name, T) __host__ __device__ T& operator[](__SIZE_TYPE__ __at) { return (&x)[__at]; } \
  __host__ __device__ const T& operator[](__SIZE_TYPE__ __at) const { return (&x)[__at]; }
