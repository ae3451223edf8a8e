// A recursive-descent parser that works straight on the characters. It knows PTX's syntax and none of its instructions.
#include "compiler/ptx/parser.h"

#include <algorithm>
#include <array>
#include <bit>
#include <charconv>
#include <utility>

#include "support/error.h"

namespace sateen::ptx {
namespace {

using Kind = Operand::Kind;

bool is_digit(char c) { return c >= '0' && c <= '9'; }
bool is_letter(char c) { return (c >= 'a' && c <= 'z') || (c >= 'A' && c <= 'Z'); }
bool is_space(char c) { return c == ' ' || (c >= '\t' && c <= '\r'); }
bool continues_name(char c) { return is_letter(c) || is_digit(c) || c == '_' || c == '$'; }
bool starts_name(char c) { return is_letter(c) || c == '_' || c == '$' || c == '%'; }

std::string one_line(std::string_view text) {
  constexpr size_t kMaxLength = 200;
  std::string line;
  for (const char c : text) {
    if (line.size() == kMaxLength) return line + "...";
    if (!is_space(c))
      line += c;
    else if (!line.empty() && line.back() != ' ')
      line += ' ';
  }
  if (line.ends_with(' ')) line.pop_back();
  return line;
}

struct BinaryOperator {
  std::string_view text;
  int precedence;
  uint64_t (*apply)(uint64_t, uint64_t);
};

// Dividing by -1 is a negation, which spares the one quotient that overflows.
uint64_t quotient(uint64_t a, uint64_t b) {
  return b == ~uint64_t{0} ? -a : static_cast<uint64_t>(static_cast<int64_t>(a) / static_cast<int64_t>(b));
}

constexpr std::array<BinaryOperator, 10> kOperators = {{
    {"|", 1, [](uint64_t a, uint64_t b) { return a | b; }},
    {"^", 2, [](uint64_t a, uint64_t b) { return a ^ b; }},
    {"&", 3, [](uint64_t a, uint64_t b) { return a & b; }},
    {"<<", 4, [](uint64_t a, uint64_t b) { return b < 64 ? a << b : 0; }},
    {">>", 4, [](uint64_t a, uint64_t b) -> uint64_t { return static_cast<int64_t>(a) >> std::min<uint64_t>(b, 63); }},
    {"+", 5, [](uint64_t a, uint64_t b) { return a + b; }},
    {"-", 5, [](uint64_t a, uint64_t b) { return a - b; }},
    {"*", 6, [](uint64_t a, uint64_t b) { return a * b; }},
    {"/", 6, quotient},
    {"%", 6, [](uint64_t a, uint64_t b) { return a % b; }},
}};

class Parser {
 public:
  explicit Parser(std::string_view text) : text_(text) {}

  std::vector<Statement> statements() {
    int blocks = 0;
    while (skip_space(), position_ < text_.size()) {
      start_ = position_;
      if (accept('{')) {
        if (++blocks > kMaxNesting) fail(fmt::format("blocks nest more than {} deep", kMaxNesting));
        result_.emplace_back(BlockBegin{});
      } else if (accept('}')) {
        blocks = std::max(blocks - 1, 0);
        result_.emplace_back(BlockEnd{});
      } else if (peek() == '.') {
        directive();
      } else if (!accept(';')) {
        label_or_instruction();
      }
    }
    return std::move(result_);
  }

 private:
  [[noreturn]] void fail(std::string_view problem) const {
    const size_t end = std::min(text_.find(';', position_), text_.size());
    throw UserError("'{}': {}", one_line(text_.substr(start_, end - start_)), problem);
  }

  std::string_view rest() const { return text_.substr(position_); }
  char at(size_t offset) const { return position_ + offset < text_.size() ? text_[position_ + offset] : '\0'; }

