#include "image/image.h"

#include <gtest/gtest.h>
#include <xxhash.h>

#include <cstring>

#include "image/cpu_code.h"
#include "image/ptx_text.h"
#include "support/error.h"

namespace sateen::image {
namespace {

std::string sample(const std::string& ir = std::string("BC\0\xc0\xde", 5)) {
  const Kernel kernels[] = {{"scale", {{0, 8}, {16, 32}}, 48, 1024, 256}, {"idle"}};
  const Variable variables[] = {{"table", VariableKind::kConstant, 400, 16}};
  const Code code[] = {{CodeKind::kPortableIr, 750, ir},
                       {CodeKind::kPtx, 750, "turing"},
                       {CodeKind::kPtx, 900, "hopper", true},
                       {CodeKind::kPtx, 800, "ampere"}};
  return serialize(kernels, variables, code);
}

template <class T>
void poke(std::string& bytes, size_t offset, T value) {
  std::memcpy(&bytes[offset], &value, sizeof value);
}

/// Makes the checksum right again, as a later release's writer would.
std::string resealed(std::string bytes) {
  uint64_t table_bytes = 0;
  std::memcpy(&table_bytes, &bytes[24], sizeof table_bytes);
  poke(bytes, 32, XXH3_128bits_withSeed(&bytes[48], table_bytes, XXH3_64bits(bytes.data(), 32)));
  return bytes;
}

/// Why the bytes cannot be read in full; empty if they can.
std::string complaint(std::string_view bytes) {
  try {
    const Image image(bytes);
    image.portable_ir();
    for (const uint32_t architecture : {750, 800, 900}) image.ptx_for(architecture);
  } catch (const UserError& error) {
    return error.what();
  }
  return "";
}

TEST(Image, CpuCodeOfALaterVersionIsPassedOver) {
  const Launches launches{{16, 8, 1}, false, true};
  const std::string plain = sample();
  const std::string bytes =
      Image(plain).with({{attach({.abi = cpu_abi::kVersion + 1}, "later"), NewAttachment{AttachmentKind{99}},
                          attach({.target = "x86-64-v3", .kernel = 1, .launches = launches}, "ELF")}});
  EXPECT_EQ(complaint(bytes), "");
  const std::vector<CpuCode> code = read_cpu_code(Image(bytes));
  ASSERT_EQ(code.size(), 1U);
  EXPECT_EQ(std::tuple(code[0].target, code[0].kernel, code[0].object.unpack()), std::tuple("x86-64-v3", 1U, "ELF"));
  EXPECT_TRUE(code[0].launches == launches);
  const std::string cut_short = Image(plain).with({{NewAttachment{AttachmentKind::kCpuCode, "", "\1"}}});
  EXPECT_THROW(read_cpu_code(Image(cut_short)), UserError);
}

TEST(Image, KeepsWhatWasWritten) {
  const std::string bytes = sample() + "padding";
  const Image image(bytes);
  EXPECT_EQ(Image::stated_size(bytes.data()), sample().size());
  EXPECT_EQ(image.bytes(), sample());
  ASSERT_EQ(image.kernels().size(), 2U);
  const Kernel& kernel = image.kernels()[0];
  EXPECT_EQ(std::tie(kernel.name, kernel.argument_bytes, kernel.static_shared_bytes, kernel.max_threads),
            std::tuple("scale", 48U, 1024U, 256U));
  ASSERT_EQ(kernel.parameters.size(), 2U);
  EXPECT_EQ(std::tie(kernel.parameters[1].offset, kernel.parameters[1].size), std::tuple(16U, 32U));
  ASSERT_EQ(image.variables().size(), 1U);
  const Variable& variable = image.variables()[0];
  EXPECT_EQ(std::tie(variable.name, variable.kind, variable.size, variable.alignment),
            std::tuple("table", VariableKind::kConstant, 400U, 16U));
  EXPECT_EQ(image.portable_ir().bytes, std::string("BC\0\xc0\xde", 5));
}

TEST(Image, GivesAGpuTheNewestPtxItCanRun) {
  const std::string bytes = sample();
  const Image image(bytes);
  EXPECT_THROW(image.ptx_for(700), UserError);
  EXPECT_EQ(image.ptx_for(750).bytes, "turing");
  EXPECT_EQ(image.ptx_for(890).bytes, "ampere");
  EXPECT_EQ(image.ptx_for(900).bytes, "hopper");
  EXPECT_EQ(image.ptx_for(1000).bytes, "ampere");
}

TEST(Image, IdentityFollowsTheCode) {
  EXPECT_EQ(Image(sample("a")).identity(), Image(sample("a")).identity());
  EXPECT_NE(Image(sample("a")).identity(), Image(sample("b")).identity());
}

TEST(Image, NoticesEveryFlippedBitAndEveryCut) {
  const std::string good = sample();
  ASSERT_EQ(complaint(good), "");
  for (size_t at = 0; at < good.size(); ++at) {
    EXPECT_NE(complaint(good.substr(0, at)), "") << "cut at " << at;
    for (int bit = 0; bit < 8; ++bit) {
      std::string bad = good;
      bad[at] = static_cast<char>(bad[at] ^ (1 << bit));
      EXPECT_NE(complaint(bad), "") << "byte " << at << ", bit " << bit;
    }
  }
}

TEST(Image, TravelsInsidePtxText) {
  const std::string text = to_ptx_text(sample());
  EXPECT_TRUE(text.starts_with("ampere"));
  EXPECT_EQ(from_ptx_text(text), sample());
  EXPECT_EQ(from_ptx_text(".version 8.0\n"), std::nullopt);
}

TEST(Image, RefusesOtherFormats) {
  EXPECT_THROW(Image::stated_size(".version 8.0"), UserError);
  EXPECT_THROW(Image::stated_size(nullptr), UserError);
  EXPECT_FALSE(Image::has_magic(""));
}

TEST(Image, AsksForAnUpgradeWhenALaterReleaseWroteIt) {
  for (const size_t offset : {8, 12, 48}) {  // The format, the built-in set and the first record's tag.
    std::string bytes = sample();
    poke(bytes, offset, uint32_t{99});
    EXPECT_NE(complaint(resealed(bytes)).find("later release"), std::string::npos) << offset;
  }
}

TEST(Image, SkipsOptionalRecords) {
  std::string bytes = sample();
  poke(bytes, 48, uint32_t{0x80000007});
  bytes = resealed(bytes);
  ASSERT_EQ(complaint(bytes), "");
  EXPECT_EQ(Image(bytes).kernels()[0].name, "idle");
}

}  // namespace
}  // namespace sateen::image
