/* rocSPARSE's names, its stages, and its finer statuses. */
#include <rocsparse/rocsparse.h>

#include "example.h"

#define PLAIN rocsparse_operation_none
#define F64 rocsparse_datatype_f64_r
#define I32 rocsparse_indextype_i32
#define BASE rocsparse_index_base_one

static rocsparse_handle handle;
static rocsparse_spmat_descr a;
static rocsparse_mat_descr descr;
static size_t bytes;
static void* buffer;

static void check_products_and_solves(void) {
  double* result = MANAGED(double, NAN, NAN, NAN);
  rocsparse_dnvec_descr x, y;
  rocsparse_dnmat_descr b, c;
  OK(rocsparse_create_dnvec_descr(&x, 3, MANAGED(double, 1, 2, 3), F64) ||
     rocsparse_create_dnvec_descr(&y, 3, result, F64));
  for (rocsparse_spmv_stage stage = rocsparse_spmv_stage_buffer_size; stage <= rocsparse_spmv_stage_compute; ++stage)
    OK(rocsparse_spmv(handle, PLAIN, &one, a, x, &zero, y, F64, rocsparse_spmv_alg_default, stage, &bytes, buffer));
  EXPECT_ARRAY(double, result, 10, 2, 17);
  for (rocsparse_spsv_stage stage = rocsparse_spsv_stage_buffer_size; stage <= rocsparse_spsv_stage_compute; ++stage)
    OK(rocsparse_spsv(handle, PLAIN, &one, a, y, y, F64, rocsparse_spsv_alg_default, stage, &bytes, buffer));
  EXPECT_ARRAY(double, result, 2.5, 2, 2.4);

  result = MANAGED(double, 1, 1, 1, 1, 1, 1);
  OK(rocsparse_create_dnmat_descr(&b, 3, 2, 2, MANAGED(double, 1, 0, 2, 0, 3, 1), F64, rocsparse_order_row));
  OK(rocsparse_create_dnmat_descr(&c, 3, 2, 3, result, F64, rocsparse_order_column));
  for (rocsparse_spmm_stage stage = rocsparse_spmm_stage_buffer_size; stage <= rocsparse_spmm_stage_compute; ++stage)
    OK(rocsparse_spmm(handle, rocsparse_operation_transpose, PLAIN, &one, a, b, &one, c, F64,
                      rocsparse_spmm_alg_default, stage, &bytes, buffer));
  EXPECT_ARRAY(double, result, 11, 3, 18, 3, 1, 6);

  double* ones = MANAGED(double, 1, 1, 1);
  OK(rocsparse_dcsrmv(handle, PLAIN, 3, 3, 5, &one, descr, VALUES, OFFSETS, INDICES, NULL, ones, &zero, result));
  OK(rocsparse_dcoomv(handle, PLAIN, 3, 3, 5, &one, descr, VALUES, MANAGED(int, 1, 1, 2, 3, 3), INDICES, ones, &one,
                      result));
  OK(rocsparse_dbsrmv(handle, rocsparse_direction_row, PLAIN, 3, 3, 5, &one, descr, VALUES, OFFSETS, INDICES, 1, NULL,
                      ones, &one, result));
  EXPECT_ARRAY(double, result, 18, 3, 21);
}

static void check_sparse_results(void) {
  rocsparse_spmat_descr c;
  rocsparse_dnmat_descr dense;
  int *offsets = MANAGED(int, 0, 0, 0, 0), *indices = MANAGED(int, 0, 0, 0, 0, 0);
  double *values = MANAGED(double, 0, 0, 0, 0, 0), *all = MANAGED(double, 9, 9, 9, 9, 9, 9, 9, 9, 9);
  int64_t count;
  OK(rocsparse_create_csr_descr(&c, 3, 3, 0, offsets, NULL, NULL, I32, I32, rocsparse_index_base_zero, F64));
  for (rocsparse_spgemm_stage stage = rocsparse_spgemm_stage_buffer_size; stage <= rocsparse_spgemm_stage_compute;
       ++stage) {
    if (stage == rocsparse_spgemm_stage_compute) OK(rocsparse_csr_set_pointers(c, offsets, indices, values));
    OK(rocsparse_spgemm(handle, PLAIN, PLAIN, &one, a, a, &one, a, c, F64, rocsparse_spgemm_alg_default, stage, &bytes,
                        buffer));
  }
  EXPECT_ARRAY(double, values, 24, 20, 2, 20, 34);
  OK(rocsparse_create_dnmat_descr(&dense, 3, 3, 3, all, F64, rocsparse_order_row));
  OK(rocsparse_sparse_to_dense(handle, c, dense, rocsparse_sparse_to_dense_alg_default, &bytes, buffer));
  EXPECT_ARRAY(double, all, 24, 0, 20, 0, 2, 0, 20, 0, 34);
  all[0] = 0;
  OK(rocsparse_dense_to_sparse(handle, dense, c, rocsparse_dense_to_sparse_alg_default, NULL, buffer));
  OK(rocsparse_spmat_get_nnz(c, &count));
  EXPECT(count == 4);
  OK(rocsparse_dense_to_sparse(handle, dense, c, rocsparse_dense_to_sparse_alg_default, &bytes, buffer));
  EXPECT_ARRAY(int, indices, 2, 1, 0, 2);
  OK(rocsparse_dcsr2csc(handle, 3, 3, 5, MANAGED(double, 1, 2, 3, 4, 5), OFFSETS, INDICES, values, indices, offsets,
                        rocsparse_action_numeric, BASE, buffer));
  EXPECT_ARRAY(double, values, 1, 4, 3, 2, 5);
}

