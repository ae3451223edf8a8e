// Written by fit_coefficients.py. A polynomial starts at its lowest power; a constant is a sum of parts.
#pragma once

namespace sateen::devicelib {

template <class T>
struct Coefficients;

template <>
struct Coefficients<float> {
  static constexpr float kLn2[] = {0x1.62e43p-1f, -0x1.05c61p-29f};
  static constexpr float kLn10[] = {0x1.26bb1cp+1f, -0x1.12aabap-25f};
  static constexpr float kLog2E[] = {0x1.715476p+0f, 0x1.4ae0cp-26f};
  static constexpr float kLog10E[] = {0x1.bcb7b2p-2f, -0x1.5b235ep-27f};
  static constexpr float kLog2Ten[] = {0x1.a934fp+1f, 0x1.2f346ep-24f};
  static constexpr float kLog10Two[] = {0x1.344136p-2f, -0x1.ec10cp-27f};
  static constexpr float kTwoThirds[] = {0x1.555556p-1f, -0x1.555556p-26f};
  static constexpr float kTwoOverPi[] = {0x1.45f306p-1f, 0x1.b9391p-26f};
  static constexpr float kEuler[] = {0x1.2788dp-1f, -0x1.c824f4p-28f};
  static constexpr float kHalfPi[] = {0x1.921fb4p+0f, 0x1.4442dp-24f, 0x1.846988p-48f};
  /// e^x = 1 + x + x^2 P(x)
  static constexpr float kExp[] = {0x1.fffff8p-2f, 0x1.55548cp-3f, 0x1.555b8ep-5f, 0x1.123d3ap-7f, 0x1.685eecp-10f};
  /// 2^x = 1 + x P(x)
  static constexpr float kExp2[] = {0x1.62e43p-1f, 0x1.ebfbd8p-3f,  0x1.c6af78p-5f,
                                    0x1.3b30bp-7f, 0x1.5f0a66p-10f, 0x1.3f906cp-13f};
  /// 2^x = 1 + x P(x)
  static constexpr float kRoughExp2[] = {0x1.62e426p-1f, 0x1.ebf9b6p-3f, 0x1.c6b9e8p-5f, 0x1.3cec1ap-7f,
                                         0x1.5ac9b2p-10f};
  /// log(1 + x) = x + x^2 P(x)
  static constexpr float kLog[] = {-0x1.fffff8p-2f, 0x1.555558p-2f,  -0x1.000432p-2f, 0x1.99a016p-3f, -0x1.5422bp-3f,
                                   0x1.22b8bep-3f,  -0x1.0fa384p-3f, 0x1.06b52p-3f,   -0x1.325abp-4f};
  /// 2 atanh(x) = 2x + x^3 P(x^2)
  static constexpr float kAtanh[] = {0x1.555578p-1f, 0x1.996064p-2f, 0x1.31bd5p-2f};
  /// 2 atanh(x) = 2x + 2x^3 / 3 + x^5 P(x^2)
  static constexpr float kAtanhTail[] = {0x1.999ap-2f, 0x1.24527ap-2f, 0x1.dfa346p-3f};
  /// sin(x) = x + x^3 P(x^2)
  static constexpr float kSin[] = {-0x1.555544p-3f, 0x1.1106c6p-7f, -0x1.991bbp-13f};
  /// cos(x) = 1 + x^2 P(x^2)
  static constexpr float kCos[] = {-0x1p-1f, 0x1.55554ap-5f, -0x1.6c0c12p-10f, 0x1.99dd4ap-16f};
  /// sin(pi x) = float(pi) x + x P(x^2)
  static constexpr float kSinPi[] = {-0x1.8c9cc8p-24f, -0x1.4abbbcp+2f, 0x1.465f58p+1f, -0x1.2dafdap-1f};
  /// cos(pi x) = 1 + x^2 P(x^2)
  static constexpr float kCosPi[] = {-0x1.3bd3ccp+2f, 0x1.03c1b6p+2f, -0x1.55b68cp+0f, 0x1.d62276p-3f};
  /// tanh(x) = x + x^3 P(x^2)
  static constexpr float kTanh[] = {-0x1.555536p-2f, 0x1.1107aep-3f, -0x1.b84b26p-5f, 0x1.527aa2p-6f, -0x1.77307ap-8f};
  /// atan(x) = x + x^3 P(x^2)
  static constexpr float kAtan[] = {-0x1.5554ep-2f,  0x1.997958p-3f, -0x1.230c4ap-3f, 0x1.b4e236p-4f,
                                    -0x1.35484ap-4f, 0x1.61bcfep-5f, -0x1.0bbdfap-6f, 0x1.7dc4ap-9f};
  /// asin(x) = x + x^3 P(x^2)
  static constexpr float kAsin[] = {0x1.55552ep-3f, 0x1.33468ap-4f, 0x1.6aa462p-5f,
                                    0x1.14ce16p-5f, 0x1.e2edc6p-8f, 0x1.7f8f24p-5f};
  /// erf(x) = x + x P(x^2)
  static constexpr float kErfSmall[] = {0x1.06eba6p-3f,  -0x1.8126e2p-2f, 0x1.ce194p-4f,
                                        -0x1.b6753cp-6f, 0x1.46a698p-8f,  -0x1.3781b2p-11f};
  /// erfc(x) = 2^(x P(x))
  static constexpr float kErfLarge[] = {-0x1.a0c8dap+0f, -0x1.d5a65ep-1f, -0x1.369b0cp-3f,
                                        0x1.0d6232p-5f,  -0x1.2cd1bep-8f, 0x1.3ceecep-12f};
  /// (x + 1/2) erfcx(x) = 1/2 + (q + 1) P(q), where q = (x - 3) / (x + 3)
  static constexpr float kErfcx[] = {0x1.03148cp-3f,   -0x1.8df4ccp-3f, 0x1.5d409cp-3f,  -0x1.b0fe6p-4f,
                                     0x1.7970a6p-5f,   -0x1.867504p-7f, 0x1.1442ccp-15f, 0x1.3ed05p-10f,
                                     -0x1.2322a2p-12f, -0x1.6493ep-14f, 0x1.423c5p-15f};
  /// erfinv(x) = x + x P(w), where w = -log(1 - x^2) is below 5
  static constexpr float kErfinv[] = {-0x1.d203b8p-4f,  0x1.db2a06p-3f,  0x1.7a704cp-7f,  -0x1.320f9ap-9f,
                                      -0x1.09b9cep-13f, 0x1.722388p-15f, 0x1.153f8cp-18f, -0x1.0d2b7cp-19f,
                                      0x1.e13fe6p-23f,  -0x1.32b5a2p-27f};
};

template <>
struct Coefficients<double> {
  static constexpr double kLn2[] = {0x1.62e42fefa39efp-1, 0x1.abc9e3b39803fp-56};
  static constexpr double kLn10[] = {0x1.26bb1bbb55516p+1, -0x1.f48ad494ea3e9p-53};
  static constexpr double kLog2E[] = {0x1.71547652b82fep+0, 0x1.777d0ffda0d24p-56};
  static constexpr double kLog10E[] = {0x1.bcb7b1526e50ep-2, 0x1.95355baaafad3p-57};
  static constexpr double kLog2Ten[] = {0x1.a934f0979a371p+1, 0x1.7f2495fb7fa6dp-53};
  static constexpr double kLog10Two[] = {0x1.34413509f79ffp-2, -0x1.9dc1da994fd21p-59};
  static constexpr double kTwoThirds[] = {0x1.5555555555555p-1, 0x1.5555555555555p-55};
  static constexpr double kTwoOverPi[] = {0x1.45f306dc9c883p-1, -0x1.6b01ec5417056p-55};
  static constexpr double kEuler[] = {0x1.2788cfc6fb619p-1, -0x1.6cb90701fbfabp-58};
  static constexpr double kHalfPi[] = {0x1.921fb54442d18p+0, 0x1.1a62633145c06p-54, 0x1.c1cd129024e08p-107};
  /// e^x = 1 + x + x^2 P(x)
  static constexpr double kExp[] = {0x1.000000000000cp-1,  0x1.5555555555514p-3,  0x1.555555554fe0fp-5,
                                    0x1.111111112156ep-7,  0x1.6c16c1860884dp-10, 0x1.a01a014c90b83p-13,
                                    0x1.a01995a9abe28p-16, 0x1.71ded963e5cccp-19, 0x1.28b1133cf8ecbp-22,
                                    0x1.adf75510cf10bp-26};
  /// 2^x = 1 + x P(x)
  static constexpr double kExp2[] = {0x1.62e42fefa39efp-1,  0x1.ebfbdff82c5a5p-3,  0x1.c6b08d704a122p-5,
                                     0x1.3b2ab6fb9ffb3p-7,  0x1.5d87fe78a111cp-10, 0x1.4309130f139cbp-13,
                                     0x1.ffcbfc595bcf6p-17, 0x1.62bfc71ea7788p-20, 0x1.b5253f6036401p-24,
                                     0x1.e61c1058a1947p-28, 0x1.e9471c875b804p-32};
  /// 2 atanh(x) = 2x + x^3 P(x^2)
  static constexpr double kAtanh[] = {0x1.555555555558bp-1, 0x1.9999999981f2p-2,  0x1.249249404f945p-2,
                                      0x1.c71c533a9930ep-3, 0x1.746605e76b37cp-3, 0x1.39a7008472fd3p-3,
                                      0x1.2ed459746cfaap-3};
  /// 2 atanh(x) = 2x + 2x^3 / 3 + x^5 P(x^2)
  static constexpr double kAtanhTail[] = {0x1.9999999999b26p-2, 0x1.2492492458e82p-2, 0x1.c71c722c0cba5p-3,
                                          0x1.745cea4d4bcacp-3, 0x1.3b1edb0deaea3p-3, 0x1.0f814802f362cp-3,
                                          0x1.0e377f178f9a2p-3};
  /// sin(x) = x + x^3 P(x^2)
  static constexpr double kSin[] = {-0x1.5555555555548p-3, 0x1.111111110f69cp-7,   -0x1.a01a019bca214p-13,
                                    0x1.71de3532459c1p-19, -0x1.ae5e2b4cca38fp-26, 0x1.5d80d9a7d7959p-33};
  /// cos(x) = 1 + x^2 P(x^2)
  static constexpr double kCos[] = {-0x1p-1,
                                    0x1.5555555555549p-5,
                                    -0x1.6c16c16c14bdep-10,
                                    0x1.a01a019c2723cp-16,
                                    -0x1.27e4f7a6ce56bp-22,
                                    0x1.1ee9a907d02f5p-29,
                                    -0x1.8f8c2f6a22372p-37};
  /// sin(pi x) = float(pi) x + x P(x^2)
  static constexpr double kSinPi[] = {-0x1.777a5cf77c31fp-24, -0x1.4abbce625be45p+2, 0x1.466bc67758c1ap+1,
                                      -0x1.32d2cce321ac6p-1,  0x1.5078300dc2045p-4,  -0x1.e3009bef9fa5dp-8,
                                      0x1.e400b4ddd6c53p-12};
  /// cos(pi x) = 1 + x^2 P(x^2)
  static constexpr double kCosPi[] = {-0x1.3bd3cc9be45dep+2, 0x1.03c1f081b5a64p+2, -0x1.55d3c7e3c2b7ap+0,
                                      0x1.e1f5067ad5692p-3,  -0x1.a6d1e692ee99p-6, 0x1.f9c829611a95cp-10,
                                      -0x1.b1452aa49997fp-14};
  /// atan(x) = x + x^3 P(x^2)
  static constexpr double kAtan[] = {
      -0x1.555555555552cp-2, 0x1.9999999995b9cp-3,  -0x1.24924923904e3p-3, 0x1.c71c7182fc1e1p-4,
      -0x1.745d11dcd5504p-4, 0x1.3b13685d94751p-4,  -0x1.110e5d3ded0d7p-4, 0x1.e1bc1f96c6f99p-5,
      -0x1.ae6039c7ff243p-5, 0x1.82dfed5eae2bap-5,  -0x1.59af2f9f15d47p-5, 0x1.2c415eb682011p-5,
      -0x1.ea2bca70a2fcfp-6, 0x1.686e747c5e40fp-6,  -0x1.c7da2afc0b639p-7, 0x1.d80a12af2d6fdp-8,
      -0x1.7a763d23346fcp-9, 0x1.b4335cbd32a4ep-11, -0x1.3f504f5ebdadp-13, 0x1.bbf58202a8e12p-17};
  /// asin(x) = x + x^3 P(x^2)
  static constexpr double kAsin[] = {
      0x1.55555555554fcp-3,  0x1.33333333405b5p-4, 0x1.6db6db63169c2p-5,  0x1.f1c720b9c037bp-6, 0x1.6e8b2140f041p-6,
      0x1.1c589dca6184ap-6,  0x1.c89673b6919dfp-7, 0x1.83d3b723cd85bp-7,  0x1.035c6d6c5d7c5p-7, 0x1.1519b32be888fp-6,
      -0x1.4a72b4436c8d4p-6, 0x1.0e774417a4199p-4, -0x1.2fb93a63a5431p-4, 0x1.e07521e803217p-5};
  /// erf(x) = x + x P(x^2)
  static constexpr double kErfSmall[] = {0x1.06eba8214db69p-3,   -0x1.812746b0379fap-2,  0x1.ce2f21a0431dp-4,
                                         -0x1.b82ce3128eba6p-6,  0x1.565bcd0ce4103p-8,   -0x1.c02db3597198fp-11,
                                         0x1.f9a30975b51a1p-14,  -0x1.f4cf570dbda41p-17, 0x1.b9b4f7522a473p-20,
                                         -0x1.5d6407ea677d8p-23, 0x1.e13c79c179828p-27,  -0x1.cc3ec9dd8ed04p-31};
  /// erfc(x) = 2^(x P(x))
  static constexpr double kErfLarge[] = {-0x1.a0be830ab1dbap+0,  -0x1.d63ee4a3f5d86p-1,  -0x1.2fa739b383109p-3,
                                         0x1.c41bf09096635p-6,   0x1.3b35a084d68fdp-12,  -0x1.3f315d890a2dep-9,
                                         0x1.af5a49f810b5p-11,   0x1.9283e00c6c91fp-18,  -0x1.2653438e8f4ffp-13,
                                         0x1.57d98fee4abf3p-14,  -0x1.f30cc3e6f9889p-16, 0x1.080d6d127db18p-17,
                                         -0x1.a6c5b5e042b55p-20, 0x1.ff00c141348d4p-23,  -0x1.c5ed70aa22c43p-26,
                                         0x1.1829f68de4bc3p-29,  -0x1.ad8983c2a84b8p-34, 0x1.33ee14538308dp-39};
  /// (x + 1/2) erfcx(x) = 1/2 + (q + 1) P(q), where q = (x - 3) / (x + 3)
  static constexpr double kErfcx[] = {
      0x1.03148b5f9261dp-3,   -0x1.8df4cdbd61a97p-3,  0x1.5d40a2324c5dcp-3,  -0x1.b0fdddbee448fp-4,
      0x1.79703b437ed79p-5,   -0x1.86984b2e3d455p-7,  0x1.238722a84adaap-15, 0x1.426c1531a8305p-10,
      -0x1.2b789a8138dbfp-12, -0x1.b58adbd5a50f9p-14, 0x1.b2034e24966a9p-15, 0x1.6ac4caa00906fp-17,
      -0x1.17bbdf710369bp-17, -0x1.cc053e5cf9d9dp-20, 0x1.69e995db9364fp-20, 0x1.a0ed5f4a98ae9p-22,
      -0x1.c3a90fe1288fbp-23, -0x1.a6ead0f5881d8p-24, 0x1.e383bd8fe4f4ap-26, 0x1.8f60840c1df49p-26,
      -0x1.6e2a3d254f376p-29, -0x1.2681be77985ecp-28, 0x1.5ed8d133efc4ap-33, 0x1.e2a0da458f3ccp-32,
      -0x1.252174aa23003p-36};
  /// erfinv(x) = x + x P(w - 2)
  static constexpr double kErfinvCentred[] = {
      0x1.8244b4540a1aep-2,   0x1.ff8666bb14613p-3,   -0x1.01f7f04aa4c29p-9,  -0x1.bb9627a1f32c8p-10,
      0x1.c4dab7c636e78p-13,  0x1.fcca0b35086eep-18,  -0x1.471ec4e836d9ep-18, 0x1.54509806a7cb6p-22,
      0x1.289ea7accebafp-24,  -0x1.bb1abb5983178p-27, -0x1.19da1a43f729p-32,  0x1.43295c94a4c1cp-32,
      -0x1.75712770588d4p-36, -0x1.30a22d572a58ep-38, 0x1.dab9a44586adp-41,   0x1.2dd2f1a14d724p-46,
      -0x1.5b85d689ce05cp-46, 0x1.82041ec48a8a9p-50,  0x1.228e6e3fbd38cp-52,  -0x1.87417f2b1b0fdp-55,
      0x1.65c67c6c197bcp-62,  0x1.f5ced7f444c15p-63};
  /// erfinv(x) = sqrt(w) (1 + P(w^(-1/4) - 17/32)), for w from 5 to 40
  static constexpr double kErfinvTail[] = {
      -0x1.7b9ec0b3c21b2p-5,  -0x1.a083cf3aad061p-3, -0x1.7b3c32ac57d3cp-5, 0x1.9ee99cb42f21ep-1,
      0x1.4a1eb17a43243p-1,   -0x1.0bf3626fd5eb1p+1, -0x1.3257ffaed22a3p+3, -0x1.0a581e2a9fd0bp+5,
      0x1.36d3dff55ba0ap+5,   0x1.14b013704c841p+10, 0x1.293f290882f2bp+11, -0x1.8dc47979eafc9p+14,
      -0x1.8d0ef4f33cdcap+16, 0x1.23b7cd865b04fp+19, 0x1.5800e1c72408cp+21, -0x1.e1b5e2e335ad8p+23,
      -0x1.d072ee28e88b4p+25, 0x1.a1520376efe46p+28, 0x1.bcbc8cd2347d9p+29, -0x1.4792082f7a02ep+33,
      -0x1.328b9c8e8be05p+32, 0x1.92d1630945ef5p+37, -0x1.4e00b8758e86p+37, -0x1.491c35fa52a54p+41,
      0x1.26515fc5cee6ep+42,  0x1.04f171d2a7d3ep+44, -0x1.464e3f58d7b1p+45};
  /// erfinv(x) = sqrt(w) (1 + P(w^(-1/4) - 5/16)), for w from 40
  static constexpr double kErfinvFarTail[] = {
      -0x1.59879f2084bf3p-7, -0x1.ac986d0ff5f1cp-4, -0x1.3c065692c571dp-2, -0x1.58bd137533884p-5, 0x1.de1411c58611ep-1,
      0x1.0a18dd27eed3ap-1,  -0x1.72b1139dd6fadp-1, -0x1.1a16be507e2b6p-1, -0x1.1450fecef890dp+0, 0x1.75d5282c83058p+0,
      0x1.48bafd9c7f557p+0,  0x1.f08daf001978cp+0,  -0x1.6fbdc82d4e107p+2, 0x1.ca9dbbecf4391p+0,  -0x1.b09c39b233f56p+2,
      0x1.5d8cf9c63e22ep+4,  -0x1.3cc752f2aec4ap+7};
};

}  // namespace sateen::devicelib
