// The compiler's command line, as a response file would hold it.
#include "fuzzing.h"
#include "tools/cc/command_line.h"

void try_input(std::string_view input) {
  using namespace sateen::cc;
  // No argument holds a NUL. With no slash, a response file can only be one of the working folder's.
  if (input.find_first_of({"/\0", 2}) != std::string_view::npos) return;
  const Words words = split_words(input);
  require(split_words(join_words(words)) == words);
  for (const Dialect dialect : {Dialect::kNvcc, Dialect::kHipcc})
    may_refuse([&] { parse_command_line(words, dialect); });
}
