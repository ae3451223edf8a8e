#include "analytics/frame/expressions.h"

#include <gtest/gtest.h>

#include <array>

#include "libs/array/transfer.h"

namespace sateen::analytics::frame {
namespace {

using libs::array::Binary, libs::array::Number;

TEST(Expression, IsUsableWithoutPython) {
  const std::array<int32_t, 3> prices{10, 20, 40};
  const std::array<double, 3> discounts{0.5, 0.25, 0};
  const Array price = libs::array::upload(prices.data(), {3}, Type::kInt32, 0),
              discount = libs::array::upload(discounts.data(), {3}, Type::kFloat64, 0);

  const Expression share(Binary::kSubtract, Expression(Number::of(1)), Expression(discount));
  const Array revenue = Expression(Binary::kMultiply, Expression(price), share).evaluate();

  ASSERT_EQ(revenue.type, Type::kFloat64);
  std::array<double, 3> found{};
  libs::array::download(revenue, found.data());
  EXPECT_EQ(found, (std::array<double, 3>{5, 15, 40}));
}

}  // namespace
}  // namespace sateen::analytics::frame
