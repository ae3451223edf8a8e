/* hipSPARSE's names, with each function whose parameters are not cuSPARSE's. */
#include <hipsparse/hipsparse.h>

#include "example.h"

int main(void) {
  const hipsparseOperation_t plain = HIPSPARSE_OPERATION_NON_TRANSPOSE;
  hipsparseHandle_t handle;
  hipsparseSpMatDescr_t a;
  hipsparseDnVecDescr_t x, y;
  size_t bytes = -1;
  int version;
  OK(hipsparseCreate(&handle));
  OK(hipsparseGetVersion(handle, &version));
  EXPECT(version / 100000 == hipsparseVersionMajor);
  OK(hipsparseCreateCsr(&a, 3, 3, 5, OFFSETS, INDICES, VALUES, HIPSPARSE_INDEX_32I, HIPSPARSE_INDEX_32I,
                        HIPSPARSE_INDEX_BASE_ONE, HIP_R_64F));

  double* result = MANAGED(double, NAN, NAN, NAN);
  OK(hipsparseCreateDnVec(&x, 3, MANAGED(double, 1, 2, 3), HIP_R_64F));
  OK(hipsparseCreateDnVec(&y, 3, result, HIP_R_64F));
  OK(hipsparseSpMV_bufferSize(handle, plain, &one, a, x, &zero, y, HIP_R_64F, HIPSPARSE_MV_ALG_DEFAULT, &bytes));
  void* buffer = buffer_of(bytes);
  OK(hipsparseSpMV_preprocess(handle, plain, &one, a, x, &zero, y, HIP_R_64F, HIPSPARSE_SPMV_CSR_ALG1, buffer));
  OK(hipMemset(buffer, 0xff, bytes));
  OK(hipsparseSpMV(handle, plain, &one, a, x, &zero, y, HIP_R_64F, HIPSPARSE_SPMV_CSR_ALG1, buffer));
  EXPECT_ARRAY(double, result, 10, 2, 17);
  const hipsparseStatus_t status =
      hipsparseSpMV(handle, plain, NULL, a, x, &zero, y, HIP_R_64F, HIPSPARSE_SPMV_CSR_ALG1, buffer);
  EXPECT(strcmp(hipsparseGetErrorName(status), "HIPSPARSE_STATUS_INVALID_VALUE") == 0);

  hipsparseDnMatDescr_t b;
  hipsparseSpSMDescr_t solve;
  OK(hipsparseCreateDnMat(&b, 3, 1, 3, result, HIP_R_64F, HIPSPARSE_ORDER_COL));
  OK(hipsparseSpSM_createDescr(&solve));
  OK(hipsparseSpSM_analysis(handle, plain, plain, &one, a, b, b, HIP_R_64F, HIPSPARSE_SPSM_ALG_DEFAULT, solve, buffer));
  OK(hipsparseSpSM_solve(handle, plain, plain, &one, a, b, b, HIP_R_64F, HIPSPARSE_SPSM_ALG_DEFAULT, solve, buffer));
  EXPECT_ARRAY(double, result, 2.5, 2, 2.4);

  hipsparseMatDescr_t descr;
  int *offsets = MANAGED(int, 0, 0, 0, 0), *indices = MANAGED(int, 0, 0, 0, 0, 0);
  OK(hipsparseCreateMatDescr(&descr));
  OK(hipsparseSetMatIndexBase(descr, HIPSPARSE_INDEX_BASE_ONE));
  EXPECT(hipsparseGetMatIndexBase(descr) == HIPSPARSE_INDEX_BASE_ONE);
  bytes = -1;
  OK(hipsparseDcsr2gebsr_bufferSize(handle, HIPSPARSE_DIRECTION_ROW, 3, 3, descr, VALUES, OFFSETS, INDICES, 2, 2,
                                    &bytes));
  EXPECT(bytes < 1000);
  OK(hipsparseCsr2cscEx2(handle, 3, 3, 5, NULL, OFFSETS, INDICES, NULL, offsets, indices, HIP_R_64F,
                         HIPSPARSE_ACTION_SYMBOLIC, HIPSPARSE_INDEX_BASE_ONE, HIPSPARSE_CSR2CSC_ALG_DEFAULT, buffer));
  EXPECT_ARRAY(int, indices, 1, 3, 2, 1, 3);

  const hipComplex i = make_hipComplex(0, 1);
  hipComplex *dense = MANAGED(hipComplex, {1, 0}, {2, 0}), *entry = MANAGED(hipComplex, {3, 4}), dot;
  int* at = MANAGED(int, 1);
  OK(hipsparseCaxpyi(handle, 1, &i, entry, at, dense, HIPSPARSE_INDEX_BASE_ZERO));
  OK(hipsparseCdoti(handle, 1, entry, at, dense, &dot, HIPSPARSE_INDEX_BASE_ZERO));
  EXPECT(dot.x == -18 && dot.y == 1);
  OK(hipsparseCgthr(handle, 1, dense, entry, at, HIPSPARSE_INDEX_BASE_ZERO));
  OK(hipsparseCsctr(handle, 1, entry, at, dense, HIPSPARSE_INDEX_BASE_ONE));
  EXPECT_ARRAY(float, dense, -2, 3, -2, 3);
  OK(hipsparseSpSM_destroyDescr(solve) || hipsparseDestroySpMat(a) || hipsparseDestroy(handle));
}
