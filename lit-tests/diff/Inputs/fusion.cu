// Ways in which a product can meet a sum. fusion.trace holds what nvcc's build gives on a GPU.
#include <vector>

constexpr int kThreads = 64, kRows = 16;

#define ROW(array, row) array[(row) * kThreads + threadIdx.x]
#define CASE(name, ...)                                                                            \
  __global__ void name(const float *in, float *out, int n, float s, float t) {                     \
    [[maybe_unused]] float a = ROW(in, 0), b = ROW(in, 1), c = ROW(in, 2), d = ROW(in, 3),         \
                           e = ROW(in, 4), f = ROW(in, 5);                                         \
    [[maybe_unused]] float &x = ROW(out, 0), &y = ROW(out, 1), &z = ROW(out, 2);                   \
    __VA_ARGS__;                                                                                   \
  }                                                                                                \
  static const bool name##IsListed = (cases.push_back(name), true);
static std::vector<void (*)(const float *, float *, int, float, float)> cases;

__device__ float times(float p, float q) { return p * q; }

CASE(plain, x = a * b + c; y = d - e * f; z = a * c - f)
CASE(negated, x = -(a * b) - c; y = -d * e + f; z = -(a * c + d))
CASE(twoProducts, x = a * b + c * d; y = a * c - e * f)
CASE(twoProductsNegated, x = -a * b + c * d; y = -(a * c) - e * f; z = a * d + -(b * e))
CASE(twoProductsNamed, float p = a * b, q = c * d; x = q + p)
CASE(threeProducts, x = a * b + c * d + e * f; y = a * c - b * e - d * f)
CASE(threeProductsRight, x = a * b + (c * d + e * f))
CASE(productsAndTerm, x = a + b * c + d * e; y = a * b + c * e + f)
CASE(constants, x = 0.3f * a + 0.7f * b; y = c * d + 0.1f * e; z = 0.2f * f - a * e)
CASE(constantsNegative, x = -0.3f * a + 0.7f * b; y = 0.3f * c + -0.7f * d; z = -0.1f * e - 0.9f * f)
CASE(exactProducts, x = 2 * a + b * c; y = d * e + 2 * f; z = a / 4 + b * d)
CASE(exactProductsFirst, x = 4 * a + b * c; y = 0.5f * d - e * f; z = -2 * b + a * f)
CASE(doubled, float p = a * b; x = p + p; y = c * d * 2 + e)
CASE(byOne, x = a * b * 1.0f + c; y = d * e * -1.0f + f; z = a * f / 1.0f + b)
CASE(plusZero, float sum = 0; sum += a * b; sum += c * d; x = sum)
CASE(chain, x = a * b * c + d; y = a * (e * f) + b)
CASE(horner, x = ((a * b + c) * b + d) * b + e)
CASE(alsoStored, float p = a * b; x = p + c; y = p)
CASE(alsoMultiplied, float p = a * b; x = p + c; y = p * d)
CASE(alsoCompared, float p = a * b; x = p > 0 ? p + c : d)
CASE(twoSums, float p = a * b; x = p + c; y = d - p)
CASE(sixSums, float p = a * b; for (int i = 0; i < 6; ++i) ROW(out, i) = p + ROW(in, 6 + i))
CASE(repeated, x = a * b + c; y = a * b)
CASE(repeatedSwapped, x = a * b + c * d; y = b * a)
CASE(firstShared, float p = a * b; x = p + c * d; y = p + e)
CASE(secondShared, float p = a * b; x = c * d + p; y = p + e)
CASE(firstSharedDifference, float p = a * b; x = p - c * d; y = p + e)
CASE(secondStored, float p = a * b; x = c * d + p; y = p)
CASE(bothStored, float p = a * b, q = c * d; x = p + q; y = p; z = q)
CASE(butterfly, float p = a * b, q = c * d; x = p + q; y = p - q)
CASE(complexProduct, x = a * c - b * d; y = a * d + b * c)
CASE(squares, x = a * a - b * b + c; y = 2 * a * b + d; z = a * a + b * b)
CASE(determinant, x = a * (b * c - d * e) - f * (a * c - b * e) + d * (a * d - b * f))
CASE(acrossCall, x = times(a, b) + c)
CASE(roundedOnPurpose, x = __fmul_rn(a, b) + c; y = __fadd_rn(d * e, f))
CASE(besideFma, x = fmaf(a, b, c * d) + e; y = fmaf(a, c, e) + d * f)
CASE(throughAbs, x = fabsf(a * b) + c; y = fmaxf(d * e, 0) + f)
CASE(throughSelect, x = (a > 0 ? b * c : d) + e; y = (b > 0 ? a * c : d * e) + f)
CASE(throughSelectSameFactor, x = (a > 0 ? b * c : b * d) + e)
CASE(throughMemory, x = a * b; y = x + c)
CASE(throughShared, __shared__ float tile[kThreads]; tile[threadIdx.x] = a * b; x = tile[threadIdx.x] + c)
CASE(throughDouble, x = (double)(a * b) + c; y = (double)d * e + f; z = a * 0.3 + b * 0.7)
CASE(throughExactDouble, x = a * 0.5 + b * c; y = a * d + 1.0; z = 1.0 - e * f)
CASE(narrowedProduct, float p = a * 3.0; x = p + b; float q = c * 0.3; y = q + d)
CASE(inDouble, double p = a / 3.0, q = b / 7.0; double r = p * q - q * q; x = r - (float)r)
CASE(sumInBranch, float p = a * b; if (c > 0) x = p + d)
CASE(sumInBothBranches, float p = a * b; if (c > 0) x = p + d; else y = p - e)
CASE(sumInBranchAlsoStored, float p = a * b; y = p; if (c > 0) x = p + d)
CASE(sumAfterBranch, float p = a * b; if (c > 0) y = d; x = p + e)
CASE(sumAfterBranchAlsoStored, float p = a * b; if (c > 0) y = p; x = p + e)
CASE(sumBeforeAndInBranch, float p = a * b; y = p + e; if (c > 0) x = p + d)
CASE(twoProductsAcrossBranch, float p = a * b; y = p + e; if (c > 0) x = p + d * f)
CASE(sumAfterBarrier, float p = a * b; __syncthreads(); x = p + c)
CASE(sumAfterLoop, float p = a * b; for (int i = 0; i < n; ++i) ROW(out, 4 + i) = c; x = p + d)
CASE(productInBranch, float p = a; if (c > 0) p = b * ROW(in, 7); x = p + d)
CASE(dot, float sum = 0; for (int i = 0; i < n; ++i) sum += ROW(in, i) * ROW(in, i + 1); x = sum)
CASE(dotFromProduct, float sum = a * b; for (int i = 0; i < n; ++i) sum += ROW(in, i) * c; x = sum)
CASE(dotFromProductUnrolled, float sum = a * b; for (int i = 6; i < 9; ++i) sum += ROW(in, i) * c; x = sum)
CASE(scaledInMemory, x = a; x *= s; for (int i = 0; i < n; ++i) x += t * ROW(in, i) * ROW(in, i + 1))
CASE(scaledInMemoryUnrolled, x = a; x *= s; for (int i = 6; i < 9; ++i) x += t * ROW(in, i))
CASE(invariant, for (int i = 0; i < n; ++i) ROW(out, i) = a * b + ROW(in, i))
CASE(invariantNamed, float p = a * b; for (int i = 0; i < n; ++i) ROW(out, i) = p + ROW(in, i))
CASE(invariantArguments, for (int i = 0; i < n; ++i) ROW(out, i) = s * t + ROW(in, i))
CASE(invariantUnrolled, for (int i = 0; i < 3; ++i) ROW(out, i) = a * b + ROW(in, 6 + i))
CASE(invariantStep, for (int i = 0; i < n; ++i) c += a * b; x = c)
CASE(invariantBesideProduct, for (int i = 0; i < n; ++i) ROW(out, i) = a * b + ROW(in, i) * c)
CASE(invariantSum, for (int i = 0; i < n; ++i) ROW(out, i) = (a * b + c) * ROW(in, i))
CASE(invariantInBranch, for (int i = 0; i < n; ++i) if (ROW(in, i) > 0) ROW(out, i) = a * b + ROW(in, i))
CASE(carriedAndSummed, for (int i = 0; i < n; ++i) { a *= b; c += a; } x = c)
CASE(productLeavesLoop, float p = 0; for (int i = 0; i < n; ++i) ROW(out, 4 + i) = p = ROW(in, i) * a; x = p + c)
CASE(escape, float u = 0, v = 0; for (int i = 0; i < n && u * u + v * v < 4; ++i) { float w = u * u - v * v + a; v = 2 * u * v + b; u = w; } x = u; y = v)
CASE(kahan, float sum = 0, lost = 0; for (int i = 0; i < n; ++i) { float term = ROW(in, i) * a - lost, next = sum + term; lost = next - sum - term; sum = next; } x = sum; y = lost)
CASE(fromIndex, x = threadIdx.x * s + t; y = (threadIdx.x + 0.5f) * s - a * t)
CASE(arguments, x = s * t + a; y = s * a + t * b; z = s * s + a * c)
CASE(differenceOfLater, x = e * f - a * b)
CASE(differenceNamed, float p = a * b, q = c * d; x = q - p)
CASE(butterflyTurned, float p = a * b, q = c * d; y = q - p; x = q + p)
CASE(butterflyDifferences, float p = a * b, q = c * d; y = q - p; x = p - q)
CASE(secondSharedDifference, float p = a * b; x = c * d - p; y = e - p)
CASE(sharedThrice, float p = a * b, q = c * d; x = p - q; y = p - e; z = f - q; ROW(out, 3) = p - f)
CASE(sharedInChain, float p = a * b, q = c * d, r = e * f; x = p + q; y = q + r)
CASE(sharedInChainBackwards, float p = a * b, q = c * d, r = e * f; y = q + r; x = p + q)
CASE(sharedInChainDifferences, float p = a * b, q = c * d, r = e * f; x = p - q; y = q - r)
CASE(minusItself, float p = a * b; x = p - p; y = c * d - (c * d + e))
CASE(bothNegated, x = -a * b - c * d; y = -e * f - a * c; z = -(b * c + a * d))
CASE(negatedSum, x = e - (a * b + c * d); y = -(a * c - b * d))
CASE(negativeConstants, x = -0.3f * a - b * c; y = d * e + -0.7f * f)
CASE(negativeConstantsLater, x = -0.3f * f - 0.7f * a; y = 0.3f * e - 0.7f * b; z = -0.3f * d + a * c)
CASE(sumAndDifference, x = a * b + c * d - e * f; y = a * c - b * d + e * a)
CASE(invariantWithArgument, for (int i = 0; i < n; ++i) ROW(out, i) = a * t + ROW(in, i))
CASE(invariantWithConstant, for (int i = 0; i < n; ++i) ROW(out, i) = a * 0.3f + ROW(in, i))
CASE(invariantArgumentAndConstant, for (int i = 0; i < n; ++i) ROW(out, i) = s * 0.3f + ROW(in, i))
CASE(argumentsAlsoStored, x = s * t + a; y = s * t)
CASE(argumentsInBranches, float p = s * t; if (c > 0) x = p + d; else y = p - e)
CASE(constantAlsoStored, x = a * 0.3f + b; y = a * 0.3f)
CASE(sumInNestedBranch, float p = a * b; if (c > 0) { y = d; if (ROW(in, 7) > 0) x = p + d; })
CASE(sumInSecondBranch, float p = a * b; if (c > 0) y = d; if (ROW(in, 7) > 0) x = p + d)
CASE(twoSumsInBranch, float p = a * b; if (c > 0) { x = p + d; y = p + e; })
CASE(sameInBothBranches, if (c > 0) x = a * b + d; else y = a * b - ROW(in, 7))
CASE(sumAfterSelect, float p = a * b; if (c > 0) d = e; x = p + d)
CASE(sumAfterSmallBranch, float p = a * b; if (c > 0) d = d * e + f; x = p + d)
CASE(sumAfterLoadingBranch, x = a * b + (c > 0 ? ROW(in, 7) : 0))
CASE(sumAfterDivision, x = a * b + c / d; y = e * f + sqrtf(c))
CASE(sumAfterShuffle, x = a * b + __shfl_down_sync(~0u, c, 1))
CASE(conditionalSum, float p = a * b; x = c > 0 ? p + d : p - e)
CASE(conditionalUpdate, if (c > 0) d += a * b; x = d)
CASE(sumOfQuotient, x = a * b / 4 + c; y = d / 2 - e * f)
CASE(differenceAfterDivision, x = a * b - c / d)
CASE(differenceAfterRoot, x = a * b - sqrtf(fabsf(c)))
CASE(differenceAfterDivisionByConstant, x = a * b - c / 3)
CASE(differenceBeforeDivision, x = c / d - a * b; y = (e * f - a) / b)
CASE(scaledDifferenceAfterDivision, x = a * s - c / d)
CASE(singleUseFirst, float p = a * b; x = p + c; y = p - d * e)
CASE(choiceOfProducts, float p; if (a > 0) p = b * ROW(in, 7); else p = b * d; x = p + e)
CASE(overwritten, x = a * b; x += c)
CASE(joined, float p, q; if (a > 0) { p = ROW(in, 6); q = ROW(in, 7); z = b; } else { p = c - d; q = e; } x = p * p + q * q)
CASE(joinedSwapped, float q, p; if (a > 0) { p = ROW(in, 6); q = ROW(in, 7); z = b; } else { p = c - d; q = e; } x = p * p + q * q)
CASE(joinedOfThree, float p, q; if (a > 0) { p = ROW(in, 6) - f; q = ROW(in, 7) - f; z = b; } else if (b > 0) { p = c - f; q = ROW(in, 8) - f; y = a;} else { p = ROW(in, 9) - f; q = e - f; } x = p * p + q * q)
CASE(rotating, float p = a, q = b; _Pragma("unroll 1") for (int i = 0; i < n; ++i) { float r = p * c + q * d; q = p - ROW(in, i); p = r; } x = p * p + q * q)
CASE(rotatingSwapped, float q = b, p = a; _Pragma("unroll 1") for (int i = 0; i < n; ++i) { float r = p * c + q * d; q = p - ROW(in, i); p = r; } x = p * p + q * q)
CASE(norm, float p = 0, q = 0; _Pragma("unroll 1") for (int i = 0; i < n; ++i) { p += ROW(in, i); q += ROW(in, i + 1); } x = p * p + q * q)
CASE(members, float3 v = {a, b, c}; _Pragma("unroll 1") for (int i = 0; i < n; ++i) { v.z += ROW(in, i); v.y -= v.z; v.x += v.y; } x = v.x * v.x + v.y * v.y + v.z * v.z)
CASE(manyJoined, float p, q, r, u; if (a > 0) { r = ROW(in, 6); p = ROW(in, 7); u = ROW(in, 8); q = ROW(in, 9); z = b; } else { p = c; q = d; r = e; u = f; } x = u * u + p * p; y = r * r + q * q)

int main() {
  std::vector<float> values(kRows * kThreads);
  unsigned state = 1;
  for (float &value : values) value = static_cast<int>(state = state * 1664525 + 1013904223) * 0x1p-31f;
  const size_t bytes = values.size() * sizeof(float);
  float *in, *out;
  cudaMalloc(&in, bytes);
  cudaMalloc(&out, bytes);
  cudaMemcpy(in, values.data(), bytes, cudaMemcpyHostToDevice);
  for (auto kernel : cases) {
    cudaMemset(out, 0, bytes);
    kernel<<<1, kThreads>>>(in, out, 7, 0.37f, 1.13f);
  }
  return cudaDeviceSynchronize();
}
