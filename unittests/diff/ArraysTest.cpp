#include "runtime/diff/arrays/Array.h"

#include <gtest/gtest.h>

#include <algorithm>
#include <cmath>
#include <filesystem>
#include <fstream>

namespace cuport::diff {
namespace {

using namespace std::string_literals;
using Values = std::vector<double>;

class ArraysTest : public testing::Test {
protected:
  ~ArraysTest() override { std::filesystem::remove(path); }

  Values read(const std::string &contents) {
    std::ofstream(path, std::ios::binary) << contents;
    array = openArray(path, std::nullopt);
    const size_t size = sizeOf(array.type.value());
    Bytes bytes(array.count() * size);
    array.read(0, bytes);
    Values values;
    for (size_t at = 0; at < bytes.size(); at += size)
      values.push_back(toDouble(*array.type, &bytes[at]));
    return values;
  }

  std::string errorFor(const std::string &contents) {
    try {
      read(contents);
    } catch (const Error &error) {
      return std::string(error.what()).substr(path.size() + 2);
    }
    return "no error";
  }

  static std::string npy(const std::string &header, const std::string &data) {
    return "\x93NUMPY\1\0"s + static_cast<char>(header.size()) + '\0' + header + data;
  }

  const std::string path = testing::TempDir() + "cuport array " + std::to_string(getpid());
  Array array;
};

TEST_F(ArraysTest, ReadsATableHoweverItIsSaved) {
  for (const std::string &text : {
           "1.5,2\n-3,0.25\n"s,
           "\xEF\xBB\xBF"
           "1.5,2\r\n\r\n-3,0.25"s,
           "Run 7, second try\nx;y\n1,5;2\n;\n-3;0,25\n"s,
           "\"x\",\"y\"\r\"1,5\",\"2\"\r\"-3\",\"0,25\"\r"s,
           "# a comment\n  1.5   +2.0E0\n -3.0f\t2.5D-1\n"s,
           "1,5\t2\n-3\t0,25\n"s,
           "1,5 2\n-3 0,25\n"s,
           "[[ 1.5   2.  ]\n [-3.    0.25]]\n"s,
           "[[1.5, 2],\n [-3, 0x1p-2]]\n"s,
           "name,x,y\nfirst,1.5,2\nsecond,-3,0.25\n"s,
           "1.5,2,\n-3,0.25,\n"s,
       }) {
    EXPECT_EQ(read(text), (Values{1.5, 2, -3, 0.25})) << text;
    EXPECT_EQ(array.shape, (std::vector<uint64_t>{2, 2})) << text;
  }
}

TEST_F(ArraysTest, ReadsUtf16) {
  EXPECT_EQ(read("\xFF\xFE"
                 "1\0\t\0"
                 "2\0\r\0\n\0"s),
            (Values{1, 2}));
}

TEST_F(ArraysTest, ReadsEachSpellingOfNanAndInfinity) {
  const Values values = read("NaN -nan(ind) -1.#IND00 NA -Infinity 1.#INF");
  EXPECT_EQ(std::ranges::count_if(values, [](double value) { return std::isnan(value); }), 4);
  EXPECT_EQ(values.at(4), -INFINITY);
  EXPECT_EQ(values.at(5), INFINITY);
}

TEST_F(ArraysTest, ChoosesTheTypeByTheDigits) {
  for (const auto &[text, type] : {std::pair("1 2", Scalar::I64),
                                   {"0.100000001 2", Scalar::F32},
                                   {"1.000000014901161194e-01", Scalar::F32},
                                   {"0.1000000000001", Scalar::F64},
                                   {"1e300", Scalar::F64}}) {
    read(text);
    EXPECT_EQ(array.type, type) << text;
  }
}

TEST_F(ArraysTest, NamesTheLineOfAStrayWord) {
  EXPECT_EQ(errorFor("1,2\n3,four\n5,6\n"), ", line 2: 'four' is not a number");
  EXPECT_EQ(errorFor("only 2 words\n"), " holds no row of numbers");
  EXPECT_EQ(errorFor(""), " is empty");
}

TEST_F(ArraysTest, ReadsNpyInEitherOrder) {
  EXPECT_EQ(
      read(npy("{'descr': '>i2', 'fortran_order': False, 'shape': (2,), }\n", "\1\0\xFF\xFE"s)),
      (Values{256, -2}));
  EXPECT_EQ(
      read(npy("{'descr': '|u1', 'fortran_order': True, 'shape': (2, 3), }\n", "\1\4\2\5\3\6")),
      (Values{1, 2, 3, 4, 5, 6}));
}

TEST_F(ArraysTest, RefusesDamagedNpy) {
  EXPECT_EQ(errorFor(npy("{'descr': '<f4', 'shape': (2,), }\n", "1234")), " is truncated");
  EXPECT_EQ(errorFor(npy("{'descr': '<f4', 'shape': (4294967296, 4294967296), }\n", "")),
            " has an impossible shape");
  EXPECT_EQ(errorFor(npy("{'descr': '<f4'}\n", "")), " has a damaged .npy header");
  EXPECT_EQ(errorFor(npy("{'descr': '|O', 'shape': (), }\n", "")),
            " holds records, objects, text or numbers of over 64 bits");
}

} // namespace
} // namespace cuport::diff
