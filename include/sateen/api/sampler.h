// What a texture or surface object points to, in device memory: one Sampler for each mipmap level. The runtime writes
// it and programs' kernels read it, so a field keeps its place and meaning for good.
#pragma once

namespace __sateen {

/// How a channel is stored, and what a fetch makes of it.
enum SampleFormat {
  kBits32,
  kFloat16,
  kUnsigned8,
  kUnsigned16,
  kSigned8,
  kSigned16,
  kUnorm8,
  kUnorm16,
  kSnorm8,
  kSnorm16,
  kSrgb8
};

struct Sampler {
  char* data;
  unsigned long long pitch, slice;  ///< Bytes between rows, and between slices, layers or faces.
  int size[3];                      ///< In texels; at least 1.
  int texel_bytes, channels, format;
  int normalized, linear;
  int address[3];  ///< Values of cudaTextureAddressMode.
  unsigned border[4];
  int levels, linear_levels;
  float level_bias, min_level, max_level;
  int reserved[6];
};

}  // namespace __sateen
