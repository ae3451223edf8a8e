// Kernels of yet other shapes, in the form of kernels.cuh: narrow and wide types, awkward layouts and heavy divergence.

BENCH(grey_levels, 128, 128, 16, 16, 2048) {
  int x = blockIdx.x * blockDim.x + threadIdx.x, y = blockIdx.y * blockDim.y + threadIdx.y;
  if (x >= n || y >= n) return;
  GLOBAL const unsigned char* pixel = (GLOBAL const unsigned char*)index + 3 * (y * n + x);
  out[y * n + x] = 0.3f * pixel[0] + 0.59f * pixel[1] + 0.11f * pixel[2];
}

BENCH(box_blur, 64, 64, 16, 16, 4) {
  int x = blockIdx.x * blockDim.x + threadIdx.x, y = blockIdx.y * blockDim.y + threadIdx.y, count = 0;
  float sum = 0;
  for (int dy = -n; dy <= n; ++dy)
    for (int dx = -n; dx <= n; ++dx)
      if (x + dx >= 0 && x + dx < 1024 && y + dy >= 0 && y + dy < 1024) sum += a[(y + dy) * 1024 + x + dx], ++count;
  out[y * 1024 + x] = sum / count;
}

BENCH(swapped_product, 32, 32, 16, 16, 512) {
  int row = blockIdx.x * blockDim.x + threadIdx.x, col = blockIdx.y * blockDim.y + threadIdx.y;
  float sum = 0;
  for (int k = 0; k < n; ++k) sum += a[row * n + k] * b[k * n + col];
  out[row * n + col] = sum;
}

BENCH(plain_transpose, 128, 128, 16, 16, 2048) {
  int x = blockIdx.x * blockDim.x + threadIdx.x, y = blockIdx.y * blockDim.y + threadIdx.y;
  out[x * n + y] = a[y * n + x];
}

BENCH(paired_sort, 1024, 1, 256, 1, 512) {
  __shared__ float keys[512];
  unsigned t = threadIdx.x, base = blockIdx.x * 512;
  keys[t] = a[base + t], keys[t + 256] = a[base + t + 256];
  for (unsigned size = 2; size <= n; size *= 2)
    for (unsigned stride = size / 2; stride > 0; stride /= 2) {
      __syncthreads();
      unsigned low = 2 * t - (t & (stride - 1));
      float first = keys[low], second = keys[low + stride];
      if ((first > second) == ((t & size / 2) == 0)) keys[low] = second, keys[low + stride] = first;
    }
  __syncthreads();
  out[base + t] = keys[t], out[base + t + 256] = keys[t + 256];
}

BENCH(odd_even_sort, 512, 1, 128, 1, 256) {
  __shared__ float keys[256];
  int t = threadIdx.x, base = blockIdx.x * 256;
  keys[t] = a[base + t], keys[t + 128] = a[base + t + 128];
  __syncthreads();
  for (int phase = 0; phase < n; ++phase) {
    int i = 2 * t + (phase & 1);
    if (i + 1 < n && keys[i] > keys[i + 1]) {
      float moved = keys[i];
      keys[i] = keys[i + 1], keys[i + 1] = moved;
    }
    __syncthreads();
  }
  out[base + t] = keys[t], out[base + t + 128] = keys[t + 128];
}

BENCH(tree_scan, 4096, 1, 256, 1, 512) {
  __shared__ float sums[512];
  int t = threadIdx.x, base = blockIdx.x * 512, offset = 1;
  sums[2 * t] = a[base + 2 * t], sums[2 * t + 1] = a[base + 2 * t + 1];
  for (int d = n / 2; d > 0; d /= 2, offset *= 2) {
    __syncthreads();
    if (t < d) sums[offset * (2 * t + 2) - 1] += sums[offset * (2 * t + 1) - 1];
  }
  if (t == 0) sums[n - 1] = 0;
  for (int d = 1; d < n; d *= 2) {
    offset /= 2;
    __syncthreads();
    if (t < d) {
      int left = offset * (2 * t + 1) - 1, right = offset * (2 * t + 2) - 1;
      float moved = sums[left];
      sums[left] = sums[right], sums[right] += moved;
    }
  }
  __syncthreads();
  out[base + 2 * t] = sums[2 * t], out[base + 2 * t + 1] = sums[2 * t + 1];
}

BENCH(wavefront, 2048, 1, 32, 1, 32) {
  __shared__ int score[33][33];
  int t = threadIdx.x;
  score[0][t + 1] = score[t + 1][0] = -t - 1, score[0][0] = 0;
  __syncthreads();
  for (int d = 0; d < 2 * n - 1; ++d) {
    int row = t + 1, col = d - t + 1;
    if (col >= 1 && col <= n) {
      int gain = (index[blockIdx.x * 64 + row] & 3) == (index[blockIdx.x * 64 + 31 + col] & 3) ? 2 : -1;
      score[row][col] = max(score[row - 1][col - 1] + gain, max(score[row - 1][col], score[row][col - 1]) - 1);
    }
    __syncthreads();
  }
  out[blockIdx.x * 32 + t] = score[t + 1][n];
}

BENCH(long_generator, 256, 1, 256, 1, 128) {
  unsigned i = blockIdx.x * blockDim.x + threadIdx.x;
  unsigned long state = index[i];
  float sum = 0;
  for (int k = 0; k < n; ++k) {
    state = state * 6364136223846793005UL + 1442695040888963407UL;
    sum += (state >> 40) / 16777216.0f;
  }
  out[i] = sum;
}

