/* Matrix products that a warp shares: on tensor cores where there are some, or else by shuffles.
 *
 * Fragments have the layout of PTX's mma instructions. A lane's group, lane / 4, picks one row of
 * every eight of the left matrix and one column of every eight of the right. The four lanes of a
 * group take turns along the inner dimension, a register's worth each. */
#pragma once
#pragma GCC system_header
#define __CUDA_MMA_H__

#include "cuda_bf16.h"

#ifdef __CUDA__
namespace nvcuda {
namespace wmma {

struct matrix_a;
struct matrix_b;
struct accumulator;
struct row_major;
struct col_major;
namespace precision {
struct tf32;
}
enum layout_t { mem_row_major, mem_col_major };

CUPORT_DEVICE_FN float __float_to_tf32(float x) {
  return isfinite(x) ? __uint_as_float((__float_as_uint(x) + 0x1000) & 0xffffe000) : x;
}

} // namespace wmma
} // namespace nvcuda

namespace __cuport {

/// Calls `body` with 0 to Count - 1, unrolled so that fragments stay in registers.
template <class Body> CUPORT_DEVICE_FN void repeat(std::integral_constant<int, 0>, const Body &) {}
template <int Count, class Body>
CUPORT_DEVICE_FN void repeat(std::integral_constant<int, Count>, const Body &body) {
  repeat(std::integral_constant<int, Count - 1>(), body);
  body(Count - 1);
}
#define CUPORT_REPEAT(index, count, ...)                                                           \
  __cuport::repeat(std::integral_constant<int, count>(),                                           \
                   [&](int index) __attribute__((always_inline)) { __VA_ARGS__; })

template <class Element> struct MatrixInput;
#define CUPORT_INPUT(Element, StoredType, SumType, product, value)                                 \
  /* One of the four result registers of an m16n8 product. */                                      \
  CUPORT_HELPER unsigned __cuport_mma_##product(int result, unsigned, unsigned, unsigned,          \
                                                unsigned, unsigned, unsigned, unsigned, unsigned,  \
                                                unsigned, unsigned);                               \
  template <> struct MatrixInput<Element> {                                                        \
    typedef StoredType Stored;                                                                     \
    typedef SumType Sum;                                                                           \
    typedef std::conditional<sizeof(Stored) == 8, unsigned long long, unsigned>::type Register;    \
    static constexpr int kPerRegister = sizeof(Register) / sizeof(Stored);                         \
    CUPORT_DEVICE_FN Sum widen(Register bits) { return value; }                                    \
    template <class... Words> CUPORT_DEVICE_FN unsigned multiply(Words... words) {                 \
      return __cuport_mma_##product(words...);                                                     \
    }                                                                                              \
  };
CUPORT_INPUT(__half, __half, float, m16n8k16_f32_f16_f16, __half2float(__ushort_as_half(bits)))
CUPORT_INPUT(__nv_bfloat16, __nv_bfloat16, float, m16n8k16_f32_bf16_bf16,
             __uint_as_float(bits << 16))
CUPORT_INPUT(nvcuda::wmma::precision::tf32, float, float, m16n8k8_f32_tf32_tf32,
             __uint_as_float(bits & 0xffffe000))
CUPORT_INPUT(signed char, signed char, int, m16n8k32_s32_s8_s8, (signed char)bits)
CUPORT_INPUT(unsigned char, unsigned char, int, m16n8k32_s32_u8_u8, (unsigned char)bits)
CUPORT_INPUT(double, double, double, none, __longlong_as_double(bits))
#undef CUPORT_INPUT

template <class Stored, int Count> struct __align__(8) Fragment {
  typedef Stored element_type;
  typedef Stored storage_element_type;
  static constexpr int num_elements = Count, num_storage_elements = Count;
  Stored x[Count];
};