  void skip_space() {
    while (true) {
      if (is_space(at(0))) {
        ++position_;
      } else if (rest().starts_with("//")) {
        position_ = std::min(text_.find('\n', position_), text_.size());
      } else if (rest().starts_with("/*")) {
        const size_t end = text_.find("*/", position_ + 2);
        if (end == std::string_view::npos) fail("the comment has no end");
        position_ = end + 2;
      } else {
        return;
      }
    }
  }

  char peek() {
    skip_space();
    return at(0);
  }

  bool accept(char c) {
    if (peek() != c) return false;
    ++position_;
    return true;
  }

  void expect(char c) {
    if (!accept(c)) fail(fmt::format("expected '{}'", c));
  }

  std::string name() {
    if (!starts_name(peek())) fail("expected a name");
    // An asm statement without operands keeps both signs of %%.
    if (rest().starts_with("%%")) ++position_;
    const size_t begin = position_++;
    while (continues_name(at(0))) ++position_;
    return std::string(text_.substr(begin, position_ - begin));
  }

  /// The words after dots, such as .L2::128B and .2d.
  std::vector<std::string> modifiers() {
    std::vector<std::string> words;
    while (accept('.')) {
      const size_t begin = position_;
      while (continues_name(at(0)) || rest().starts_with("::")) position_ += at(0) == ':' ? 2 : 1;
      if (position_ == begin) fail("expected a word after '.'");
      words.emplace_back(text_.substr(begin, position_ - begin));
    }
    return words;
  }

  void directive() {
    std::vector<std::string> words = modifiers();
    if (words[0] == "pragma") {
      expect('"');
      position_ = std::min(text_.find('"', position_), text_.size());
      expect('"');
    } else if (words[0] == "reg") {
      words.erase(words.begin());
      if (words.empty() || words.size() > 2) fail("expected the registers' type");
      do {
        Registers registers{.modifiers = words, .name = name()};
        if (accept('<')) {
          registers.count = integer(number());
          expect('>');
        }
        result_.emplace_back(std::move(registers));
      } while (accept(','));
    } else {
      fail(fmt::format("the directive .{} is not supported", words[0]));
    }
    expect(';');
  }

  void label_or_instruction() {
    Instruction instruction;
    if (accept('@')) {
      instruction.guard_inverted = accept('!');
      instruction.guard = name();
    }
    instruction.opcode = name();
    if (instruction.guard.empty() && accept(':')) {
      result_.emplace_back(Label{std::move(instruction.opcode)});
      return;
    }
    instruction.modifiers = modifiers();
    if (peek() != ';') instruction.operands = list(0);
    instruction.text = one_line(text_.substr(start_, position_ - start_));
    expect(';');
    result_.emplace_back(std::move(instruction));
  }

  std::vector<Operand> list(int depth) {
    std::vector<Operand> operands;
    do {
      operands.push_back(operand(depth));
      if (accept('|')) operands.back() = {.kind = Kind::kPair, .elements = {operands.back(), operand(depth)}};
    } while (accept(','));
    return operands;
  }

  Operand operand(int depth) {
    check(depth);
    if (accept('{')) {
      Operand vector{.kind = Kind::kVector, .elements = list(depth + 1)};
      expect('}');
      return vector;
    }
    if (accept('[')) {
      Operand address{.kind = Kind::kAddress, .elements = list(depth + 1)};
      address.bits = std::exchange(address.elements[0].bits, 0);
      expect(']');
      return address;
    }
    const size_t begin = position_;
    Operand named{.kind = Kind::kName, .inverted = accept('!'), .negated = accept('-')};
    if (!starts_name(peek()) || rest().starts_with("WARP_SZ")) {
      position_ = begin;
      return expression(0, depth);
    }
    named.name = name();
    if (named.name == "_") return {};
    if (at(0) == '.') {
      std::vector<std::string> words = modifiers();
      if (words.size() > 1) fail("a register takes one suffix");
      named.suffix = std::move(words[0]);
    }
    if (peek() == '+' || peek() == '-') named.bits = integer(expression(0, depth));
    return named;
  }

