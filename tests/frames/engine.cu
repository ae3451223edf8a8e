// The engine through <sateen/frame.h>, against the standard library's containers. The argument is a number of rows.
#include <sateen/frame.h>

#include <algorithm>
#include <cmath>
#include <map>
#include <numeric>
#include <random>

#include "expect.h"

using namespace sateen::frame;
using Integers = std::vector<int64_t>;

template <class T = int64_t>
std::vector<T> values_of(const Column& column) {
  std::vector<T> values;
  for (const std::optional<T>& each : column.to_host<T>()) values.push_back(each.value());
  return values;
}

template <class Call>
void expect_refusal(const char* words, const Call& call) {
  std::string message;
  try {
    call();
  } catch (const std::runtime_error& error) {
    message = error.what();
  }
  EXPECT(message.find(words) != std::string::npos);
}

/// A key in each form that takes its own way through the engine. They all group alike, and a multiple of 11 is missing.
std::vector<Columns> forms_of(const Integers& keys) {
  std::vector<int32_t> narrow;
  Integers wide, low, high;
  std::vector<double> reals;
  std::vector<std::optional<std::string>> words;
  std::vector<uint8_t> bits(keys.size() / 8 + 1);
  for (const int64_t key : keys) {
    const bool is_there = key % 11 != 0;
    bits[narrow.size() / 8] |= is_there << narrow.size() % 8;
    narrow.push_back(INT32_MAX - key), wide.push_back((key - 1) * 0x9e37'79b9'7f4a'7c15);
    low.push_back(key % 1000 * 2'000'000), high.push_back(key / 1000 * 1'000'000);
    reals.push_back(is_there ? key - 1.0 : NAN);
    words.push_back(is_there ? std::optional(std::string(key % 19, 'x') + std::to_string(key)) : std::nullopt);
  }
  const auto with_nulls = [&](const auto& values) {
    return Column(type_of<std::decay_t<decltype(values[0])>>(), values.data(), values.size(), bits.data());
  };
  const Column a = with_nulls(low), b = with_nulls(high);
  return {{with_nulls(narrow)}, {with_nulls(wide)}, {Column(reals)}, {Column(words)}, {a, b}, {a, a, b, a, b, b, a, b}};
}

void test_groups(const Integers& keys, std::mt19937_64& random) {
  // These sum exactly in any order, so that the expected values are not in doubt.
  std::vector<double> values;
  std::map<int64_t, size_t> numbering;
  std::vector<std::vector<double>> members;
  Integers firsts, numbers;
  for (const int64_t key : keys) {
    values.push_back((static_cast<int64_t>(random() % 2000) - 1000) * (random() % 2 ? 0x1p-12 : 0x1p8));
    if (key % 11 != 0 && numbering.emplace(key, members.size()).second)
      firsts.push_back(numbers.size()), members.emplace_back();
    numbers.push_back(key % 11 == 0 ? -1 : numbering[key]);
    if (numbers.back() >= 0) members[numbers.back()].push_back(values.back());
  }
  std::vector<double> sums, medians, greatest;
  for (std::vector<double>& each : members) {
    std::ranges::sort(each);
    sums.push_back(std::reduce(each.begin(), each.end())), greatest.push_back(each.back());
    medians.push_back((each[(each.size() - 1) / 2] + each[each.size() / 2]) / 2);
  }
  const Column column(values);
  for (const Columns& form : forms_of(keys)) {
    const Groups groups(form, false);
    EXPECT(values_of(groups.first_rows()) == firsts, keys.size(), members.size());
    EXPECT(values_of(groups.numbers()) == numbers);
    EXPECT(values_of<double>(groups.aggregate(Statistic::kSum, column)) == sums);
    EXPECT(values_of<double>(groups.aggregate(Statistic::kMaximum, column)) == greatest);
    EXPECT(values_of<double>(groups.quantiles(column, 0.5)) == medians);
  }
}

void test_joins(const Integers& left, const Integers& right) {
  std::multimap<int64_t, int64_t> rows;
  for (size_t j = 0; j < right.size(); ++j)
    if (right[j] % 11 != 0) rows.emplace(right[j], j);
  Integers own, other, matched;
  for (size_t i = 0; i < left.size(); ++i) {
    auto [first, end] = rows.equal_range(left[i]);
    if (first == end)
      own.push_back(i), other.push_back(-1);
    else
      matched.push_back(i);
    for (; first != end; ++first) own.push_back(i), other.push_back(first->second);
  }
  const std::vector<Columns> lefts = forms_of(left), rights = forms_of(right);
  for (size_t form = 0; form < lefts.size(); ++form) {
    const Matches found = join(lefts[form], rights[form], Join::kLeft);
    EXPECT(values_of(found.left) == own && values_of(found.right) == other, form, left.size(), right.size());
    EXPECT(values_of(join(lefts[form], rights[form], Join::kSemi).left) == matched, form);
    const int64_t pairs = own.size() - (left.size() - matched.size());
    EXPECT(join(lefts[form], rights[form], Join::kInner).right.size() == pairs, form);
  }
}

void test_order(const Integers& keys) {
  Integers order(keys.size());
  std::iota(order.begin(), order.end(), 0);
  std::ranges::sort(order, {}, [&](int64_t row) { return std::pair(-keys[row], row); });
  EXPECT(values_of(sort_order({{Column(keys), true}})) == order);
  order.resize(std::min<size_t>(order.size(), 5));
  EXPECT(values_of(sort_order({{Column(keys), true}}, 5)) == order);
}

void test_exact_sums() {
  const auto sum = [](const std::vector<double>& terms) {
    return values_of<double>(Groups(terms.size()).aggregate(Statistic::kSum, Column(terms)))[0];
  };
  EXPECT(sum({1e300, 1, -1e300, 0.5}) == 1.5);
  EXPECT(sum({0x1p53, 1, 0x1p-60}) == 0x1p53 + 2);
  EXPECT(sum({0x1p-1074, 0x1p-1073, NAN}) == 0x3p-1074);
  EXPECT(sum({-1.7e308, -1.7e308}) == -INFINITY && sum({1.7e308, 1.7e308, -1.7e308}) == 1.7e308);
  for (const double value : {0.1, -1e-7 / 3, 1.7e308, 0x1.fffffffffffffp52})
    for (const int count : {3, 7, 1001}) {
      const Column equal(std::vector<double>(count, value));
      EXPECT(values_of<double>(Groups(count).aggregate(Statistic::kVariance, equal))[0] == 0, value, count);
    }
  EXPECT(sum({}) == 0 && sum({INFINITY, 1}) == INFINITY);
}

__global__ void add_all(const int32_t* values, int* total) { atomicAdd(total, values[threadIdx.x]); }

void test_the_rest() {
  using Words = std::vector<std::optional<std::string>>;
  const Column names(Words{"Zürich", {}, "Bern", ""}), counts(std::vector<int32_t>{5, 1, 7, 2});
  EXPECT(gather(names, rows_where((counts * 2 > 3 & lengths(names) >= 4).evaluate())).strings_to_host() ==
         Words{"Zürich", "Bern"});
  EXPECT((lengths(names) / 2.0).evaluate().to_host<double>() == std::vector<std::optional<double>>{3, {}, 2, 0});
  EXPECT(replaced(substrings(names, 1, -1), "r", "RR").strings_to_host() == Words{"üRRic", {}, "eRR", ""});
  EXPECT(values_of(rows_where(contains(names, "er"))) == Integers{2});
  EXPECT(values_of(rows_where((compare(names, "C") < 0).evaluate())) == Integers{2, 3});
  EXPECT(values_of(rows_where(is_present(gather(counts, Column(Integers{-1, 3}))))) == Integers{1});
  EXPECT(values_of<int32_t>(concatenate({slice(counts, 2, 2), counts})) == std::vector<int32_t>{7, 2, 5, 1, 7, 2});
  EXPECT(values_of(Groups(4).running(Statistic::kMaximum, counts)) == Integers{5, 5, 7, 7});
  EXPECT(values_of<double>(Groups(4).ranks(counts)) == std::vector<double>{3, 1, 4, 2});
  EXPECT(values_of<double>(rolling(counts, Statistic::kMean, 2, 1)) == std::vector<double>{5, 3, 4, 4.5});
  EXPECT(values_of<int32_t>(date_part(Column(Integers{-1, 951'782'400}), 1, DatePart::kDay)) ==
         std::vector<int32_t>{31, 29});

  int* total = to_device(std::vector<int>{0});
  add_all<<<1, 4>>>(static_cast<const int32_t*>(counts.values()), total);
  EXPECT(values_of<int32_t>(Column(Type::kInt32, total, 1))[0] == 15);

  expect_refusal("row 4 is not among 4", [&] { gather(counts, Column(Integers{0, 4})); });
  expect_refusal("must be of float64", [&] { counts.to_host<double>(); });
  expect_refusal("must have one type", [&] { join({names}, {counts}, Join::kInner); });
  expect_refusal("not of the 3", [&] { Groups(3).aggregate(Statistic::kSum, counts); });
}

int main(int, char** arguments) {
  std::mt19937_64 random(1);
  const auto keys = [&](int64_t rows, int64_t count) {
    Integers drawn(rows);
    for (int64_t& key : drawn) key = random() % count;
    return drawn;
  };
  const int64_t rows = std::atoll(arguments[1]);
  Integers distinct(rows), sorted = keys(rows, rows / 5);
  for (int64_t i = 0; i < rows; ++i) distinct[i] = 11 * (i / 10) + i % 10 + 1;
  std::ranges::shuffle(distinct, random), std::ranges::sort(sorted);

  for (const Integers& each : {Integers(), Integers{0}, keys(rows, 7), keys(rows, rows / 8), sorted, distinct})
    test_groups(each, random), test_order(each);
  test_joins(keys(rows, 2 * rows), distinct);
  test_joins(keys(rows, rows), sorted);
  test_joins(keys(9, 4), keys(rows, 3));
  test_joins(keys(9, 4), {}), test_joins({}, keys(9, 4));
  test_exact_sums();
  test_the_rest();
}