/// One instruction that loads `Count` matrices of 8 rows of 16 bytes from shared memory. Lane
/// 8 * m + r gives row r of matrix m.
template <int Count, bool Transposes> struct SharedMatrices {
  CUPORT_DEVICE_FN void load(unsigned *, unsigned) {}
};
#define CUPORT_MATRICES(transposes, suffix)                                                        \
  template <> struct SharedMatrices<2, transposes> {                                               \
    CUPORT_DEVICE_FN void load(unsigned *to, unsigned row) {                                       \
      asm volatile("ldmatrix.sync.aligned.m8n8.x2" suffix ".shared.b16 {%0, %1}, [%2];"            \
                   : "=r"(to[0]), "=r"(to[1])                                                      \
                   : "r"(row));                                                                    \
    }                                                                                              \
  };                                                                                               \
  template <> struct SharedMatrices<4, transposes> {                                               \
    CUPORT_DEVICE_FN void load(unsigned *to, unsigned row) {                                       \
      asm volatile("ldmatrix.sync.aligned.m8n8.x4" suffix ".shared.b16 {%0, %1, %2, %3}, [%4];"    \
                   : "=r"(to[0]), "=r"(to[1]), "=r"(to[2]), "=r"(to[3])                            \
                   : "r"(row));                                                                    \
    }                                                                                              \
  };
CUPORT_MATRICES(false, "")
CUPORT_MATRICES(true, ".trans")
#undef CUPORT_MATRICES

/// `Lines` rows of the left matrix or columns of the right one.
template <class Element, int Lines, int K, bool IsInnerContiguous>
struct InputFragment : Fragment<typename MatrixInput<Element>::Stored, Lines * K / 32> {
  typedef MatrixInput<Element> Input;
  typedef typename Input::Register Register;
  static constexpr int kBands = Lines / 8, kSteps = K / (4 * Input::kPerRegister);

  __device__ CUPORT_INLINE Register __registerAt(int band, int step) const {
    if (band >= kBands || step >= kSteps) return 0;
    return ((const Register *)this->x)[step * kBands + band];
  }

  __device__ CUPORT_INLINE void __load(const typename Input::Stored *matrix, unsigned stride) {
    const unsigned lane = __nvvm_read_ptx_sreg_laneid();
    constexpr int kBytes = sizeof *matrix, kAtOnce = kBands * kSteps < 4 ? kBands * kSteps : 4;
    constexpr bool kSuitsMatrices = kAtOnce > 1 && (IsInnerContiguous ? kBytes < 8 : kBytes == 2);
    if (kSuitsMatrices && __isShared(matrix) && __cuport_nvidia_capability() >= 80) {
      CUPORT_REPEAT(group, kBands * kSteps / kAtOnce, {
        const unsigned i = group * kAtOnce + lane / 8 % kAtOnce;
        const unsigned down = IsInnerContiguous ? i % kBands : i / kBands;
        const unsigned across = IsInnerContiguous ? i / kBands : i % kBands;
        SharedMatrices<kAtOnce, !IsInnerContiguous>::load(
            (unsigned *)this->x + group * kAtOnce,
            __cvta_generic_to_shared(matrix +
                                     ((down * 8 + lane % 8) * stride + across * 16 / kBytes)));
      });
      return;
    }
    CUPORT_REPEAT(i, kBands * kSteps, {
      const unsigned line = i % kBands * 8 + lane / 4;
      const unsigned k = (i / kBands * 4 + lane % 4) * Input::kPerRegister;
      if (IsInnerContiguous)
        ((Register *)this->x)[i] = *(const Register *)(matrix + (line * stride + k));
      else
        CUPORT_REPEAT(e, Input::kPerRegister,
                      this->x[i * Input::kPerRegister + e] = matrix[(k + e) * stride + line]);
    });
  }
};

/// Where element `i` of this lane's accumulator lies in memory.
template <int M>
CUPORT_DEVICE_FN unsigned accumulatorOffset(int i, unsigned stride, nvcuda::wmma::layout_t layout) {
  const unsigned lane = __nvvm_read_ptx_sreg_laneid();
  const unsigned row = i / 2 % (M / 8) * 8 + lane / 4,
                 column = i / (M / 4) * 8 + lane % 4 * 2 + i % 2;
  return layout == nvcuda::wmma::mem_row_major ? row * stride + column : column * stride + row;
}

