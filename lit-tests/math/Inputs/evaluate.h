// The device's side of the sweep.
#pragma once

#include <vector>

template <class Real> struct Arguments {
  Real x, y, z, w;
  int n;
};

/// Runs a row of functions.def, counted with four for each ROUNDED, on all the arguments.
template <class Real>
std::vector<Real> evaluate(int row, const char *name,
                           const std::vector<Arguments<Real>> &arguments);
