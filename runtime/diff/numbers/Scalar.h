// The types of the values that are compared.
#pragma once

#include <cstdint>
#include <cstring>
#include <optional>
#include <string>
#include <string_view>

namespace cuport::diff {

enum class Scalar : uint8_t {
  I8,
  U8,
  I16,
  U16,
  I32,
  U32,
  I64,
  U64,
  F16,
  BF16,
  F32,
  F64,
  Pointer,
  Handle, ///< A texture, surface or function: it means nothing outside its process.
};

struct ScalarFacts {
  std::string_view name; ///< `f32`
  unsigned size = 0;
  double tolerance = 0; ///< The default relative tolerance.
  double epsilon = 0;   ///< The distance from 1 to the next value; zero for integers.
  double smallestNormal = 0;
};

const ScalarFacts &factsOf(Scalar type);
inline unsigned sizeOf(Scalar type) { return factsOf(type).size; }
inline bool isFloating(Scalar type) { return factsOf(type).epsilon != 0; }

/// Takes our names, NumPy's, C's and OpenCL's: `f32`, `float32`, `float`, `unsigned int`, `uint`.
std::optional<Scalar> parseScalar(std::string_view name);

template <typename Value> Value load(const uint8_t *bytes) {
  Value value;
  std::memcpy(&value, bytes, sizeof value);
  return value;
}

template <typename Value> void store(uint8_t *bytes, Value value) {
  std::memcpy(bytes, &value, sizeof value);
}

float halfToFloat(uint16_t bits);
float bfloatToFloat(uint16_t bits);
double toDouble(Scalar type, const uint8_t *bytes);
/// Stores the nearest value of a floating type.
void storeRounded(Scalar type, double value, uint8_t *bytes);
/// The shortest text that reads back as the same value.
std::string toText(Scalar type, const uint8_t *bytes);

/// Calls `visit` with a zero of the C++ type that stores `type`: uint16_t for the 16-bit floats.
template <typename Visit> auto withStorage(Scalar type, Visit visit) {
  switch (type) {
  case Scalar::I8: return visit(int8_t{});
  case Scalar::U8: return visit(uint8_t{});
  case Scalar::I16: return visit(int16_t{});
  case Scalar::U16:
  case Scalar::F16:
  case Scalar::BF16: return visit(uint16_t{});
  case Scalar::I32: return visit(int32_t{});
  case Scalar::U32: return visit(uint32_t{});
  case Scalar::I64: return visit(int64_t{});
  case Scalar::F32: return visit(float{});
  case Scalar::F64: return visit(double{});
  default: return visit(uint64_t{});
  }
}

} // namespace cuport::diff
