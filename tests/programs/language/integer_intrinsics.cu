// The integer and SIMD-in-word intrinsics, at the edges of their ranges.
#include "cases.h"

__global__ void evaluate(unsigned one, Outcomes* out) {
  const unsigned zero = one - 1, a = 0x80ff7f01 * one, b = 0x7f0180ff * one, top = one << 31;
  const unsigned long long wide = 0x8000000100000000 * one;
  int count = 0;
  SAME(__popc(a), 17);
  SAME(__popcll(~wide), 62);
  SAME(__clz(zero), 32);
  SAME(__clzll(zero), 64);
  SAME(__clzll(wide << 1), 30);
  SAME(__ffs(zero), 0);
  SAME(__ffsll(wide), 33);
  SAME(__brev(a), 0x80feff01);
  SAME(__brevll(wide), 0x80000001);
  SAME(__byte_perm(a, b, 0xf07b * one), 0x7f017f80);
  SAME(__fns(b, 4, 5), 15);
  SAME(__fns(b, 15, -2), 7);
  SAME(__fns(b, 8, 0), 0xffffffff);
  SAME(__funnelshift_l(a, b, 40 * one), 0x0180ff80);
  SAME(__funnelshift_lc(a, b, 40 * one), a);
  SAME(__funnelshift_r(a, b, 40 * one), 0xff80ff7f);
  SAME(__funnelshift_rc(a, b, 40 * one), b);
  SAME(__mul24(a, 2), -0x101fe);
  SAME(__umul24(a, 2), 0x1fefe02);
  SAME(__mulhi(top, 6), -3);
  SAME(__umulhi(top, 6), 3);
  SAME(__mul64hi(wide, 4), -2);
  SAME(__umul64hi(wide, 4), 2);
  SAME(__hadd(int(top), -1), -0x40000001);
  SAME(__rhadd(int(top), -1), -0x40000000);
  SAME(__uhadd(~zero, top), 0xbfffffff);
  SAME(__urhadd(~zero, top), 0xc0000000);
  SAME(__sad(top, 1, 2), 0x80000003);
  SAME(__usad(top, 1, 2), 0x80000001);
  SAME(__dp4a(int(a), int(b), 5), 5 - 2 * 128 * 127 - 2);
  SAME(__dp4a(a, b, 5u), 5 + 2 * 128 * 127 + 2 * 255);
  SAME(__dp2a_lo(int(a), int(b), 5), 5 - 0x7f01 + 0x7f01 * 128);
  SAME(__dp2a_hi(a, b, 5u), 5 + 0x7f01 + 0x80ff * 127);

  SAME(__vabs4(a), 0x80017f01);
  SAME(__vabsss4(a), 0x7f017f01);
  SAME(__vneg2(a), 0x7f0180ff);
  SAME(__vnegss2(top), 0x7fff0000);
  SAME(__vadd4(a, b), 0xff00ff00);
  SAME(__vaddss4(a, a), 0x80fe7f02);
  SAME(__vaddus2(a, b), 0xffffffff);
  SAME(__vsub2(a, b), 0x01fefe02);
  SAME(__vsubss4(a, b), 0x80fe7f02);
  SAME(__vsubus4(a, b), 0x01fe0000);
  SAME(__vavgs4(a, zero), 0xc0ff4001);
  SAME(__vavgu4(a, zero), 0x40804001);
  SAME(__vhaddu4(a, zero), 0x407f3f00);
  SAME(__vabsdiffs4(a, b), 0xff02ff02);
  SAME(__vabsdiffu4(a, b), 0x01fe01fe);
  SAME(__vsads4(a, b), 514);
  SAME(__vsadu2(a, b), 1020);
  SAME(__vmaxs4(a, b), 0x7f017f01);
  SAME(__vminu2(a, b), 0x7f017f01);
  SAME(__vcmpeq4(a, top), 0xff000000);
  SAME(__vcmplts2(a, b), 0xffff0000);
  SAME(__vsetgeu4(a, b), 0x01010000);
  SAME(__vsetne2(a, a + 1), 1);

  bool high = false, low = false;
  SAME(__vimax3_s32(a, b, 3), b);
  SAME(__vimin_s32_relu(a, b), 0);
  SAME(__viaddmin_u16x2(a, b, 0x00050000), 0);
  SAME(__vimax3_s16x2_relu(a, top, top), 0x00007f01);
  SAME(__vibmin_s16x2(a, b, &high, &low), 0x80ff80ff);
  SAME(2 * high + low, 2);
  out->count = count;
}

int main() { check_kernel(evaluate); }
