// Functions of strings. Lengths and places count code points. A null gives a null, or any number or flag.
#pragma once
#include <string>

#include "analytics/frame/column.h"

namespace sateen::analytics::frame {

/// A column of one row.
Column string_of(const std::string& text, int device);

Array lengths(const Column& column);
/// Where the piece first occurs, or -1.
Array places_of(const Column& column, const std::string& piece);
bool is_ascii(const Column& column);
/// -1, 0 or 1. Either column may have one row, which then stands for all.
Array compare(const Column& a, const Column& b);

/// Whether the pieces all occur, in order and apart: the first at the start and the last at the end, if so asked.
Array matches(const Column& column, const std::vector<std::string>& pieces, bool from_start, bool to_end);

/// Of ASCII's letters alone.
Column with_case(const Column& column, bool is_upper);
/// The table's rows are ascending code points, what each becomes as a first character, and what it becomes elsewhere.
/// With `by_words`, a character after one that is not listed is a first one too.
Column recased(const Column& column, const Array& table, bool by_words);

enum class Padding { kLeft, kRight, kBoth, kAfterSign };
/// `fill` is one character.
Column padded(const Column& column, int64_t width, Padding padding, const std::string& fill);
/// As Python's slice with a step of 1.
Column substrings(const Column& column, int64_t start, int64_t stop);
Column stripped(const Column& column, const std::string& characters, bool at_start, bool at_end);
/// `old` is not empty. A negative count is no limit.
Column replaced(const Column& column, const std::string& old, const std::string& replacement, int64_t most);
/// Either column may have one row.
Column joined(const Column& a, const Column& b);
/// Integers in decimal.
Column decimal(const Column& column);

}  // namespace sateen::analytics::frame
