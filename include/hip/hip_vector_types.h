// HIP's vector types are CUDA's, with operators. Being templates, these give way to a program's own.
#pragma once
#include "../vector_functions.h"

#if defined(SATEEN_VECTOR_CONSTRUCTORS) && !defined(uchar)
typedef unsigned char uchar;
#endif

#if defined(__cplusplus) && __cplusplus >= 201103L
#include <type_traits>

namespace __sateen {

/// Empty for a type that is no vector.
template <class T>
struct VectorTraits {};
template <class T, unsigned kCount>
struct VectorOf;

#define SATEEN_TRAITS(name, count)       \
  template <>                            \
  struct VectorTraits<name##count> {     \
    using Vector = name##count;          \
    using Element = decltype(Vector::x); \
    static constexpr int kCount = count; \
  };                                     \
  template <>                            \
  struct VectorOf<decltype(name##count::x), count> : VectorTraits<name##count> {};
#define SATEEN_FAMILY(name) SATEEN_TRAITS(name, 1) SATEEN_TRAITS(name, 2) SATEEN_TRAITS(name, 3) SATEEN_TRAITS(name, 4)
SATEEN_FAMILY(char)
SATEEN_FAMILY(uchar)
SATEEN_FAMILY(short)
SATEEN_FAMILY(ushort)
SATEEN_FAMILY(int)
SATEEN_FAMILY(uint)
SATEEN_FAMILY(long)
SATEEN_FAMILY(ulong)
SATEEN_FAMILY(longlong)
SATEEN_FAMILY(ulonglong)
SATEEN_FAMILY(float)
SATEEN_FAMILY(double)
#undef SATEEN_FAMILY
#undef SATEEN_TRAITS
template <unsigned kCount>
struct VectorOf<char, kCount> : VectorOf<signed char, kCount> {};

/// The vector that two operands give: one is that vector, and the other is the same or a number.
template <class A, class B, class = void>
struct Operands {};
template <class V>
struct Operands<V, V> : VectorTraits<V> {};
template <class V, class S>
struct Operands<V, S, typename std::enable_if<std::is_class<V>::value && std::is_arithmetic<S>::value>::type>
    : VectorTraits<V> {};
template <class S, class V>
struct Operands<S, V, typename std::enable_if<std::is_arithmetic<S>::value && std::is_class<V>::value>::type>
    : VectorTraits<V> {};

template <class V>
struct Elements {
  using Element = typename VectorTraits<V>::Element;
  static constexpr int kCount = VectorTraits<V>::kCount;

  __host__ __device__ Elements(const V& vector) { __builtin_memcpy(at, &vector, sizeof at); }
  __host__ __device__ Elements(Element number) {
    for (Element& element : at) element = number;
  }
  __host__ __device__ V vector() const {
    V result;
    __builtin_memcpy(&result, at, sizeof at);
    return result;
  }

  Element at[kCount];
};

}  // namespace __sateen

template <class T, unsigned kCount>
using HIP_vector_type = typename __sateen::VectorOf<T, kCount>::Vector;

#define SATEEN_OPERATOR(op)                                                        \
  template <class A, class B, class V = typename __sateen::Operands<A, B>::Vector> \
  inline __host__ __device__ V operator op(const A& a, const B& b) {               \
    __sateen::Elements<V> left(a), right(b);                                       \
    for (int i = 0; i < left.kCount; ++i) left.at[i] op## = right.at[i];           \
    return left.vector();                                                          \
  }                                                                                \
  template <class A, class B, class V = typename __sateen::Operands<A, B>::Vector, \
            class = typename __sateen::VectorTraits<A>::Vector>                    \
  inline __host__ __device__ V& operator op## = (A & a, const B& b) {              \
    return a = ::operator op<A, B>(a, b);                                          \
  }
SATEEN_OPERATOR(+)
SATEEN_OPERATOR(-)
SATEEN_OPERATOR(*)
SATEEN_OPERATOR(/)
SATEEN_OPERATOR(%)
SATEEN_OPERATOR(&)
SATEEN_OPERATOR(|)
SATEEN_OPERATOR(^)
SATEEN_OPERATOR(<<)
SATEEN_OPERATOR(>>)
#undef SATEEN_OPERATOR

template <class A, class B, class V = typename __sateen::Operands<A, B>::Vector>
inline __host__ __device__ bool operator==(const A& a, const B& b) {
  const __sateen::Elements<V> left(a), right(b);
  bool same = true;
  for (int i = 0; i < left.kCount; ++i) same &= left.at[i] == right.at[i];
  return same;
}
template <class A, class B, class V = typename __sateen::Operands<A, B>::Vector>
inline __host__ __device__ bool operator!=(const A& a, const B& b) {
  return !(a == b);
}

template <class V, class = typename __sateen::VectorTraits<V>::Vector>
inline __host__ __device__ V operator-(const V& vector) {
  __sateen::Elements<V> elements(vector);
  for (auto& element : elements.at) element = -element;
  return elements.vector();
}
template <class V, class = typename __sateen::VectorTraits<V>::Vector>
inline __host__ __device__ V operator~(const V& vector) {
  return vector ^ -1;
}
template <class V, class = typename __sateen::VectorTraits<V>::Vector>
inline __host__ __device__ V& operator++(V& vector) {
  return vector += 1;
}
template <class V, class = typename __sateen::VectorTraits<V>::Vector>
inline __host__ __device__ V& operator--(V& vector) {
  return vector -= 1;
}
template <class V, class = typename __sateen::VectorTraits<V>::Vector>
inline __host__ __device__ V operator++(V& vector, int) {
  const V before = vector;
  return vector += 1, before;
}
template <class V, class = typename __sateen::VectorTraits<V>::Vector>
inline __host__ __device__ V operator--(V& vector, int) {
  const V before = vector;
  return vector -= 1, before;
}
#endif
