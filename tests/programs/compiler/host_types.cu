// Kernels agree with the host about what differs between x86-64 and AArch64, and ignore its floating-point modes.
#include <cfenv>
#include <climits>
#include <type_traits>

#include "expect.h"

struct Facts {
  int widened, least, is_signed, wide_is_signed;
  double halved;
  float subnormal, rounded;
};

__global__ void observe(Facts* facts, char letter, long double number, float tiny, float one) {
  *facts = {letter,   CHAR_MIN,  std::is_signed_v<char>, std::is_signed_v<wchar_t>, double(number / 2),
            tiny / 4, one + tiny};
}

int main() {
  Facts* device = to_device(std::vector<Facts>(1));
  const char letter = '\xf0';
  std::fenv_t usual, flushing;
  std::fegetenv(&usual);
  std::fesetround(FE_UPWARD);
  std::fegetenv(&flushing);
#ifdef __aarch64__
  flushing.__fpcr |= 1 << 24;
#else
  flushing.__mxcsr |= 0x8040;
#endif
  std::fesetenv(&flushing);
  observe<<<1, 1>>>(device, letter, 7.0L, 0x1p-126f, 1.0f);
  const Facts facts = to_host(device, 1)[0];
  EXPECT(std::fegetround() == FE_UPWARD);
  std::fesetenv(&usual);

  EXPECT(facts.widened == letter && facts.least == CHAR_MIN, facts.widened, facts.least);
  EXPECT(facts.is_signed == std::is_signed_v<char> && facts.wide_is_signed == std::is_signed_v<wchar_t>);
  EXPECT(facts.halved == 3.5, facts.halved);
  EXPECT(facts.subnormal == 0x1p-128f && facts.rounded == 1.0f, facts.subnormal, facts.rounded);
}
