#include "analytics/frame/patterns.h"
#include "analytics/frame/text.cuh"

namespace sateen::analytics::frame {
namespace {

using Code = Pattern::Code;

/// A set is a bit for each character of ASCII, a count of bounds, and the bounds.
constexpr int kMaskWords = 4;

SATEEN_ANYWHERE bool is_among(const int32_t* set, int code) {
  return code < 128 ? set[code >> 5] >> (code & 31) & 1 : rank_among(set + kMaskWords + 1, set[kMaskWords], code) & 1;
}

struct Match {
  int32_t marks[2 * Pattern::kGroups];

  SATEEN_ANYWHERE int32_t start() const { return marks[0]; }
  SATEEN_ANYWHERE int32_t end() const { return marks[1]; }
  SATEEN_ANYWHERE bool has(int group) const { return marks[2 * group + 1] >= 0; }
  SATEEN_ANYWHERE Text of(Text text, int group) const {
    return has(group) ? text.part(marks[2 * group], marks[2 * group + 1]) : text.part(0, 0);
  }
};

struct Searcher {
  static constexpr int kRoom = 96;
  /// For one row.
  static constexpr int64_t kMostSteps = 1 << 23;

  const Pattern::Step* steps;
  int32_t step_count;
  const int32_t* sets;
  uint64_t* gave_up;

  /// Where to go on after a failure, as long as `place` can retreat to `least`. A negative step restores a mark.
  struct Choice {
    int32_t step, place, least;
  };

  SATEEN_ANYWHERE bool holds(const Pattern::Step& step, Text text, int64_t place) const {
    if (step.code == Code::kAtStart) return place == 0;
    if (step.code == Code::kAtEnd)
      return place == text.size || (step.a && place + 1 == text.size && text.bytes[place] == '\n');
    int64_t before = start_of_previous(text, place);
    const bool is_behind = place > 0 && is_among(sets + step.a, next_code(text, before));
    return (is_behind != (place < text.size && is_among(sets + step.a, next_code(text, place)))) != (step.b != 0);
  }

  /// It spends the budget, and ends it if there is no room.
  SATEEN_ANYWHERE bool matches_at(Text text, int64_t place, Match& match, int64_t& budget) const {
    Choice choices[kRoom];
    match.marks[0] = place;
    for (int at = 0, depth = 0; at < step_count;) {
      if (--budget < 0 || depth == kRoom) return budget = -1, false;
      const Pattern::Step step = steps[at++];
      bool goes_on = true;
      if (step.code == Code::kRun) {
        int64_t least = place, count = 0;
        for (int64_t next = place;
             count < step.c && next < text.size && is_among(sets + step.a, next_code(text, next));) {
          place = next;
          if (++count == step.b) least = place;
        }
        budget -= count, goes_on = count >= step.b;
        if (count > step.b) choices[depth++] = {at, int32_t(start_of_previous(text, place)), int32_t(least)};
      } else if (step.code == Code::kFork || step.code == Code::kJump) {
        if (step.code == Code::kFork) choices[depth++] = {step.b, int32_t(place), int32_t(place)};
        at = step.a;
      } else if (step.code == Code::kMark) {
        choices[depth++] = {~step.a, match.marks[step.a]};
        match.marks[step.a] = place;
      } else {
        goes_on = holds(step, text, place);
      }
      if (goes_on) continue;
      for (; depth > 0 && choices[depth - 1].step < 0; --depth)
        match.marks[~choices[depth - 1].step] = choices[depth - 1].place;
      if (depth == 0) return false;
      Choice& choice = choices[depth - 1];
      at = choice.step, place = choice.place;
      place > choice.least ? choice.place = start_of_previous(text, place) : --depth;
    }
    return match.marks[1] = place, true;
  }

  /// Once any row has, the result is lost and the others are spared their search.
  SATEEN_ANYWHERE bool has_given_up() const { return shared_load(gave_up); }

