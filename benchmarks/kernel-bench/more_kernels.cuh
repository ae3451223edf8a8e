// Twenty kernels of other shapes than those of kernels.cuh, in the same form: pass this file to `compare --kernels`.

BENCH(grid_stride, 256, 1, 256, 1, 1 << 24) {
  for (int i = blockIdx.x * blockDim.x + threadIdx.x; i < n; i += gridDim.x * blockDim.x) out[i] = 2.0f * a[i] + b[i];
}

BENCH(clamped_stencil, 128, 128, 16, 16, 2048) {
  int x = blockIdx.x * blockDim.x + threadIdx.x, y = blockIdx.y * blockDim.y + threadIdx.y;
  float sum = 0;
  for (int dy = -1; dy <= 1; ++dy)
    for (int dx = -1; dx <= 1; ++dx) sum += a[min(max(y + dy, 0), n - 1) * n + min(max(x + dx, 0), n - 1)];
  out[y * n + x] = sum / 9;
}

BENCH(flat_stencil, 15625, 1, 256, 1, 2000) {
  int i = blockIdx.x * blockDim.x + threadIdx.x, y = i / n, x = i % n;
  if (x > 0 && x < n - 1 && y > 0 && y < n - 1)
    out[y * n + x] = 0.25f * (a[y * n + x - 1] + a[y * n + x + 1] + a[(y - 1) * n + x] + a[(y + 1) * n + x]);
}

BENCH(column_stencil, 8, 32, 32, 8, 256) {
  int x = blockIdx.x * blockDim.x + threadIdx.x, y = blockIdx.y * blockDim.y + threadIdx.y;
  if (x == 0 || y == 0 || x == n - 1 || y == n - 1) return;
  for (int z = 1; z < 127; ++z) {
    int c = (z * n + y) * n + x;
    out[c] = a[c - 1] + a[c + 1] + a[c - n] + a[c + n] + a[c - n * n] + a[c + n * n] - 6 * a[c];
  }
}

BENCH(bitonic_sort, 2048, 1, 256, 1, 256) {
  __shared__ float keys[256];
  unsigned t = threadIdx.x;
  keys[t] = a[blockIdx.x * 256 + t];
  __syncthreads();
  for (unsigned k = 2; k <= n; k *= 2)
    for (unsigned j = k / 2; j > 0; j /= 2) {
      unsigned other = t ^ j;
      if (other > t) {
        float mine = keys[t], theirs = keys[other];
        if ((mine > theirs) == ((t & k) == 0)) keys[t] = theirs, keys[other] = mine;
      }
      __syncthreads();
    }
  out[blockIdx.x * 256 + t] = keys[t];
}

BENCH(register_tiles, 12, 12, 16, 16, 768) {
  __shared__ float lhs[16][64], rhs[16][64];
  int tx = threadIdx.x, ty = threadIdx.y, row = blockIdx.y * 64, col = blockIdx.x * 64;
  float sums[4][4] = {{0}};
  for (int t = 0; t < n; t += 16) {
    for (int i = 0; i < 4; ++i) {
      lhs[tx][ty + 16 * i] = a[(row + ty + 16 * i) * n + t + tx];
      rhs[ty][tx + 16 * i] = b[(t + ty) * n + col + tx + 16 * i];
    }
    __syncthreads();
    for (int k = 0; k < 16; ++k)
      for (int i = 0; i < 4; ++i)
        for (int j = 0; j < 4; ++j) sums[i][j] += lhs[k][ty * 4 + i] * rhs[k][tx * 4 + j];
    __syncthreads();
  }
  for (int i = 0; i < 4; ++i)
    for (int j = 0; j < 4; ++j) out[(row + ty * 4 + i) * n + col + tx * 4 + j] = sums[i][j];
}

BENCH(plain_product, 32, 32, 16, 16, 500) {
  int col = blockIdx.x * blockDim.x + threadIdx.x, row = blockIdx.y * blockDim.y + threadIdx.y;
  if (row >= n || col >= n) return;
  float sum = 0;
  for (int k = 0; k < n; ++k) sum += a[row * n + k] * b[k * n + col];
  out[row * n + col] = sum;
}

BENCH(row_dots, 16, 1, 128, 1, 2048) {
  int row = blockIdx.x * blockDim.x + threadIdx.x;
  float sum = 0;
  for (int k = 0; k < n; ++k) sum += a[row * n + k] * b[k];
  out[row] = sum;
}

BENCH(random_gather, 8192, 1, 256, 1, 1 << 21) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i < n) out[i] = a[index[i] >> 4] + b[i];
}

BENCH(monte_carlo, 256, 1, 256, 1, 256) {
  unsigned i = blockIdx.x * blockDim.x + threadIdx.x, state = index[i] | 1, inside = 0;
  for (int k = 0; k < n; ++k) {
    state ^= state << 13, state ^= state >> 17, state ^= state << 5;
    float x = (state & 0xffff) / 65536.0f, y = (state >> 16) / 65536.0f;
    if (x * x + y * y < 1.0f) ++inside;
  }
  out[i] = inside;
}