static void check_factors(void) {
  rocsparse_mat_info info;
  const rocsparse_analysis_policy reuse = rocsparse_analysis_policy_reuse;
  const rocsparse_solve_policy policy = rocsparse_solve_policy_auto;
  int *offsets = OFFSETS, *indices = INDICES, row;
  double *values = VALUES, *x = MANAGED(double, 10, 2, 17);
  OK(rocsparse_create_mat_info(&info));
  OK(rocsparse_dcsric0_analysis(handle, 3, 5, descr, values, offsets, indices, info, reuse, policy, buffer));
  OK(rocsparse_dcsric0(handle, 3, 5, descr, values, offsets, indices, info, policy, buffer));
  for (rocsparse_operation op = PLAIN; op <= rocsparse_operation_transpose; ++op)
    OK(rocsparse_dcsrsv_analysis(handle, op, 3, 5, descr, values, offsets, indices, info, reuse, policy, buffer));
  for (rocsparse_operation op = PLAIN; op <= rocsparse_operation_transpose; ++op)
    OK(rocsparse_dcsrsv_solve(handle, op, 3, 5, &one, descr, values, offsets, indices, info, x, x, policy, buffer));
  EXPECT_ARRAY(double, x, 1, 2, 3);

  const float tolerance = 0.5, boost = 8;
  OK(rocsparse_dcsrilu0(handle, 3, 5, descr, MANAGED(double, 4, 2, 1, 2, 1), offsets, indices, info, policy, buffer));
  EXPECT(rocsparse_csrilu0_zero_pivot(handle, info, &row) == rocsparse_status_zero_pivot && row == 3);
  float* floats = MANAGED(float, 4, 2, 1, 2, 1.25);
  OK(rocsparse_scsrilu0_numeric_boost(handle, info, 1, &tolerance, &boost));
  OK(rocsparse_scsrilu0(handle, 3, 5, descr, floats, offsets, indices, info, policy, buffer));
  EXPECT_ARRAY(float, floats, 4, 2, 1, 0.5, 8);

  /* Two systems of two equations, three numbers apart. */
  x = MANAGED(double, 4, 8, -1, 2, 4);
  OK(rocsparse_dgtsv_interleaved_batch(handle, rocsparse_gtsv_interleaved_alg_lu, 2, MANAGED(double, 0, 0, 0, 1, 1),
                                       MANAGED(double, 0, 0, 0, 0, 0), MANAGED(double, 2, 2, 0, 0, 0), x, 2, 3,
                                       buffer));
  EXPECT_ARRAY(double, x, 2, 4, -1, 2, 4);
  OK(rocsparse_destroy_mat_info(info));
}

static void check_statuses(void) {
  int* rows = MANAGED(int, 7, 7, 7, 7, 7);
  EXPECT(rocsparse_csr2coo(NULL, NULL, -1, 3, rows, 5) == rocsparse_status_invalid_handle);
  EXPECT(rocsparse_csr2coo(handle, OFFSETS, -1, 3, rows, BASE) == rocsparse_status_invalid_size);
  EXPECT(rocsparse_csr2coo(handle, NULL, 5, 3, rows, BASE) == rocsparse_status_invalid_pointer);
  EXPECT(rocsparse_csr2coo(handle, OFFSETS, 5, 3, rows, 5) == rocsparse_status_invalid_value);
  EXPECT_ARRAY(int, rows, 7, 7, 7, 7, 7);
  EXPECT(strcmp(rocsparse_get_status_name(rocsparse_status_zero_pivot), "rocsparse_status_zero_pivot") == 0);
  rocsparse_format format;
  OK(rocsparse_spmat_get_format(a, &format));
  EXPECT(format == 2);
}

int main(void) {
  buffer = buffer_of(4096);
  OK(rocsparse_create_handle(&handle) || rocsparse_create_mat_descr(&descr) ||
     rocsparse_set_mat_index_base(descr, BASE));
  OK(rocsparse_create_csr_descr(&a, 3, 3, 5, OFFSETS, INDICES, VALUES, I32, I32, BASE, F64));
  check_products_and_solves();
  check_sparse_results();
  check_factors();
  check_statuses();
  OK(rocsparse_destroy_spmat_descr(a) || rocsparse_destroy_mat_descr(descr) || rocsparse_destroy_handle(handle));
}
