// The part of the C and C++ libraries that device code may call, and the headers that nvcc includes unasked.
#pragma once
#include <assert.h>
#include <ctype.h>
#include <limits.h>
#include <stddef.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>

#include "attributes.h"
#include "builtins.h"

extern "C" {
__attribute__((device)) int printf(const char* format, ...);
__attribute__((device, nothrow, malloc)) void* malloc(size_t size);
__attribute__((device, nothrow)) void free(void* pointer);
__attribute__((device, nothrow)) void __assertfail(const char* message, const char* file, unsigned line,
                                                   const char* function, size_t character_size);
}

// What the C library's assert macro calls.
static SATEEN_DEVICE __attribute__((noreturn)) void __assert_fail(const char* message, const char* file, unsigned line,
                                                                  const char* function) {
  __assertfail(message, file, line, function, sizeof(char));
  __builtin_trap();
}

static SATEEN_DEVICE void* memcpy(void* to, const void* from, size_t size) { return __builtin_memcpy(to, from, size); }
static SATEEN_DEVICE void* memset(void* to, int byte, size_t size) { return __builtin_memset(to, byte, size); }
static SATEEN_DEVICE clock_t clock() { return __sateen_clock(); }

// <cstdlib> has already taken the host's functions into std, and a using-declaration misses later overloads.
namespace std {
using ::free;
using ::malloc;
}  // namespace std

// Clang's <new> defines the device's operator new and operator delete with malloc and free.
#include <new>
#include <utility>
