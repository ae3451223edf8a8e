// The texture unit, in software: addressing, decoding and filtering as CUDA's programming guide defines them.
// A sampler's fields are the same for every thread, so the branches on them do not diverge.
#pragma once
#include "../../channel_descriptor.h"
#include "../api/sampler.h"
#include "attributes.h"

namespace __sateen {

/// What the channels are fetched as: float, or for every integer type unsigned.
template <class Channel>
struct Fetched {
  using Type = unsigned;
};
template <>
struct Fetched<float> {
  using Type = float;
};

template <class Value, int kCount>
struct Channels {
  Value value[kCount];
};

template <class Stored>
SATEEN_DEVICE Stored stored_at(const char* texel, int channel) {
  return reinterpret_cast<const Stored*>(texel)[channel];
}

SATEEN_REPLACEABLE SATEEN_DEVICE void decode(unsigned& value, int format, const char* texel, int channel) {
  if (format == kBits32)
    value = stored_at<unsigned>(texel, channel);
  else if (format == kUnsigned8)
    value = stored_at<unsigned char>(texel, channel);
  else if (format == kSigned8)
    value = stored_at<signed char>(texel, channel);
  else if (format == kUnsigned16)
    value = stored_at<unsigned short>(texel, channel);
  else if (format == kSigned16)
    value = stored_at<short>(texel, channel);
}

SATEEN_REPLACEABLE SATEEN_DEVICE void decode(float& value, int format, const char* texel, int channel) {
  if (format == kBits32)
    value = stored_at<float>(texel, channel);
  else if (format == kUnorm8 || format == kSrgb8)
    value = stored_at<unsigned char>(texel, channel) / 255.0f;
  else if (format == kFloat16)
    value = stored_at<_Float16>(texel, channel);
  else if (format == kUnorm16)
    value = stored_at<unsigned short>(texel, channel) / 65535.0f;
  else if (format == kSnorm8)
    value = __builtin_fmaxf(stored_at<signed char>(texel, channel) / 127.0f, -1.0f);
  else if (format == kSnorm16)
    value = __builtin_fmaxf(stored_at<short>(texel, channel) / 32767.0f, -1.0f);
  if (format == kSrgb8 && channel < 3)
    value = value <= 0.04045f ? value / 12.92f : __powf((value + 0.055f) / 1.055f, 2.4f);
}

/// Channels that the texture lacks are 0.
template <class Value, int kCount>
SATEEN_DEVICE Channels<Value, kCount> texel_at(const Sampler& sampler, const char* texel, bool is_border) {
  Channels<Value, kCount> result = {};
#pragma unroll
  for (int channel = 0; channel < kCount; ++channel) {
    if (channel >= sampler.channels) break;
    decode(result.value[channel], sampler.format, texel, channel);
    if (is_border) result.value[channel] = __builtin_bit_cast(Value, sampler.border[channel]);
  }
  return result;
}

SATEEN_DEVICE int clamp_index(int index, int size) { return index < 0 ? 0 : index >= size ? size - 1 : index; }

/// Where a coordinate falls along one axis: a texel, and the weight of the next.
struct Position {
  int index;
  float weight;
};

/// A weight has 8 fractional bits, as in a GPU.
SATEEN_DEVICE float quantize_weight(float weight) { return __builtin_floorf(weight * 256.0f + 0.5f) * (1.0f / 256.0f); }

SATEEN_REPLACEABLE SATEEN_DEVICE Position position_of(const Sampler& sampler, int axis, float at, bool between_texels) {
  if (sampler.address[axis] == cudaAddressModeWrap) at -= __builtin_floorf(at);
  if (sampler.address[axis] == cudaAddressModeMirror) at -= 2.0f * __builtin_floorf(at * 0.5f);
  if (sampler.normalized) at *= sampler.size[axis];
  at = __builtin_fminf(__builtin_fmaxf(between_texels ? at - 0.5f : at, -2.0f), 2.1e9f);
  const float whole = __builtin_floorf(at);
  return {static_cast<int>(whole), quantize_weight(at - whole)};
}

/// The texel at a position, moved on by one along each axis whose bit is set in `corner`.
template <class Value, int kCount, int kAxes>
SATEEN_DEVICE Channels<Value, kCount> corner_of(const Sampler& sampler, const Position (&at)[kAxes], int corner,
                                                int layer) {
  const char* texel = sampler.data + (kAxes < 3 ? clamp_index(layer, sampler.size[2]) * sampler.slice : 0);
  bool is_border = false;
#pragma unroll
  for (int axis = 0; axis < kAxes; ++axis) {
    const int size = sampler.size[axis], mode = sampler.address[axis];
    int index = at[axis].index + (corner >> axis & 1);
    if (mode == cudaAddressModeWrap) index = index < 0 ? index + size : index >= size ? index - size : index;
    if (mode == cudaAddressModeMirror && index >= size) index = size - 1 - (index - size);
    is_border |= mode == cudaAddressModeBorder && (index < 0 || index >= size);
    texel += clamp_index(index, size) * (axis == 0 ? sampler.texel_bytes : axis == 1 ? sampler.pitch : sampler.slice);
  }
  return texel_at<Value, kCount>(sampler, texel, is_border);
}

template <class Value, int kCount, int kAxes>
inline __device__ Channels<Value, kCount> sample(const Sampler& sampler, const float (&point)[kAxes], int layer) {
  const bool linear = __is_same(Value, float) && sampler.linear;
  Position at[kAxes];
#pragma unroll
  for (int axis = 0; axis < kAxes; ++axis) at[axis] = position_of(sampler, axis, point[axis], linear);
  if (!linear) return corner_of<Value, kCount>(sampler, at, 0, layer);

  Channels<Value, kCount> sum = {};
#pragma nounroll
  for (int corner = 0; corner < 1 << kAxes; ++corner) {
    float weight = 1.0f;
#pragma unroll
    for (int axis = 0; axis < kAxes; ++axis) weight *= corner >> axis & 1 ? at[axis].weight : 1.0f - at[axis].weight;
    const auto texel = corner_of<Value, kCount>(sampler, at, corner, layer);
    // An infinite neighbour that has no weight must not make a NaN.
#pragma unroll
    for (int channel = 0; channel < kCount; ++channel)
      sum.value[channel] += weight == 0.0f ? 0 : weight * texel.value[channel];
  }
  return sum;
}

template <class Value, int kCount, int kAxes>
inline __device__ Channels<Value, kCount> sample_level(const Sampler* levels, const float (&point)[kAxes], int layer,
                                                       float level) {
  level = __builtin_fminf(__builtin_fmaxf(level + levels->level_bias, levels->min_level), levels->max_level);
  level = __builtin_fminf(__builtin_fmaxf(level, 0.0f), levels->levels - 1);
  const bool blend = __is_same(Value, float) && levels->linear_levels;
  const int first = static_cast<int>(blend ? level : level + 0.5f);
  auto result = sample<Value, kCount>(levels[first], point, layer);
  const float weight = blend ? quantize_weight(level - first) : 0.0f;
  if (weight == 0.0f) return result;
  const auto next = sample<Value, kCount>(levels[first + 1], point, layer);
#pragma unroll
  for (int channel = 0; channel < kCount; ++channel)
    result.value[channel] += weight * (next.value[channel] - result.value[channel]);
  return result;
}

}  // namespace __sateen
