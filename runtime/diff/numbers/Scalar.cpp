#include "runtime/diff/numbers/Scalar.h"

#include <array>
#include <bit>
#include <cfloat>
#include <charconv>
#include <cmath>

namespace cuport::diff {
namespace {

struct Row {
  ScalarFacts facts;
  std::string_view otherNames;
};

constexpr std::array<Row, 14> kRows = {{
    {{"i8", 1}, "|int8|int8_t|char|signed char|"},
    {{"u8", 1}, "|uint8|uint8_t|uchar|unsigned char|bool|"},
    {{"i16", 2}, "|int16|int16_t|short|"},
    {{"u16", 2}, "|uint16|uint16_t|ushort|unsigned short|"},
    {{"i32", 4}, "|int32|int32_t|int|"},
    {{"u32", 4}, "|uint32|uint32_t|uint|unsigned|unsigned int|"},
    {{"i64", 8}, "|int64|int64_t|long|long long|longlong|"},
    {{"u64", 8}, "|uint64|uint64_t|size_t|ulong|ulonglong|unsigned long|unsigned long long|"},
    {{"f16", 2, 4e-3, 0x1p-10, 0x1p-14}, "|float16|half|__half|"},
    {{"bf16", 2, 3e-2, 0x1p-7, FLT_MIN}, "|bfloat16|__nv_bfloat16|"},
    {{"f32", 4, 1e-5, FLT_EPSILON, FLT_MIN}, "|float32|float|"},
    {{"f64", 8, 1e-12, DBL_EPSILON, DBL_MIN}, "|float64|double|"},
    {{"pointer", 8}, ""},
    {{"handle", 8}, ""},
}};

} // namespace

const ScalarFacts &factsOf(Scalar type) { return kRows[static_cast<size_t>(type)].facts; }

std::optional<Scalar> parseScalar(std::string_view name) {
  const std::string delimited = "|" + std::string(name) + "|";
  for (size_t i = 0; i < kRows.size(); ++i)
    if (kRows[i].facts.name == name || kRows[i].otherNames.find(delimited) != std::string::npos)
      return static_cast<Scalar>(i);
  return std::nullopt;
}

float halfToFloat(uint16_t bits) {
  const uint32_t sign = (bits & 0x8000U) << 16;
  const uint32_t shifted = (bits & 0x7FFFU) << 13;
  if ((bits & 0x7C00U) == 0x7C00U) return std::bit_cast<float>(sign | shifted | 0x7F800000U);
  // The product moves the exponent from one bias to the other, for denormals too.
  return std::bit_cast<float>(sign | shifted) * 0x1p112F;
}

float bfloatToFloat(uint16_t bits) { return std::bit_cast<float>(uint32_t{bits} << 16); }

double toDouble(Scalar type, const uint8_t *bytes) {
  if (type == Scalar::F16) return halfToFloat(load<uint16_t>(bytes));
  if (type == Scalar::BF16) return bfloatToFloat(load<uint16_t>(bytes));
  return withStorage(type,
                     [&](auto zero) { return static_cast<double>(load<decltype(zero)>(bytes)); });
}

void storeRounded(Scalar type, double value, uint8_t *bytes) {
  if (type == Scalar::F64) return store(bytes, value);
  if (type == Scalar::F32) return store(bytes, static_cast<float>(value));
  // A 16-bit float's bits count the steps from zero, and a step doubles with each binade.
  const ScalarFacts &facts = factsOf(type);
  const double infinity = type == Scalar::F16 ? 0x7C00 : 0x7F80;
  const double binade = std::exp2(std::logb(std::fmax(std::abs(value), facts.smallestNormal)));
  const double steps = std::log2(binade / facts.smallestNormal) / facts.epsilon +
                       std::nearbyint(std::abs(value) / binade / facts.epsilon);
  const double magnitude = std::isnan(value) ? 0x7FFF : std::fmin(steps, infinity);
  store(bytes, static_cast<uint16_t>(magnitude + (std::signbit(value) ? 0x8000 : 0)));
}

std::string toText(Scalar type, const uint8_t *bytes) {
  std::array<char, 32> text = {};
  const auto print = [&](auto... value) {
    return std::string(text.data(), std::to_chars(text.begin(), text.end(), value...).ptr);
  };
  if (type == Scalar::Pointer) return "0x" + print(load<uint64_t>(bytes), 16);
  if (type == Scalar::F16 || type == Scalar::BF16)
    return print(static_cast<float>(toDouble(type, bytes)));
  return withStorage(type, [&](auto zero) { return print(load<decltype(zero)>(bytes)); });
}

} // namespace cuport::diff
