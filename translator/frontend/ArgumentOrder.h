// C++ leaves open the order in which a call's arguments are evaluated. On x86, GCC, and so nvcc's
// host code, goes from right to left, and Clang from left to right. A program that fills its input
// with `make_float2(rand(), rand())` would work on other numbers.
#pragma once

#include <memory>

namespace clang {
class ASTConsumer;
} // namespace clang

namespace cuport {

/// `generator`, shown the user's functions only after their calls have been put in GCC's order.
std::unique_ptr<clang::ASTConsumer>
withGccArgumentOrder(std::unique_ptr<clang::ASTConsumer> generator);

} // namespace cuport
