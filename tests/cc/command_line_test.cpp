#include "tools/cc/command_line.h"

#include <gtest/gtest.h>

#include <random>

#include "support/error.h"
#include "support/files.h"
#include "support/make_rules.h"

namespace sateen::cc {
namespace {

CommandLine parse(std::string_view text, Dialect dialect = Dialect::kNvcc) {
  return parse_command_line(split_words(text), dialect);
}

std::string complaint(std::string_view text) try {
  parse(text);
  return "";
} catch (const UserError& error) {
  return error.what();
}

std::string passes(std::string_view text) {
  const frontend::Options options = parse(text).device;
  return (options.older ? options.older->name() + " " : "") + options.portable.name() +
         (options.native ? " " + options.native->name() : "");
}

TEST(CommandLine, TakesEachFormOfAValue) {
  EXPECT_EQ(parse("-Ia -I b -I=c --include-path d,e -isystem=f -DX=1 -D Y").preprocessor_flags,
            (Words{"-I", "a", "-I", "b", "-I", "c", "-I", "d", "-I", "e", "-isystem", "f", "-DX=1", "-DY"}));
  EXPECT_EQ(parse("--std c++20 --threads=0 -t=0 -t8 -ccbin g++-12").standard, "c++20");
  EXPECT_EQ(parse(R"x('-DA=f(1,2),B="x,y",C=3\,4')x").preprocessor_flags,
            (Words{"-DA=f(1,2)", "-DB=\"x,y\"", "-DC=3,4"}));
}

TEST(CommandLine, SortsTheHostCompilersFlags) {
  const CommandLine line = parse(
      "-Xcompiler -Wall,-Wextra -Xcompiler='-O2 -Wl,-rpath,x' -Werror all-warnings -Xlinker -z,now -lm,dl -lineinfo");
  EXPECT_EQ(line.host_flags, (Words{"-Wall", "-Wextra", "-O2", "-Werror"}));
  Words linker;
  for (const Input& input : line.inputs) linker.push_back(input.text);
  EXPECT_EQ(linker, (Words{"-Wl,-rpath,x", "-Wl,-z,now", "-lm", "-ldl"}));
}

TEST(CommandLine, ServesAnyListOfArchitecturesWithThreePasses) {
  EXPECT_EQ(passes(""), "sm_75");
  EXPECT_EQ(passes("-arch=all"), "sm_75 sm_80 sm_90");
  EXPECT_EQ(passes("-arch=sm_60 -arch=sm_70"), "sm_70");
  EXPECT_EQ(passes("-arch=sm_70 -arch=sm_75 -arch=sm_86"), "sm_70 sm_80 sm_86");
  for (const std::string device : {"cpu", "nvidia", "amd", "opencl"})
    EXPECT_EQ(passes("--gpu-architecture=" + device), passes(""));
  EXPECT_EQ(passes("-arch sm_35"), "sm_70");
  EXPECT_EQ(passes("--gpu-architecture=compute_86 --gpu-code=sm_89"), "sm_80 sm_86");
  EXPECT_EQ(passes("-arch=sm_90a"), "sm_80 sm_90a");
  EXPECT_EQ(passes("-gencode arch=compute_120,code=sm_120 --generate-code=arch=compute_100,code=[compute_100,sm_100] "
                   "-gencode=arch=compute_75,code=\\\"sm_75,compute_75\\\""),
            "sm_75 sm_80 sm_100");
}

TEST(CommandLine, TellsEachInputsLanguage) {
  const auto languages = [](std::string_view text, Dialect dialect) {
    std::vector<Language> found;
    for (const Input& input : parse(text, dialect).inputs) found.push_back(input.language);
    return found;
  };
  using enum Language;
  EXPECT_EQ(languages("a.CU b.cpp c.c d.o", Dialect::kNvcc), (std::vector{kCuda, kCxx, kC, kLinkerFile}));
  EXPECT_EQ(languages("b.cpp -x cu d.o", Dialect::kNvcc), (std::vector{kCuda, kLinkerFile}));
  EXPECT_EQ(languages("a.cpp -x c++ b.cpp", Dialect::kHipcc), (std::vector{kHip, kCxx}));
}

TEST(CommandLine, LetsASettingOverruleFastMath) {
  const frontend::Options options = parse("-ftz=false --use_fast_math").device;
  EXPECT_TRUE(options.fast_math && options.approximate_division && !options.flush_denormals);
}

TEST(CommandLine, NamesWhatIsWrong) {
  EXPECT_EQ(complaint("-o"), "the option -o needs a value");
  EXPECT_EQ(complaint("-rdc=yes"), "the option -rdc: the value is 'yes', and must be true or false");
  EXPECT_EQ(complaint("-m32"), "the option -m32: it is not supported");
  EXPECT_NE(complaint("-arch=volta").find("'volta' is no architecture"), std::string::npos);
  EXPECT_NE(complaint("--bogus").find("unknown option --bogus"), std::string::npos);
  EXPECT_EQ(complaint("-forward-unknown-to-host-compiler --bogus"), "");
}

TEST(CommandLine, ReadsResponseFilesWithinLimits) {
  const TemporaryFolder folder;
  const std::string file = folder.path() / "options";
  write_file(file, "\xef\xbb\xbf-I\"a b\"\r\n-DX\r\n");
  EXPECT_EQ(parse("--options-file " + file + " -DY").preprocessor_flags, (Words{"-I", "a b", "-DX", "-DY"}));
  write_file(file, "-DX \\\r\n  -DY \\\n-Xclang -v");
  EXPECT_EQ(parse("@" + file).preprocessor_flags, (Words{"-DX", "-DY"}));
  EXPECT_TRUE(parse("@" + file).inputs.empty() && !parse("@" + file).verbose);
  write_file(file, "@" + file);
  EXPECT_EQ(complaint("@" + file), "response files nest more than 16 deep");
  std::filesystem::resize_file(file, kMaxResponseBytes + 1);
  EXPECT_EQ(complaint("@" + file), "the response files hold more than 16 MiB");
  write_file(file, std::string("\xff\xfe-\0c\0", 6));
  EXPECT_NE(complaint("@" + file).find("not UTF-8"), std::string::npos);
}

TEST(CommandLine, ReadsOrRefusesRandomWords) {
  const Words pieces = {"-", "--",        "=",       ",",       "\\",    "\"",  "'",       "[",
                        ")", " ",         "arch",    "gencode", "arch=", "sm_", "90",      "99999999999",
                        "a", "Xcompiler", "Xlinker", "Werror",  "x",     "cu",  "D",       "I",
                        "l", "O",         "o",       "t",       "rdc",   "MF",  "isystem", "\xff"};
  std::mt19937 random(1);
  int accepted = 0;
  for (int round = 0; round < 20000; ++round) {
    Words words(1 + random() % 3, "-");
    for (std::string& word : words)
      for (auto count = random() % 5; count > 0; --count) word += pieces[random() % pieces.size()];
    try {
      parse_command_line(words, round % 2 ? Dialect::kNvcc : Dialect::kHipcc);
      ++accepted;
    } catch (const UserError& error) {
      ASSERT_STRNE(error.what(), "");
    }
    if (join_words(words).find("\\,") == std::string::npos) ASSERT_EQ(split_words(join_words(words)), words);
  }
  EXPECT_GT(accepted, 1000);
}

TEST(CommandLine, QuotesEveryKindOfSpace) {
  const Words words = {"a b", "a\tb", "a\nb", "a\vb", "a\fb", "a\rb"};
  EXPECT_EQ(split_words(join_words(words)), words);
}

TEST(CommandLine, ReadsOrRefusesRandomResponseFiles) {
  const TemporaryFolder folder;
  const Words files = {folder.path() / "a", folder.path() / "b"};
  const Words pieces = {" @" + files[0] + " ",
                        " @" + files[1] + " ",
                        " -optf ",
                        files[1],
                        ",",
                        "\"",
                        "'",
                        "\\",
                        "\n",
                        "\r\n",
                        " ",
                        " -DX",
                        " -I",
                        " -Xcompiler ",
                        " -o",
                        std::string(1, '\0'),
                        "\xff",
                        "a.cu"};
  std::mt19937 random(2);
  int accepted = 0;
  for (int round = 0; round < 400; ++round) {
    for (const std::string& file : files) {
      std::string text;
      for (auto count = random() % 6; count > 0; --count) text += pieces[random() % pieces.size()];
      write_file(file, text);
    }
    accepted += complaint("@" + files[0]).empty();
  }
  EXPECT_GT(accepted, 80);
  EXPECT_LT(accepted, 360);
}

TEST(MakeRules, KeepOddNames) {
  const Words files = {"a b.cu", "c#d.h", "$e.h"};
  EXPECT_EQ(prerequisites(make_rule("x.o", files, true)), files);
}

}  // namespace
}  // namespace sateen::cc
