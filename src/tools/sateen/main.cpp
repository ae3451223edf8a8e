#include <CLI/CLI.hpp>
#include <cstdio>

#include "tools/sateen/commands.h"

int main(int count, char** arguments) try {
  CLI::App app("Your CUDA, on every processor.", "sateen");
  app.set_version_flag("--version", "sateen " SATEEN_VERSION);
  app.require_subcommand(1);
  const CLI::App* run =
      app.add_subcommand("run", "Build a .cu or .hip file and run it; or run a program or a .py script")
          ->footer("sateen run SOURCE [sateen-cc's options and more sources] [-- ARGUMENTS]");
  app.add_subcommand("env", "Run a build with stand-ins for nvcc and hipcc; with no command, print the exports")
      ->footer("sateen env [COMMAND...]");

  // What follows a subcommand is another program's command line, unless it asks for the subcommand's help.
  const bool asks_help = count > 2 && (arguments[2] == std::string("--help") || arguments[2] == std::string("-h"));
  const int own = asks_help ? count : std::min(count, 2);
  CLI11_PARSE(app, own, arguments);
  const sateen::tool::Words words(arguments + own, arguments + count);
  if (run->parsed()) sateen::tool::run(words);
  sateen::tool::environment(words);
} catch (const std::exception& error) {
  std::fprintf(stderr, "sateen: error: %s\n", error.what());
  return 1;
}
