// lower-ptx < in.ll > out.ll
#include <iostream>
#include <iterator>

#include "lower_text.h"

int main() try {
  std::cout << lower_text({std::istreambuf_iterator<char>(std::cin), {}});
} catch (const std::exception& error) {
  std::cerr << error.what() << '\n';
  return 1;
}