BENCH(edit_distance, 256, 1, 128, 1, 24) {
  int i = blockIdx.x * blockDim.x + threadIdx.x, row[33];
  for (int c = 0; c <= n; ++c) row[c] = c;
  for (int r = 1; r <= n; ++r) {
    int diagonal = row[0], letter = index[r * 32768 + i] & 3;
    row[0] = r;
    for (int c = 1; c <= n; ++c) {
      int best = min(min(row[c], row[c - 1]) + 1, diagonal + (letter != (index[c] & 3)));
      diagonal = row[c], row[c] = best;
    }
  }
  out[i] = row[n];
}

BENCH(binary_search, 2048, 1, 256, 1, 1 << 16) {
  int i = blockIdx.x * blockDim.x + threadIdx.x, low = 0, high = n;
  float key = b[i] * n;
  while (low < high) {
    int middle = (low + high) / 2;
    if (middle + a[middle] < key)
      low = middle + 1;
    else
      high = middle;
  }
  out[i] = low;
}

BENCH(particles, 8192, 1, 256, 1, 1 << 21) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i >= n) return;
  float4 p = ((GLOBAL const float4*)a)[i], v = ((GLOBAL const float4*)b)[i];
  p.x += v.x * p.w, p.y += v.y * p.w, p.z += v.z * p.w;
  ((GLOBAL float4*)out)[i] = p;
}

BENCH(nearest_centre, 1024, 1, 256, 1, 32) {
  int i = blockIdx.x * blockDim.x + threadIdx.x, best = 0;
  float least = 1e30f;
  for (int c = 0; c < n; ++c) {
    float distance = 0;
    for (int d = 0; d < 8; ++d) distance += (a[i * 8 + d] - b[c * 8 + d]) * (a[i * 8 + d] - b[c * 8 + d]);
    if (distance < least) least = distance, best = c;
  }
  out[i] = best;
}

BENCH(collatz, 1024, 1, 256, 1, 400) {
  unsigned i = blockIdx.x * blockDim.x + threadIdx.x, x = i + 1;
  int steps = 0;
  for (; x != 1 && steps < n; ++steps) x = x & 1 ? 3 * x + 1 : x / 2;
  out[i] = steps;
}

BENCH(life, 256, 256, 8, 8, 2048) {
  int x = blockIdx.x * blockDim.x + threadIdx.x, y = blockIdx.y * blockDim.y + threadIdx.y, around = 0;
  for (int dy = -1; dy <= 1; ++dy)
    for (int dx = -1; dx <= 1; ++dx)
      if (dx || dy) around += index[(y + dy + n) % n * n + (x + dx + n) % n] & 1;
  out[y * n + x] = around == 3 || (around == 2 && (index[y * n + x] & 1));
}

BENCH(interleaved_sum, 8192, 1, 256, 1, 256) {
  __shared__ float partial[256];
  unsigned t = threadIdx.x;
  partial[t] = a[blockIdx.x * 256 + t];
  __syncthreads();
  for (unsigned s = 1; s < n; s *= 2) {
    if (t % (2 * s) == 0) partial[t] += partial[t + s];
    __syncthreads();
  }
  if (t == 0) out[blockIdx.x] = partial[0];
}

WARP_BENCH(layer_norm, 2048, 1, 128, 1, 768) {
  int row = (blockIdx.x * blockDim.x + threadIdx.x) / 32, lane = threadIdx.x % 32;
  float sum = 0, squares = 0;
  for (int c = lane; c < n; c += 32) sum += a[row * n + c], squares += a[row * n + c] * a[row * n + c];
  for (int m = 16; m > 0; m >>= 1)
    sum += __shfl_xor_sync(0xffffffff, sum, m), squares += __shfl_xor_sync(0xffffffff, squares, m);
  float mean = sum / n, scale = rsqrtf(squares / n - mean * mean + 1e-5f);
  for (int c = lane; c < n; c += 32) out[row * n + c] = (a[row * n + c] - mean) * scale * b[c];
}

BENCH(fourier_sum, 32, 1, 128, 1, 1024) {
  int k = blockIdx.x * blockDim.x + threadIdx.x;
  float re = 0, im = 0;
  for (int t = 0; t < n; ++t) re += a[t] * cosf(0.001f * (k * t % 6283)), im += a[t] * sinf(0.001f * (k * t % 6283));
  out[2 * k] = re, out[2 * k + 1] = im;
}

BENCH(cheapest_path, 512, 1, 256, 1, 64) {
  __shared__ float before[256], now[256];
  int t = threadIdx.x, i = blockIdx.x * 256 + t;
  before[t] = 0;
  __syncthreads();
  for (int r = 0; r < n; ++r) {
    now[t] = a[r * 131072 + i] + fminf(before[t], fminf(before[t > 0 ? t - 1 : t], before[t < 255 ? t + 1 : t]));
    __syncthreads();
    before[t] = now[t];
    __syncthreads();
  }
  out[i] = before[t];
}
