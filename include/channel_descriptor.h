// The channel format of a C++ type.
#pragma once
#include "cuda_runtime_api.h"

#ifdef __cplusplus
namespace __sateen {

/// A texel's type taken apart. `kChannels` is 0 for a type that no texture can hold.
template <class T>
struct Texel {
  typedef T Channel;
  enum { kChannels = 0, kKind = cudaChannelFormatKindNone };
};

#define SATEEN_TEXEL(Type, Scalar, channels, kind)                      \
  template <>                                                           \
  struct Texel<Type> {                                                  \
    typedef Scalar Channel;                                             \
    enum { kChannels = channels, kKind = cudaChannelFormatKind##kind }; \
  };
#define SATEEN_TEXELS(stem, Scalar, kind) \
  SATEEN_TEXEL(Scalar, Scalar, 1, kind)   \
  SATEEN_TEXEL(stem##1, Scalar, 1, kind)  \
  SATEEN_TEXEL(stem##2, Scalar, 2, kind)  \
  SATEEN_TEXEL(stem##4, Scalar, 4, kind)
SATEEN_TEXEL(char, char, 1, Signed)
SATEEN_TEXELS(char, signed char, Signed)
SATEEN_TEXELS(uchar, unsigned char, Unsigned)
SATEEN_TEXELS(short, short, Signed)
SATEEN_TEXELS(ushort, unsigned short, Unsigned)
SATEEN_TEXELS(int, int, Signed)
SATEEN_TEXELS(uint, unsigned, Unsigned)
SATEEN_TEXELS(float, float, Float)
#undef SATEEN_TEXELS
#undef SATEEN_TEXEL

}  // namespace __sateen

template <class T>
inline cudaChannelFormatDesc cudaCreateChannelDesc() {
  typedef __sateen::Texel<T> Texel;
  const int bits = 8 * sizeof(typename Texel::Channel), channels = Texel::kChannels;
  return cudaCreateChannelDesc(channels > 0 ? bits : 0, channels > 1 ? bits : 0, channels > 2 ? bits : 0,
                               channels > 3 ? bits : 0, static_cast<cudaChannelFormatKind>(Texel::kKind));
}

inline cudaChannelFormatDesc cudaCreateChannelDescHalf() {
  return cudaCreateChannelDesc(16, 0, 0, 0, cudaChannelFormatKindFloat);
}
inline cudaChannelFormatDesc cudaCreateChannelDescHalf1() { return cudaCreateChannelDescHalf(); }
inline cudaChannelFormatDesc cudaCreateChannelDescHalf2() {
  return cudaCreateChannelDesc(16, 16, 0, 0, cudaChannelFormatKindFloat);
}
inline cudaChannelFormatDesc cudaCreateChannelDescHalf4() {
  return cudaCreateChannelDesc(16, 16, 16, 16, cudaChannelFormatKindFloat);
}
#endif
