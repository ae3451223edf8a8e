// flags: -lcusparse
// The generic cuSPARSE API multiplies a CSR matrix with empty rows and one very long row by a vector,
// plain and transposed, and by a padded dense matrix. The inputs are small integers, so results are exact.
#include <cusparse.h>
#include "expect.h"

constexpr int kRows = 60, kColumns = 5000;
using Dense = std::vector<double>;

Dense pattern(int size) {
  Dense v(size);
  for (int i = 0; i < size; ++i) v[i] = (i * 7 + i / 5) % 9 - 4;
  return v;
}

void expect_same(int step, const double* device, const Dense& want) {
  auto got = to_host(device, want.size());
  for (size_t i = 0; i < want.size(); ++i) EXPECT(got[i] == want[i], step, i, got[i], want[i]);
}

int main() {
  std::vector<int> starts{0}, rows, columns;
  Dense values;
  for (int r = 0; r < kRows; ++r) {
    int length = r == 17 ? kColumns : r % 4 == 0 || r > 56 ? 0 : r % 7 + 1;
    for (int k = 0; k < length; ++k)
      rows.push_back(r), columns.push_back(r == 17 ? k : r + 611 * k), values.push_back((r + k) % 5 + 1);
    starts.push_back(values.size());
  }
  cusparseHandle_t sparse;
  cusparseSpMatDescr_t a;
  CUDA_OK(cusparseCreate(&sparse));
  CUDA_OK(cusparseCreateCsr(&a, kRows, kColumns, values.size(), to_device(starts), to_device(columns),
                            to_device(values), CUSPARSE_INDEX_32I, CUSPARSE_INDEX_32I, CUSPARSE_INDEX_BASE_ZERO,
                            CUDA_R_64F));
  const double alpha = 2, beta = -3;
  const auto plain = CUSPARSE_OPERATION_NON_TRANSPOSE;
  size_t bytes = 0;

  for (auto op : {plain, CUSPARSE_OPERATION_TRANSPOSE}) {
    Dense x = pattern(op == plain ? kColumns : kRows), y = pattern(op == plain ? kRows : kColumns);
    double* d_y = to_device(y);
    cusparseDnVecDescr_t in, out;
    CUDA_OK(cusparseCreateDnVec(&in, x.size(), to_device(x), CUDA_R_64F));
    CUDA_OK(cusparseCreateDnVec(&out, y.size(), d_y, CUDA_R_64F));
    CUDA_OK(
        cusparseSpMV_bufferSize(sparse, op, &alpha, a, in, &beta, out, CUDA_R_64F, CUSPARSE_SPMV_ALG_DEFAULT, &bytes));
    CUDA_OK(cusparseSpMV(sparse, op, &alpha, a, in, &beta, out, CUDA_R_64F, CUSPARSE_SPMV_ALG_DEFAULT,
                         to_device(std::vector<char>(bytes + 1))));
    for (double& v : y) v *= beta;
    for (size_t e = 0; e < values.size(); ++e)
      y[op == plain ? rows[e] : columns[e]] += alpha * values[e] * x[op == plain ? columns[e] : rows[e]];
    expect_same(op, d_y, y);
  }

  const int n = 3, ldb = 5, ldc = 4;
  Dense b = pattern(kColumns * ldb), c = pattern(kRows * ldc);
  double* d_c = to_device(c);
  cusparseDnMatDescr_t in, out;
  CUDA_OK(cusparseCreateDnMat(&in, kColumns, n, ldb, to_device(b), CUDA_R_64F, CUSPARSE_ORDER_ROW));
  CUDA_OK(cusparseCreateDnMat(&out, kRows, n, ldc, d_c, CUDA_R_64F, CUSPARSE_ORDER_ROW));
  CUDA_OK(cusparseSpMM_bufferSize(sparse, plain, plain, &alpha, a, in, &beta, out, CUDA_R_64F,
                                  CUSPARSE_SPMM_ALG_DEFAULT, &bytes));
  CUDA_OK(cusparseSpMM(sparse, plain, plain, &alpha, a, in, &beta, out, CUDA_R_64F, CUSPARSE_SPMM_ALG_DEFAULT,
                       to_device(std::vector<char>(bytes + 1))));
  for (int j = 0; j < n; ++j) {
    for (int r = 0; r < kRows; ++r) c[r * ldc + j] *= beta;
    for (size_t e = 0; e < values.size(); ++e) c[rows[e] * ldc + j] += alpha * values[e] * b[columns[e] * ldb + j];
  }
  expect_same(2, d_c, c);
  CUDA_OK(cusparseDestroySpMat(a));
  CUDA_OK(cusparseDestroy(sparse));
}
