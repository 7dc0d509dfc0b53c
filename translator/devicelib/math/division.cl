// Correctly rounded float division and roots, also where the device's own are a few ULP off.

/// x / y
#ifdef CUPORT_EXACT_DIVIDE
#define cuport_exact_divide_f32(x, y) ((x) / (y))
#else
floatN cuport_exact_divide_f32(floatN x, floatN y) {
  const intN isOrdinary = isfinite(x) && isfinite(y) && x != 0 && y != 0;
  intN up, down;
  const floatN top = frexp(isOrdinary ? fabs(x) : (floatN)1, &up);
  const floatN bottom = frexp(isOrdinary ? fabs(y) : (floatN)1, &down);
  // The estimate is made too low, so that the rest is small and positive, and may wrap on the way.
  const uintN divisor = convert_uintN(bottom * 0x1p24f);
  const uintN estimate = convert_uintN(top / bottom * 0x1p26f) - 64u;
  const uintN rest = (convert_uintN(top * 0x1p24f) << 26) - estimate * divisor;
  const uintN bits = (estimate + rest / divisor) | min(rest % divisor, (uintN)1u);
  const intN scale = up - down - 26;
  const uintN lost = as_uintN(clamp(-149 - scale, 8 - as_intN(clz(bits)), (intN)30));
  const uintN kept = (bits + ((uintN)1u << (lost - 1u)) - 1u + (bits >> lost & 1u)) >> lost;
  const floatN size = ldexp(convert_floatN(kept), scale + as_intN(lost));
  return isOrdinary ? copysign(size, as_floatN(as_uintN(x) ^ as_uintN(y))) : x / y;
}
#endif

/// sqrt(x)
#ifdef CUPORT_EXACT_DIVIDE
#define cuport_exact_sqrt_f32(x) sqrt(x)
#else
floatN cuport_exact_sqrt_f32(floatN x) {
  const intN isOrdinary = x > 0 && x < INFINITY;
  intN scale;
  floatN square = frexp(isOrdinary ? x : (floatN)1, &scale);
  square = ldexp(square, -(scale & 1));
  // From below, up to the first whole number whose midpoint with the next is past the root.
  uintN root = convert_uintN(sqrt(square) * 0x1p24f) - 4u;
  for (int step = 0; step < 8; ++step)
    root += as_uintN(as_intN((convert_uintN(square * 0x1p25f) << 23) - root * (root + 1u)) > 0) & 1u;
  return isOrdinary ? ldexp(convert_floatN(root), ((scale + 1) >> 1) - 24) : sqrt(x);
}
#endif

/// x / y, where a math function needs every bit of it.
#define cuport_divide(x, y) EITHER(cuport_exact_divide_f32((realN)(x), (realN)(y)), ((x) / (y)))

/// The same for sqrt(x).
#define cuport_root(x) EITHER(cuport_exact_sqrt_f32((realN)(x)), sqrt(x))
