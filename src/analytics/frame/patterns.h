// Regular expressions, compiled by the caller into a program. Of the matches that start first, it finds the one that
// Perl and Python prefer.
//
// A search has a fixed room to backtrack in, and a budget of steps. If any row needs more, a function gives nothing.
#pragma once
#include <string>

#include "analytics/frame/column.h"

namespace sateen::analytics::frame {

struct Pattern {
  /// Group 0 is the whole match.
  static constexpr int kGroups = 10;

  enum class Code : int32_t {
    /// Characters of set `a`: at least `b`, and as many as can be up to `c`.
    kRun,
    /// Goes to step `a`, and to `b` if that fails.
    kFork,
    kJump,
    /// Notes the place as mark `a`. Group n lies between marks 2n and 2n + 1.
    kMark,
    kAtStart,
    /// Or, if `a` is set, before a line break that ends the string.
    kAtEnd,
    /// Between a character of set `a` and one that is not, or the opposite if `b` is set.
    kAtEdge,
  };
  struct Step {
    Code code;
    int32_t a = 0, b = 0, c = 0;
  };

  /// A match is found by going past the last.
  std::vector<Step> steps;
  /// For each, the ascending code points at which its ranges start and stop.
  std::vector<std::vector<int32_t>> sets;
};

// Matches do not overlap, and an empty one is a string's last. A negative `most` is no limit.
std::optional<Array> match_counts(const Column& column, const Pattern& pattern, int64_t most);
/// A group of the first match, or null.
std::optional<Column> captured(const Column& column, const Pattern& pattern, int group);
/// Each match becomes texts[0], groups[0], texts[1] and so on, to the last text.
std::optional<Column> substituted(const Column& column, const Pattern& pattern, const std::vector<std::string>& texts,
                                  const std::vector<int32_t>& groups, int64_t most);
/// For each row, one of the pieces between its matches. It is null if there is no such piece.
std::optional<Column> pieces(const Column& column, const Pattern& pattern, const Array& which, int64_t most);

}  // namespace sateen::analytics::frame
