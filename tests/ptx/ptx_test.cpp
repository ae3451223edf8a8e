// The PTX parser, and what the translation does with bad input.
#include <gtest/gtest.h>

#include <cstdlib>
#include <random>

#include "compiler/ptx/parser.h"
#include "lower_text.h"
#include "support/error.h"

namespace sateen::ptx {
namespace {

using Kind = Operand::Kind;

Instruction instruction(std::string_view text) { return std::get<Instruction>(parse(text).at(0)); }
Operand operand(const std::string& text) { return instruction("mov " + text + ";").operands.at(0); }

std::string repeated(std::string_view text, size_t count) {
  std::string result;
  while (count--) result += text;
  return result;
}

/// Why the statement is refused, or the empty string.
std::string refusal(const std::string& text) {
  try {
    lower_statement(text);
  } catch (const UserError& error) {
    return error.what();
  }
  return "";
}

TEST(Parser, ReadsAnInstruction) {
  const Instruction load = instruction("@!%p ld.global.L2::128B.v2.u32 /* two */ {a, _},\n\t[%1 + -4];");
  EXPECT_EQ(load.guard, "%p");
  EXPECT_TRUE(load.guard_inverted);
  EXPECT_EQ(load.opcode, "ld");
  EXPECT_EQ(load.modifiers, (std::vector<std::string>{"global", "L2::128B", "v2", "u32"}));
  EXPECT_EQ(load.operands.at(0).elements.at(1).kind, Kind::kSink);
  EXPECT_EQ(load.operands.at(1).elements.at(0).name, "%1");
  EXPECT_EQ(load.operands.at(1).bits, -uint64_t{4});
}

TEST(Parser, ReadsConstants) {
  EXPECT_EQ(operand("0x1FU").bits, 31U);
  EXPECT_EQ(operand("017").bits, 15U);
  EXPECT_EQ(operand("0U").bits, 0U);
  EXPECT_EQ(operand("0b101").bits, 5U);
  EXPECT_EQ(operand("1 + 2 * 3 << 1 | 1").bits, 15U);
  EXPECT_EQ(operand("10 - 3 - WARP_SZ / 8").bits, 3U);
  EXPECT_EQ(operand("(1 << 63) / -1").bits, uint64_t{1} << 63);
  EXPECT_EQ(operand("-0F3f800000").bits, 0xbf800000);
  EXPECT_EQ(operand("0d3FF0000000000000").kind, Kind::kFloat64);
  EXPECT_EQ(operand("0.5e1").bits, 0x4014000000000000U);
}

TEST(Parser, HoldsItsLimits) {
  EXPECT_EQ(parse(repeated("{", kMaxNesting)).size(), size_t{kMaxNesting});
  EXPECT_THROW(parse(repeated("{", kMaxNesting + 1)), UserError);
  for (const char* opening : {"(", "{", "[", "-", "~", "1+("})
    EXPECT_THROW(parse("mov " + repeated(opening, 100000)), UserError) << opening;
  EXPECT_EQ(operand("0" + repeated("+1", 100000)).bits, 100000U);
  EXPECT_TRUE(parse(std::string(kMaxTextBytes, ' ')).empty());
  EXPECT_THROW(parse(std::string(kMaxTextBytes + 1, ' ')), UserError);
}

TEST(Translation, NamesTheInstructionAndTheCause) {
  const std::vector<std::pair<std::string, std::string>> cases = {
      {"frob.u32 a, b;", "the instruction is not supported"},
      {"add.fancy.u32 a, b, c;", "the modifier .fancy is not supported here"},
      {"add.sat.u32 a, b, c;", "the modifier .sat is not supported here"},
      {"add.u32 a, b;", "expected 3 operands, got 2"},
      {"add.u64 A, B, c;", "c has 32 bits, and 64 are needed"},
      {"add.u32 a, b, nowhere;", "nowhere is neither declared nor a supported special register"},
      {"add.u32 1, b, c;", "the destination must be a register"},
      {"add.f32 a, b, 1;", "expected a floating-point operand, got an integer"},
      {"fma.f32 a, b, c, d;", "a rounding mode is needed"},
      {"@a exit;", "a must be a predicate"},
      {"bra elsewhere;", "the label elsewhere is not in this asm statement's scope"},
      {"lop3.b32 a, b, c, d, e;", "operand 5 must be a constant from 0 to 4294967295"},
      {"ld.u32 a, A;", "operand 2 must be an address in brackets"},
      {"ld.param.u32 a, [A];", "the modifier .param is not supported here"},
      {"mov.u32 a, 1 / 0;", "a constant is divided by zero"},
      {"mov.u32 a, 99999999999999999999;", "the number is malformed or out of range"},
      {"mov.u32 a b;", "expected ';'"},
      {".shared .u32 s;", "the directive .shared is not supported"},
  };
  for (const auto& [text, cause] : cases)
    EXPECT_EQ(refusal(text), fmt::format("kernel: inline PTX: '{}': {}", text.substr(0, text.size() - 1), cause));
}

std::vector<std::string> valid_statements() {
#define CASE(hash, inputs, results, text) std::string(text) + ";",
  std::vector<std::string> statements = {
#include "../programs/ptx/instruction_cases.inc"
  };
#undef CASE
  statements.insert(
      statements.end(),
      {"top: { .reg .u32 n<9>; @p bra out; add.u32 n8, n0, %2; @!q bra top; @r exit; } out: mov.u32 %0, %clock;",
       "ld.acquire.gpu.v2.u64 {A, B}, [%1 + 16]; @p st.shared.v4.u8 [a], {x, y, z, 0}; ld.shared.f32 a, [%1];",
       "atom.acq_rel.cta.cas.b64 A, [B], C, D; red.add.noftz.bf16x2 [A], a; atom.add.noftz.f16x2 a, [A], b;",
       "cvta.to.shared.u64 A, %1; isspacep.global p, A; fence.sc.sys; membar.gl; prefetch.global.L2 [A];",
       "cp.async.ca.shared.global [a], [A], 8, p; cp.async.wait_all; mbarrier.try_wait.parity.b64 p, [A], 1;",
       "mbarrier.arrive.shared.b64 _, [a], 2; bar.arrive 1, 64; bar.sync a; bar.warp.sync -1; nanosleep.u32 9;",
       "ex2.approx.ftz.bf16x2 a, b; rcp.approx.ftz.f64 A, B; div.full.f32 a, b, 1.0; tanh.approx.f16 x, y;",
       "ldmatrix.sync.aligned.m8n8.x2.trans.shared.b16 {a, b}, [c]; movmatrix.sync.aligned.m8n8.trans.b16 a, b;",
       "mma.sync.aligned.m16n8k8.row.col.f32.f16.f16.f32 {a, b, c, d}, {e, f}, {t}, {a, b, 0f00000000, 0.0};"});
  for (std::string& text : statements)
    for (size_t at = 0; (at = text.find("%%")) != std::string::npos;) text.erase(at, 1);
  return statements;
}

/// Words and single marks. A modifier keeps its dot.
std::vector<std::string> tokens_of(const std::string& text) {
  std::vector<std::string> tokens;
  for (size_t i = 0; i < text.size(); ++i) {
    const bool continues = i > 0 && isalnum(text[i]) && (isalnum(text[i - 1]) || text[i - 1] == '.');
    if (!continues) tokens.emplace_back();
    tokens.back() += text[i];
  }
  return tokens;
}

// Whatever the text, the outcome is valid IR or a UserError. SATEEN_FUZZ_ROUNDS makes the run longer.
TEST(Translation, SurvivesMutatedStatements) {
  std::vector<std::vector<std::string>> seeds;
  for (const std::string& text : valid_statements()) {
    ASSERT_EQ(refusal(text), "");
    seeds.push_back(tokens_of(text));
  }
  std::mt19937 random(1);
  const char* wanted = std::getenv("SATEEN_FUZZ_ROUNDS");
  const int rounds = wanted ? std::stoi(wanted) : 20000;
  int accepted = 0;
  for (int round = 0; round < rounds; ++round) {
    std::vector<std::string> tokens = seeds[random() % seeds.size()];
    for (unsigned edits = 1 + random() % 3; edits > 0; --edits) {
      std::string& token = tokens[random() % tokens.size()];
      const std::vector<std::string>& donor = seeds[random() % seeds.size()];
      const std::string& other = donor[random() % donor.size()];
      const unsigned how = random() % 8;
      if (how == 0) token.clear();
      if (how == 1) token += other;
      if (how == 2) token = static_cast<char>(random());
      // Swapping like for like gets past the parser.
      if (how > 2 && !token.empty() && (token[0] == '.' ? other[0] == '.' : isalnum(token[0]) && isalnum(other[0])))
        token = other;
    }
    std::string text;
    for (const std::string& token : tokens) text += token;
    ASSERT_NO_THROW(accepted += refusal(text).empty()) << text;
  }
  EXPECT_GT(accepted, rounds / 10);
  EXPECT_LT(accepted, rounds * 9 / 10);
}

}  // namespace
}  // namespace sateen::ptx