/// Neighbours in a row of an accumulator, which one access moves.
template <class Element> struct alignas(2 * sizeof(Element)) SumPair {
  Element first, second;
};

template <class Sum, class Left, class Right>
CUPORT_DEVICE_FN void multiplyByShuffles(Sum *sums, const Left &a, const Right &b) {
  typedef typename Left::Input Input;
  const unsigned lane = __nvvm_read_ptx_sreg_laneid();
#pragma nounroll
  for (unsigned turn = 0; turn < 4; ++turn)
    CUPORT_REPEAT(step, Left::kSteps, {
      typename Input::Register rows[Left::kBands], columns[2 * Right::kBands];
      CUPORT_REPEAT(r, Left::kBands,
                    rows[r] = __shfl_sync(0xffffffff, a.__registerAt(r, step), turn, 4));
      CUPORT_REPEAT(c, 2 * Right::kBands,
                    columns[c] = __shfl_sync(0xffffffff, b.__registerAt(c / 2, step),
                                             (lane % 4 * 2 + c % 2) * 4 + turn));
      CUPORT_REPEAT(e, Input::kPerRegister, {
        const int shift = e * 32 / Input::kPerRegister;
        CUPORT_REPEAT(i, 2 * Left::kBands * Right::kBands,
                      sums[i] +=
                      Input::widen(rows[i / 2 % Left::kBands] >> shift) *
                      Input::widen(columns[i / (2 * Left::kBands) * 2 + i % 2] >> shift));
      });
    });
}

template <class Left, class Right>
CUPORT_DEVICE_FN void multiplyOnTensorCores(unsigned *sums, const Left &a, const Right &b) {
  constexpr int kTileRows = (Left::kBands + 1) / 2, kHeld = Left::kBands == 1 ? 2 : 4;
  CUPORT_REPEAT(tile, kTileRows * Right::kBands, {
    const int r = tile % kTileRows * 2, c = tile / kTileRows;
    unsigned *held = sums + tile * kHeld, before[4] = {};
    CUPORT_REPEAT(i, kHeld, before[i] = held[i]);
    CUPORT_REPEAT(i, kHeld,
                  held[i] = Left::Input::multiply(i, a.__registerAt(r, 0), a.__registerAt(r + 1, 0),
                                                  a.__registerAt(r, 1), a.__registerAt(r + 1, 1),
                                                  b.__registerAt(c, 0), b.__registerAt(c, 1),
                                                  before[0], before[1], before[2], before[3]));
  });
}

template <class Real> CUPORT_DEVICE_FN Real widenSum(Real x) { return x; }
CUPORT_DEVICE_FN float widenSum(__half x) { return __half2float(x); }

/// With `saturate`, what overflowed becomes the largest finite value, and NaN zero.
CUPORT_DEVICE_FN float limitSum(float x, float limit, bool saturate) {
  return !saturate ? x : isnan(x) ? 0 : fminf(fmaxf(x, -limit), limit);
}
CUPORT_DEVICE_FN void setSum(float &to, float x, bool saturate) {
  to = limitSum(x, __FLT_MAX__, saturate);
}
CUPORT_DEVICE_FN void setSum(__half &to, float x, bool saturate) {
  to = __float2half(limitSum(x, 65504, saturate));
}
CUPORT_DEVICE_FN void setSum(double &to, double x, bool) { to = x; }
CUPORT_DEVICE_FN void setSum(int &to, int x, bool) { to = x; }

/// The products are small, so an integer sum that jumps across the range has wrapped.
CUPORT_DEVICE_FN int unwrapSum(int sum, int before, bool saturate) {
  const bool hasWrapped = (sum ^ before) < 0 && abs((long long)before) > 1 << 30;
  return saturate && hasWrapped ? (before < 0 ? INT_MIN : INT_MAX) : sum;
}
template <class Real> CUPORT_DEVICE_FN Real unwrapSum(Real sum, Real, bool) { return sum; }

} // namespace __cuport

