/* A small matrix in managed memory, for the programs in C that call each vendor's names. */
#pragma once
#include <hip/hip_runtime_api.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define EXPECT(condition) ((condition) || (printf("line %d: %s\n", __LINE__, #condition), exit(1), 0))
#define OK(call) EXPECT((call) == 0)
#define MANAGED(T, ...) ((T*)managed((T[]){__VA_ARGS__}, sizeof((T[]){__VA_ARGS__})))
#define EXPECT_ARRAY(T, array, ...) \
  (OK(hipDeviceSynchronize()), EXPECT(memcmp(array, (T[]){__VA_ARGS__}, sizeof((T[]){__VA_ARGS__})) == 0))

/* | 4 . 2 |
   | . 1 . |
   | 2 . 5 |, counted from 1. */
#define OFFSETS MANAGED(int, 1, 3, 4, 6)
#define INDICES MANAGED(int, 1, 3, 2, 1, 3)
#define VALUES MANAGED(double, 4, 2, 1, 2, 5)

static void* managed(const void* data, size_t bytes) {
  void* memory;
  OK(hipMallocManaged(&memory, bytes, hipMemAttachGlobal));
  return memcpy(memory, data, bytes);
}

static void* buffer_of(size_t bytes) {
  void* memory;
  OK(hipMalloc(&memory, bytes));
  return memory;
}

static const double one = 1, zero = 0;
