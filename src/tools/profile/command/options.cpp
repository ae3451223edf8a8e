#include "tools/profile/command/options.h"

#include <getopt.h>

#include <charconv>

#include "support/error.h"

namespace sateen::profile {
namespace {

namespace fs = std::filesystem;

bool is_page(const fs::path& file) { return file.extension() == ".html" || file.extension() == ".htm"; }

uint32_t number_of(std::string_view option, std::string_view text, uint32_t least, uint32_t most) {
  uint32_t number = 0;
  const auto [end, error] = std::from_chars(text.data(), text.data() + text.size(), number);
  if (error != std::errc() || end != text.data() + text.size() || number < least || number > most)
    throw UserError("{} is '{}', but must be a whole number from {} to {}", option, text, least, most);
  return number;
}

}  // namespace

const char* const kUsage = R"(Run a program, and show where its time goes
Usage: sateen profile [OPTIONS] PROGRAM [ARGUMENTS...]
       sateen profile [OPTIONS] SOURCE [sateen-cc's options] [-- ARGUMENTS]

The summary goes to standard error.

Options:
  -o,--output FILE     Write a trace in Chrome's format, which Perfetto opens
  --html [FILE.html]   Write a page with the timeline and the summary
  --lines              Run on the CPU, and count divergence, uncoalesced accesses and bank conflicts by source line
  --wait-for-start     Record only between cudaProfilerStart and cudaProfilerStop
  --rows N             Show at most N rows of each table in the terminal (12)
  --max-records N      Stop recording in a process after N records of 64 bytes (4000000)
  -h,--help            Print this
  --version            Print the version
)";

Options parse_options(int count, char** arguments) {
  enum : int { kHtml = 256, kLines, kWait, kRows, kRecords };
  const std::array<option, 8> table{{{"output", required_argument, nullptr, 'o'},
                                     {"html", optional_argument, nullptr, kHtml},
                                     {"lines", no_argument, nullptr, kLines},
                                     {"wait-for-start", no_argument, nullptr, kWait},
                                     {"rows", required_argument, nullptr, kRows},
                                     {"max-records", required_argument, nullptr, kRecords},
                                     {"help", no_argument, nullptr, 'h'},
                                     {}}};
  Options options;
  bool wants_page = false;
  opterr = 0;
  for (int at = optind, code = 0; (code = getopt_long(count, arguments, "+:o:h", table.data(), nullptr)) != -1;
       at = optind) {
    switch (code) {
      case 'o':
        if (!*optarg) throw UserError("{} needs a file's name", arguments[at]);
        options.trace = optarg;
        break;
      case kHtml:
        wants_page = true;
        if (optarg)
          options.page = optarg;
        else if (optind < count && arguments[optind][0] != '-' && is_page(arguments[optind]))
          options.page = arguments[optind++];
        break;
      case kLines:
        options.lines = true;
        break;
      case kWait:
        options.wait_for_start = true;
        break;
      case kRows:
        options.rows = number_of("--rows", optarg, 1, 1'000'000);
        break;
      case kRecords:
        options.most_records = number_of("--max-records", optarg, kFewestRecords, kMostRecords);
        break;
      case 'h':
        return {.help = true};
      case ':':
        throw UserError("{} needs a value", arguments[at]);
      default:
        throw UserError("{} is no option of sateen profile; see sateen profile --help", arguments[at]);
    }
  }

  if (options.page.empty() && is_page(options.trace)) options.page.swap(options.trace);
  if (options.page.empty() && wants_page)
    options.page = options.trace.empty() ? "profile.html" : fs::path(options.trace).replace_extension(".html");
  if (!options.page.empty() && !options.trace.empty() &&
      absolute(options.page).lexically_normal() == absolute(options.trace).lexically_normal())
    throw UserError("the trace and the page cannot both be {}", options.page.string());
  options.command.assign(arguments + optind, arguments + count);
  if (options.command.empty())
    throw UserError("nothing to profile; the usage is sateen profile [OPTIONS] PROGRAM [ARGUMENTS...]");
  return options;
}

}  // namespace sateen::profile