namespace nvcuda {
namespace wmma {

template <class Use, int M, int N, int K, class Element, class Layout = void> class fragment;

template <int M, int N, int K, class Element, class Layout>
class fragment<matrix_a, M, N, K, Element, Layout>
    : public __cuport::InputFragment<Element, M, K, __is_same(Layout, row_major)> {};

template <int M, int N, int K, class Element, class Layout>
class fragment<matrix_b, M, N, K, Element, Layout>
    : public __cuport::InputFragment<Element, N, K, __is_same(Layout, col_major)> {};

template <int M, int N, int K, class Element>
class fragment<accumulator, M, N, K, Element> : public __cuport::Fragment<Element, M * N / 32> {};

template <class Stored, int Count>
CUPORT_DEVICE_FN void fill_fragment(__cuport::Fragment<Stored, Count> &target,
                                    const typename __cuport::EnableIf<true, Stored>::Type &value) {
  CUPORT_REPEAT(i, Count, target.x[i] = value);
}

template <class Element, int Lines, int K, bool IsInnerContiguous>
CUPORT_DEVICE_FN void
load_matrix_sync(__cuport::InputFragment<Element, Lines, K, IsInnerContiguous> &target,
                 const typename __cuport::MatrixInput<Element>::Stored *matrix, unsigned stride) {
  __syncwarp();
  target.__load(matrix, stride);
  __syncwarp();
}

template <int M, int N, int K, class Element>
CUPORT_DEVICE_FN void load_matrix_sync(fragment<accumulator, M, N, K, Element> &target,
                                       const Element *matrix, unsigned stride, layout_t layout) {
  __syncwarp();
  CUPORT_REPEAT(pair, M * N / 64, {
    const Element *first = matrix + __cuport::accumulatorOffset<M>(2 * pair, stride, layout);
    __cuport::SumPair<Element> both;
    if (layout == mem_row_major)
      both = *(const __cuport::SumPair<Element> *)first;
    else
      both = {first[0], first[stride]};
    target.x[2 * pair] = both.first;
    target.x[2 * pair + 1] = both.second;
  });
  __syncwarp();
}

template <int M, int N, int K, class Element>
CUPORT_DEVICE_FN void store_matrix_sync(Element *matrix,
                                        const fragment<accumulator, M, N, K, Element> &source,
                                        unsigned stride, layout_t layout) {
  __syncwarp();
  CUPORT_REPEAT(pair, M * N / 64, {
    Element *first = matrix + __cuport::accumulatorOffset<M>(2 * pair, stride, layout);
    const __cuport::SumPair<Element> both = {source.x[2 * pair], source.x[2 * pair + 1]};
    if (layout == mem_row_major)
      *(__cuport::SumPair<Element> *)first = both;
    else
      first[0] = both.first, first[stride] = both.second;
  });
  __syncwarp();
}

template <int M, int N, int K, class Result, class Element, class LeftLayout, class RightLayout,
          class Addend>
CUPORT_DEVICE_FN void mma_sync(fragment<accumulator, M, N, K, Result> &d,
                               const fragment<matrix_a, M, N, K, Element, LeftLayout> &a,
                               const fragment<matrix_b, M, N, K, Element, RightLayout> &b,
                               const fragment<accumulator, M, N, K, Addend> &c,
                               bool saturate = false) {
  typedef __cuport::MatrixInput<Element> Input;
  typename Input::Sum sums[M * N / 32];
  CUPORT_REPEAT(i, M * N / 32, sums[i] = __cuport::widenSum(c.x[i]));
  if (!__is_same(Element, double) && __cuport_nvidia_capability() >= 80)
    __cuport::multiplyOnTensorCores((unsigned *)sums, a, b);
  else
    __cuport::multiplyByShuffles(sums, a, b);
  CUPORT_REPEAT(i, M * N / 32, {
    const auto sum = __cuport::unwrapSum(sums[i], __cuport::widenSum(c.x[i]), saturate);
    __cuport::setSum(d.x[i], sum, saturate);
  });
}

} // namespace wmma
} // namespace nvcuda

#undef CUPORT_REPEAT
#endif