BENCH(option_paths, 128, 1, 256, 1, 64) {
  unsigned i = blockIdx.x * blockDim.x + threadIdx.x, state = index[i];
  float price = 100;
  for (int k = 0; k < n; ++k) {
    state = state * 1664525 + 1013904223;
    float u = ((state >> 8) + 1) / 16777217.0f;
    state = state * 1664525 + 1013904223;
    price *= expf(0.001f + 0.02f * sqrtf(-2 * logf(u)) * cosf(6.2831853f * (state >> 8) / 16777216.0f));
  }
  out[i] = fmaxf(price - 100, 0.0f);
}

BENCH(modular_power, 256, 1, 256, 1, 1000003) {
  unsigned i = blockIdx.x * blockDim.x + threadIdx.x;
  unsigned long base = index[i] % n, result = 1;
  for (unsigned e = index[i + 65536]; e; e >>= 1, base = base * base % n)
    if (e & 1) result = result * base % n;
  out[i] = result;
}

BENCH(insertion_sort, 256, 1, 128, 1, 16) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  float sorted[16];
  for (int k = 0; k < n; ++k) {
    float value = a[i * n + k];
    int at = k;
    for (; at > 0 && sorted[at - 1] > value; --at) sorted[at] = sorted[at - 1];
    sorted[at] = value;
  }
  out[i] = sorted[n / 2];
}

BENCH(text_search, 16384, 1, 256, 1, 8) {
  int i = blockIdx.x * blockDim.x + threadIdx.x, k = 0;
  GLOBAL const unsigned char* text = (GLOBAL const unsigned char*)index;
  while (k < n && (text[i + k] & 3) == (text[k] & 3)) ++k;
  out[i] = k;
}

BENCH(bilinear_warp, 64, 64, 16, 16, 1024) {
  int x = blockIdx.x * blockDim.x + threadIdx.x, y = blockIdx.y * blockDim.y + threadIdx.y;
  float u = 0.8f * x + 0.15f * y, v = 0.1f * x + 0.85f * y;
  int iu = (int)u, iv = (int)v;
  float fu = u - iu, fv = v - iv;
  out[y * n + x] = (1 - fv) * ((1 - fu) * a[iv * n + iu] + fu * a[iv * n + iu + 1]) +
                   fv * ((1 - fu) * a[(iv + 1) * n + iu] + fu * a[(iv + 1) * n + iu + 1]);
}

BENCH(neighbour_forces, 256, 1, 256, 1, 32) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  float4 p = ((GLOBAL const float4*)a)[i];
  float force = 0;
  for (int k = 0; k < n; ++k) {
    float4 q = ((GLOBAL const float4*)a)[index[k * 65536 + i] & 16383];
    float square = (p.x - q.x) * (p.x - q.x) + (p.y - q.y) * (p.y - q.y) + (p.z - q.z) * (p.z - q.z);
    if (square < 0.5f) force += q.w / (square + 0.1f);
  }
  out[i] = force;
}

BENCH(max_pool, 4096, 1, 256, 1, 2) {
  int i = blockIdx.x * blockDim.x + threadIdx.x, x = i % 1024, y = i / 1024;
  float top = 0;
  for (int dy = 0; dy < n; ++dy)
    for (int dx = 0; dx < n; ++dx) top = fmaxf(top, a[(y * n + dy) * 1024 * n + x * n + dx]);
  out[i] = top;
}

BENCH(column_sums, 16, 1, 128, 1, 2048) {
  int col = blockIdx.x * blockDim.x + threadIdx.x;
  float sum = 0;
  for (int row = 0; row < n; ++row) sum += a[row * n + col];
  out[col] = sum;
}

BENCH(double_series, 128, 1, 256, 1, 64) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  double sum = 0, x = a[i];
  for (int k = 1; k <= n; ++k) sum += exp(-x * k) * sin(x + k) / k;
  out[i] = sum;
}

BENCH(table_cipher, 1024, 1, 256, 1, 16) {
  __shared__ unsigned char table[256];
  unsigned i = blockIdx.x * blockDim.x + threadIdx.x, word = index[i];
  table[threadIdx.x] = index[threadIdx.x];
  __syncthreads();
  for (int round = 0; round < n; ++round)
    word = (table[word & 255] << 24 | table[word >> 8 & 255] | table[word >> 16 & 255] << 8) ^ word * 9;
  out[i] = word >> 12;
}

BENCH(prime_count, 256, 1, 256, 1, 1000001) {
  int i = blockIdx.x * blockDim.x + threadIdx.x, number = n + 2 * i, prime = 1;
  for (int d = 3; d * d <= number; d += 2)
    if (number % d == 0) {
      prime = 0;
      break;
    }
  out[i] = prime;
}

BENCH(row_prefix, 32, 1, 64, 1, 2048) {
  int row = blockIdx.x * blockDim.x + threadIdx.x;
  float sum = 0;
  for (int k = 0; k < n; ++k) out[row * n + k] = sum += a[row * n + k];
}

BENCH(chunk_sums, 64, 1, 128, 1, 1000) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  float sum = 0;
  for (int k = i * n; k < (i + 1) * n; ++k) sum += a[k] * b[k];
  out[i] = sum;
}

BENCH(rank_sort, 32, 1, 256, 1, 8192) {
  int i = blockIdx.x * blockDim.x + threadIdx.x, rank = 0;
  for (int j = 0; j < n; ++j)
    if (a[j] < a[i] || (a[j] == a[i] && j < i)) ++rank;
  out[rank] = a[i];
}

BENCH(single_threads, 1024, 1, 1, 1, 4096) {
  for (int k = 0; k < n; ++k) out[blockIdx.x * n + k] = sqrtf(a[blockIdx.x * n + k]) + b[k];
}
