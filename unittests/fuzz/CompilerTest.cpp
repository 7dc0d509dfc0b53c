#include "translator/driver/NvccCommand.h"
#include "translator/system/Failure.h"
#include "unittests/fuzz/Fuzz.h"

#include <gtest/gtest.h>

namespace cuport {
namespace {

TEST(CompilerFuzz, CommandLines) {
  const std::vector<std::string> lines = {
      "-O3 -std=c++17 -DA=1,B='(2,3)' -I inc a.cu -o app -lm",
      "-gencode arch=compute_80,code=sm_80 -Xcompiler \"-fopenmp,-Wl,-z\" -x cu -dc a.cpp",
      "--fmad=false -Xptxas -fmad,false -Xlinker=-rpath,lib -MD -MF a.d -t4 -m64 a.cu"};
  const std::vector<std::string> words = {" ",  " -", " --", "=",   ",",           "\\",
                                          "\"", "'",  "(",   " -W", " -Xcompiler "};
  fuzz::run<Failure>(1000, [&](fuzz::Mutator &mutator) {
    std::string line = mutator.damage(mutator.pick(lines), words);
    // That would name a file to read.
    std::erase(line, '@');
    for (const Operand &operand : parseNvccCommand(splitWords(line)).operands)
      EXPECT_TRUE(operand.kind != Operand::Kind::File || !operand.text.starts_with('-')) << line;
  });
}

} // namespace
} // namespace cuport