  void check(int depth) const {
    if (depth > kMaxNesting) fail(fmt::format("operands nest more than {} deep", kMaxNesting));
  }

  uint64_t integer(const Operand& constant) const {
    if (constant.kind != Kind::kInteger) fail("expected an integer");
    return constant.bits;
  }

  Operand expression(int precedence, int depth) {
    Operand left = unary(depth);
    while (true) {
      skip_space();
      const auto* found = std::ranges::find_if(kOperators, [&](const auto& o) { return rest().starts_with(o.text); });
      if (found == kOperators.end() || found->precedence <= precedence) return left;
      position_ += found->text.size();
      const uint64_t right = integer(expression(found->precedence, depth));
      if (right == 0 && (found->text == "/" || found->text == "%")) fail("a constant is divided by zero");
      left.bits = found->apply(integer(left), right);
    }
  }

  Operand unary(int depth) {
    check(depth);
    if (accept('(')) {
      Operand inner = expression(0, depth + 1);
      expect(')');
      return inner;
    }
    if (accept('+')) return unary(depth + 1);
    if (accept('~')) return {.kind = Kind::kInteger, .bits = ~integer(unary(depth + 1))};
    if (accept('!')) return {.kind = Kind::kInteger, .bits = integer(unary(depth + 1)) == 0};
    if (accept('-')) {
      Operand value = unary(depth + 1);
      const uint64_t sign = uint64_t{1} << (value.kind == Kind::kFloat32 ? 31 : 63);
      value.bits = value.kind == Kind::kInteger ? -value.bits : value.bits ^ sign;
      return value;
    }
    if (starts_name(peek()) && name() == "WARP_SZ") return {.kind = Kind::kInteger, .bits = 32};
    return number();
  }

  Operand number() {
    if (!is_digit(peek()) && at(0) != '.') fail("expected an operand");
    const int prefix = at(0) == '0' && is_letter(at(1)) ? at(1) | 0x20 : 0;
    if (prefix == 'f') return {.kind = Kind::kFloat32, .bits = digits(2, 16, 8)};
    if (prefix == 'd') return {.kind = Kind::kFloat64, .bits = digits(2, 16, 16)};
    size_t length = 0;
    while (is_digit(at(length))) ++length;
    if (at(length) == '.' || at(length) == 'e' || at(length) == 'E') {
      double value = 0;
      finish_number(std::from_chars(rest().begin(), rest().end(), value));
      return {.kind = Kind::kFloat64, .bits = std::bit_cast<uint64_t>(value)};
    }
    if (prefix == 'x') return {.kind = Kind::kInteger, .bits = digits(2, 16)};
    if (prefix == 'b') return {.kind = Kind::kInteger, .bits = digits(2, 2)};
    return {.kind = Kind::kInteger, .bits = digits(0, at(0) == '0' ? 8 : 10)};
  }

  uint64_t digits(size_t prefix, int base, size_t exact_count = 0) {
    position_ += prefix;
    const size_t begin = position_;
    uint64_t value = 0;
    finish_number(std::from_chars(rest().begin(), rest().end(), value, base));
    if (exact_count && position_ - begin != exact_count) fail(fmt::format("expected {} hex digits", exact_count));
    return value;
  }

  void finish_number(std::from_chars_result result) {
    position_ = result.ptr - text_.begin();
    if (at(0) == 'U') ++position_;
    if (result.ec != std::errc() || continues_name(at(0))) fail("the number is malformed or out of range");
  }

  std::string_view text_;
  size_t position_ = 0;
  size_t start_ = 0;  ///< Of the statement being read.
  std::vector<Statement> result_;
};

}  // namespace

std::vector<Statement> parse(std::string_view text) {
  if (text.size() > kMaxTextBytes)
    throw UserError("the statement has {} bytes, and the limit is {}", text.size(), kMaxTextBytes);
  return Parser(text).statements();
}

}  // namespace sateen::ptx
