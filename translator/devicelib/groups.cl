// Between the lanes of a warp and the ranks in a coalesced group.

/// The position of the set bit that has `rank` others below it.
uintN cuport_find_set_bit(uintN mask, uintN rank) {
  uintN position = 0;
  for (uint step = 16; step > 0; step /= 2)
    position = popcount(mask << (32 - step - position)) <= rank ? position + step : position;
  return position;
}

/// The bits of `value` that `mask` selects, moved together at the low end.
uintN cuport_gather_bits(uintN value, uintN mask) {
  uintN gathered = 0;
  for (int bit = 31; bit >= 0; --bit)
    gathered = gathered << (mask >> bit & 1) | ((value & mask) >> bit & 1);
  return gathered;
}