  /// Gives the number of matches.
  template <class Use>
  SATEEN_ANYWHERE int64_t each_match(Text text, int64_t most, const Use& use) const {
    int64_t count = 0, budget = text.size < INT32_MAX && !has_given_up() ? kMostSteps : -1;
    Match match;
    for (int32_t& mark : match.marks) mark = -1;
    const Pattern::Step first = step_count > 0 ? steps[0] : Pattern::Step{Code::kJump};
    const int64_t last_start = first.code == Code::kAtStart ? 0 : text.size;
    for (int64_t place = 0; place <= last_start && count != most && budget >= 0;) {
      // Most places are ruled out by their first byte.
      const int byte = place < text.size ? text.bytes[place] : 0;
      const bool is_hopeless =
          byte < 128 ? first.code == Code::kRun && first.b > 0 && !is_among(sets + first.a, byte) : continues(byte);
      if (is_hopeless || !matches_at(text, place, match, budget)) {
        ++place;
        continue;
      }
      use(match), ++count;
      place = match.end() > match.start() ? match.end() : text.size + 1;
      for (int32_t& mark : match.marks) mark = -1;
    }
    if (budget < 0) shared_store(gave_up, 1);
    return count;
  }
};

void require_group(int group) {
  if (group < 0 || group >= Pattern::kGroups)
    fail(Cause::kValue, "a pattern's groups are numbered below {}, not {}", Pattern::kGroups, group);
}

/// Calls `use(work, searcher, strings)`.
template <class Use>
auto searching(const Column& column, const Pattern& pattern, const Use& use) {
  std::vector<int32_t> sets, places;
  for (const std::vector<int32_t>& bounds : pattern.sets) {
    places.push_back(sets.size());
    sets.resize(sets.size() + kMaskWords);
    for (int code = 0; code < 128; ++code)
      sets[places.back() + code / 32] |= (rank_among(bounds.data(), bounds.size(), code) & 1) << code % 32;
    sets.push_back(bounds.size());
    sets.insert(sets.end(), bounds.begin(), bounds.end());
  }
  std::vector<Pattern::Step> steps = pattern.steps;
  for (Pattern::Step& step : steps) {
    const bool has_set = step.code == Code::kRun || step.code == Code::kAtEdge;
    const size_t end = has_set ? places.size() : step.code == Code::kMark ? 2 * Pattern::kGroups : steps.size() + 1;
    if (static_cast<size_t>(step.a) >= end || (step.code == Code::kFork && static_cast<size_t>(step.b) >= end))
      fail(Cause::kValue, "step {} of the pattern names a set, a mark or a step that it lacks", &step - steps.data());
    if (has_set) step.a = places[step.a];
  }
  const Work work(column.device());
  const Array held_steps = libs::array::upload(steps.data(), {std::ssize(steps), 4}, Type::kInt32, column.device()),
              held_sets = libs::array::upload(sets.data(), {std::ssize(sets)}, Type::kInt32, column.device()),
              gave_up = zeros(work, 1);
  const Searcher searcher{work.read<Pattern::Step>(held_steps), static_cast<int32_t>(steps.size()),
                          work.read<int32_t>(held_sets), work.write<uint64_t>(gave_up)};
  std::optional result = use(work, searcher, strings_of(work, column));
  return fetch(gave_up) ? std::nullopt : result;
}

/// `find(i)` gives a part of the row, or a negative size for a null. It is called once.
template <class Find>
Column excerpts(const Work& work, const Column& column, const Find& find) {
  const Array held = work.make({column.size() * int64_t{sizeof(Text)}}, Type::kUint8);
  Text* const parts = work.write<Text>(held);
  each_row(work, column.size(), [=](int64_t i) { parts[i] = find(i); });
  const Array validity = bitmap(work, column.size(), [parts, before = strings_of(work, column).validity](int64_t i) {
    return before[i] && parts[i].size >= 0;
  });
  return write_strings(work, column.size(), validity, [parts](int64_t i, Pen& pen) {
    if (parts[i].size > 0) pen.put(parts[i]);
  });
}

}  // namespace

std::optional<Array> match_counts(const Column& column, const Pattern& pattern, int64_t most) {
  return searching(column, pattern, [&](const Work& work, Searcher searcher, Strings strings) {
    return integers(work, column.size(),
                    [=](int64_t i) { return searcher.each_match(strings[i], most, [](const Match&) {}); });
  });
}

std::optional<Column> captured(const Column& column, const Pattern& pattern, int group) {
  require_group(group);
  return searching(column, pattern, [&](const Work& work, Searcher searcher, Strings strings) {
    return excerpts(work, column, [=](int64_t i) {
      Text found{nullptr, -1};
      searcher.each_match(strings[i], 1, [&](const Match& match) {
        if (match.has(group)) found = match.of(strings[i], group);
      });
      return found;
    });
  });
}

std::optional<Column> substituted(const Column& column, const Pattern& pattern, const std::vector<std::string>& texts,
                                  const std::vector<int32_t>& groups, int64_t most) {
  if (texts.size() != groups.size() + 1) fail(Cause::kValue, "a replacement has one text more than it has groups");
  std::ranges::for_each(groups, require_group);
  const Column held_texts = strings_from(texts, column.device());
  const Array held_groups = libs::array::upload(groups.data(), {std::ssize(groups)}, Type::kInt32, column.device());
  return searching(column, pattern, [&](const Work& work, Searcher searcher, Strings strings) {
    return write_strings(work, column.size(), column.validity,
                         [=, given = strings_of(work, held_texts), group = work.read<int32_t>(held_groups),
                          count = std::ssize(groups)](int64_t i, Pen& pen) {
                           if (searcher.has_given_up()) return;
                           const Text text = strings[i];
                           int64_t from = 0;
                           searcher.each_match(text, most, [&](const Match& match) {
                             pen.put(text.part(from, match.start()));
                             for (int64_t k = 0; k < count; ++k) pen.put(given[k]), pen.put(match.of(text, group[k]));
                             pen.put(given[count]);
                             from = match.end();
                           });
                           pen.put(text.part(from, text.size));
                         });
  });
}

std::optional<Column> pieces(const Column& column, const Pattern& pattern, const Array& which, int64_t most) {
  if (which.type != Type::kInt64 || which.shape != libs::array::Dims{column.size()})
    fail(Cause::kValue, "a column of {} rows needs as many 64-bit numbers of pieces", column.size());
  const Array held = libs::array::dense(which);
  return searching(column, pattern, [&](const Work& work, Searcher searcher, Strings strings) {
    return excerpts(work, column, [=, wanted = work.read<int64_t>(held)](int64_t i) {
      const Text text = strings[i];
      int64_t from = 0, to = text.size, passed = 0;
      searcher.each_match(text, most >= 0 && most <= wanted[i] ? most : wanted[i] + 1, [&](const Match& match) {
        passed == wanted[i] ? to = match.start() : (++passed, from = match.end());
      });
      return passed == wanted[i] ? text.part(from, to) : Text{nullptr, -1};
    });
  });
}

}  // namespace sateen::analytics::frame
