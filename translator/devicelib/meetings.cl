/// Returns those of the `waiting` lanes whose members are all at one kind of operation with one
/// mask, and copies what they have posted. The lowest byte of a site is its kind.
__attribute__((noinline)) uint cuport_settle_meetings(__global const uint *members, __global const uint *sites, __global const uint *posted, __global uint *received, uint waiting, uint spinning) {
  uint met = 0, earliest = 0, earliestSite = ~0u;
  for (uint rest = waiting; rest;) {
    const uint first = cuport_trailing_zeros<1><uint>(rest);
    uint group = 0, site = ~0u;
    for (uint others = rest; others; others &= others - 1) {
      const uint lane = cuport_trailing_zeros<1><uint>(others);
      if (members[lane] != members[first] || (uchar)(sites[lane] ^ sites[first])) continue;
      group |= 1u << lane;
      site = min(site, sites[lane]);
    }
    rest &= ~group;
    if (!(members[first] & (waiting | spinning) & ~group)) met |= group;
    if (site < earliestSite) {
      earliestSite = site;
      earliest = group;
    }
  }
  // Where masks name lanes that will never come, the order is that of lockstep.
  if (!met && !spinning) met = earliest;
  for (uint lane = 0; lane < 32; lane++) received[lane] = met >> lane & 1 ? posted[lane] : 0;
  return met;
}
