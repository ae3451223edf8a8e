#include <CLI/CLI.hpp>
#include <cstdio>

#include "support/installation.h"
#include "support/output.h"
#include "tools/sateen/commands.h"

namespace {

/// Commands that are programs of their own, libexec/sateen-NAME, which read their options and give their help.
constexpr std::pair<const char*, const char*> kPrograms[] = {
    {"smi", "Show each device's utilisation, memory, temperature, power, clocks and processes"},
    {"profile", "Run a program, and show where its time goes"},
    {"check", "Run a program on the CPU, and report memory errors, races and deadlocks"},
    {"doctor", "Say why each back end is or is not usable, and how to fix it"},
};

[[noreturn]] void become_program(const std::string& name, char** first, char** last) {
  sateen::tool::Words command = {sateen::installation_root() / "libexec" / ("sateen-" + name)};
  if (!std::filesystem::exists(command[0])) throw std::runtime_error(name + " has not been built; run make");
  command.insert(command.end(), first, last);
  sateen::tool::become(command[0], command);
}

}  // namespace

int main(int count, char** arguments) try {
  sateen::fail_if_printing_does(1);
  CLI::App app("Your CUDA, on every processor.", "sateen");
  app.set_version_flag("--version", "sateen " SATEEN_VERSION);
  app.require_subcommand(1);
  const CLI::App* run =
      app.add_subcommand("run", "Build a .cu or .hip file and run it; or run a program or a .py script")
          ->footer("sateen run SOURCE [sateen-cc's options and more sources] [-- ARGUMENTS]");
  const CLI::App* debug = app.add_subcommand("debug", "Run a program under gdb, with its kernels on the CPU")
                              ->footer("sateen debug [gdb's options] PROGRAM [ARGUMENTS]");
  app.add_subcommand("env", "Run a build with stand-ins for nvcc and hipcc; with no command, print the exports")
      ->footer("sateen env [COMMAND...]");
  const CLI::App* cache = app.add_subcommand("cache", "Show the kernel cache's size, or trim or clear it")
                              ->footer("sateen cache [show | size | path | trim | clear]");
  if (count == 3 && arguments[2] == std::string("--version"))
    for (const char* name : {"run", "debug", "env", "cache", "profile", "check", "doctor"})
      if (arguments[1] == std::string(name)) return std::printf("sateen %s %s\n", name, SATEEN_VERSION), 0;
  for (const char* name : {"run", "debug", "profile", "check"})
    if (count > 1 && arguments[1] == std::string(name))
      for (const auto& [variable, value] : sateen::tool::opencl_settings()) setenv(variable.c_str(), value.c_str(), 1);
  for (const auto& [name, summary] : kPrograms) {
    app.add_subcommand(name, summary);
    if (count > 1 && arguments[1] == std::string(name)) become_program(name, arguments + 2, arguments + count);
  }

  for (CLI::App* command : app.get_subcommands({})) command->add_flag("--version")->description("Show the version");

  // What follows a subcommand is another program's command line, unless it asks for the subcommand's help.
  const bool asks_help = count > 2 && (arguments[2] == std::string("--help") || arguments[2] == std::string("-h"));
  const int own = asks_help ? 3 : std::min(count, 2);
  try {
    app.parse(own, arguments);
  } catch (const CLI::Success& request) {
    return app.exit(request);
  } catch (const CLI::ParseError&) {
    const std::string fault = count > 1 ? fmt::format("'{}' is no command", arguments[1]) : "no command is given";
    std::fprintf(stderr, "sateen: error: %s; sateen --help lists them\n", fault.c_str());
    return 2;
  }
  const sateen::tool::Words words(arguments + own, arguments + count);
  if (run->parsed()) sateen::tool::run(words);
  if (debug->parsed()) sateen::tool::debug(words);
  (cache->parsed() ? sateen::tool::cache : sateen::tool::environment)(words);
} catch (const std::exception& error) {
  std::fprintf(stderr, "sateen: error: %s\n", error.what());
  return 1;
}
