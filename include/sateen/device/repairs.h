// What the compiler writes into a source in place of forms that nvcc accepts and Clang does not.
#pragma once
#include <stddef.h>

#include "attributes.h"

namespace __sateen {

template <class T>
struct StepOf {
  static constexpr ptrdiff_t kBytes = sizeof(T);
};
template <>
struct StepOf<void> : StepOf<char> {};

/// Arithmetic on a T*, where void counts as one byte. Held is the pointer, or a reference to it.
template <class T, class Held>
struct Steppable {
  static constexpr ptrdiff_t kStep = StepOf<__remove_cv(T)>::kBytes;
  Held pointer;

  SATEEN_HOST_DEVICE T* operator+(ptrdiff_t steps) const { return (T*)((char*)pointer + steps * kStep); }
  SATEEN_HOST_DEVICE T* operator-(ptrdiff_t steps) const { return *this + -steps; }
  friend SATEEN_HOST_DEVICE T* operator+(ptrdiff_t steps, const Steppable& from) { return from + steps; }
  template <class U, class OtherHeld>
  SATEEN_HOST_DEVICE ptrdiff_t operator-(const Steppable<U, OtherHeld>& other) const {
    return ((char*)pointer - (char*)other.pointer) / kStep;
  }
  SATEEN_HOST_DEVICE Held operator+=(ptrdiff_t steps) const { return pointer = *this + steps; }
  SATEEN_HOST_DEVICE Held operator-=(ptrdiff_t steps) const { return pointer = *this - steps; }
  SATEEN_HOST_DEVICE Held operator++() const { return *this += 1; }
  SATEEN_HOST_DEVICE Held operator--() const { return *this -= 1; }
  SATEEN_HOST_DEVICE T* operator++(int) const { return Steppable{++*this} - 1; }
  SATEEN_HOST_DEVICE T* operator--(int) const { return Steppable{--*this} + 1; }
};

template <class T>
SATEEN_HOST_DEVICE Steppable<T, T*&> steppable(T*& pointer) {
  return {pointer};
}
template <class T>
SATEEN_HOST_DEVICE Steppable<T, T*> steppable(T* const& pointer) {
  return {pointer};
}

/// A reinterpret_cast to an integer that is narrower than a pointer.
template <class Integer, class T>
SATEEN_HOST_DEVICE Integer low_bits(T value) {
  return (Integer)(__UINTPTR_TYPE__)value;
}

/// `x << AnyCount() << n` is a constant for every n.
struct AnyCount {};
template <class T>
struct Shiftable {
  T value;
  constexpr T operator<<(unsigned long long count) const { return count < 8 * sizeof(T) ? value << count : 0; }
  constexpr T operator>>(unsigned long long count) const {
    return count < 8 * sizeof(T) ? value >> count : value >> (8 * sizeof(T) - 1) >> 1;
  }
};
template <class T>
constexpr Shiftable<decltype(+T())> operator<<(T value, AnyCount) {
  return {value};
}
template <class T>
constexpr Shiftable<decltype(+T())> operator>>(T value, AnyCount) {
  return {value};
}

/// The `= {0}` of an array whose size is not constant.
template <class T>
SATEEN_HOST_DEVICE decltype(nullptr) zero(T& first, size_t bytes) {
  static_assert(__is_trivially_constructible(T), "an array of variable size cannot have an initializer; leave it out");
  __builtin_memset((void*)&first, 0, bytes);
  return nullptr;
}

}  // namespace __sateen
