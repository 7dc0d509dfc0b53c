// C++ leaves open the order in which a call's arguments are evaluated. On x86, GCC, and so nvcc's
// host code, goes from right to left, and Clang from left to right. A program that fills its input
// with `make_float2(rand(), rand())` would work on other numbers.
#pragma once

#include <memory>

namespace clang {
class ASTConsumer;
} // namespace clang

namespace cuport {

/// Puts the calls in the user's functions in GCC's order, if it sees them before the code
/// generator.
std::unique_ptr<clang::ASTConsumer> makeArgumentReorderer();

} // namespace cuport
