// The one copy of fmt's non-template code. Linking it statically spares users' programs a shared library.
#include <fmt/format.h>

// The checks of fmt 9's own format strings are not constant expressions to Clang 22.
#undef FMT_STRING
#define FMT_STRING(text) fmt::runtime(text)
#include <fmt/format-inl.h>

namespace fmt::detail {
template dragonbox::decimal_fp<float> dragonbox::to_decimal(float) noexcept;
template dragonbox::decimal_fp<double> dragonbox::to_decimal(double) noexcept;
template locale_ref::locale_ref(const std::locale&);
template std::locale locale_ref::get<std::locale>() const;
template thousands_sep_result<char> thousands_sep_impl(locale_ref);
template char decimal_point_impl(locale_ref);
}  // namespace fmt::detail
