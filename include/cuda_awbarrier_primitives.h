// The C functions for barriers in shared memory at which threads arrive and wait apart.
#pragma once
#include <stdint.h>

typedef uint64_t __mbarrier_t;
typedef uint64_t __mbarrier_token_t;

#ifdef __CUDA__
#include "sateen/device/asynchronous_operations.h"

SATEEN_HOST_DEVICE uint32_t __mbarrier_maximum_count() { return (1 << 20) - 1; }
SATEEN_DEVICE void __mbarrier_init(__mbarrier_t* barrier, uint32_t count) {
  __sateen_mbarrier_init((unsigned long long*)barrier, count);
}
SATEEN_DEVICE void __mbarrier_inval(__mbarrier_t* barrier) {
  __sateen_mbarrier_invalidate((unsigned long long*)barrier);
}
SATEEN_DEVICE __mbarrier_token_t __mbarrier_arrive(__mbarrier_t* barrier) {
  return __sateen_mbarrier_arrive((unsigned long long*)barrier, 1, false, true);
}
SATEEN_DEVICE __mbarrier_token_t __mbarrier_arrive_and_drop(__mbarrier_t* barrier) {
  return __sateen_mbarrier_arrive((unsigned long long*)barrier, 1, true, true);
}
SATEEN_DEVICE bool __mbarrier_test_wait(__mbarrier_t* barrier, __mbarrier_token_t token) {
  return __sateen_mbarrier_test((unsigned long long*)barrier, token);
}
SATEEN_DEVICE bool __mbarrier_test_wait_parity(__mbarrier_t* barrier, bool parity) {
  return __sateen_mbarrier_test_parity((unsigned long long*)barrier, parity);
}
// These may give up before their time, and do so at once.
SATEEN_DEVICE bool __mbarrier_try_wait(__mbarrier_t* barrier, __mbarrier_token_t token, uint32_t) {
  return __mbarrier_test_wait(barrier, token);
}
SATEEN_DEVICE bool __mbarrier_try_wait_parity(__mbarrier_t* barrier, bool parity, uint32_t) {
  return __mbarrier_test_wait_parity(barrier, parity);
}
SATEEN_DEVICE uint32_t __mbarrier_token_pending_count(__mbarrier_token_t token) {
  return __sateen_mbarrier_pending_count(token);
}
#endif
