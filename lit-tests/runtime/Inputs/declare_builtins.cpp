// Prints the declarations that the runtime would put before the text on standard input.
#include "runtime/opencl/Builtins.cpp"

#include <iostream>
#include <iterator>

int main() {
  std::cout << cuport::runtime::declareBuiltinsOf(
      std::string(std::istreambuf_iterator<char>(std::cin), {}));
}
