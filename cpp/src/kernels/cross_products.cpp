#include "kernels/cross_products.hpp"

#include <algorithm>

#include "kernels/lanes.hpp"

namespace grank::kernels {
namespace {

constexpr int kTileRows = 4;
constexpr int kTileCols = kLanes == 8 ? 6 : kLanes == 4 ? 3 : 2;

/// Sums a tile of out in registers. At an edge it repeats the last column, and drops the result.
void add_tile(Block<const double> a, Block<const double> b, double factor, Block<double> out) {
  const double* left[kTileRows];
  const double* right[kTileCols];
  for (Index i = 0; i < kTileRows; ++i) left[i] = a.data + std::min(i, a.cols - 1) * a.stride;
  for (Index j = 0; j < kTileCols; ++j) right[j] = b.data + std::min(j, b.cols - 1) * b.stride;
  Doubles sums[kTileCols][kTileRows] = {};
  const auto add_rows = [&](Index k, Doubles counted) {
    Doubles held[kTileRows];
#pragma GCC unroll 4
    for (int i = 0; i < kTileRows; ++i) held[i] = load(left[i] + k) * counted;
#pragma GCC unroll 6
    for (int j = 0; j < kTileCols; ++j) {
      const Doubles entry = load(right[j] + k);
#pragma GCC unroll 4
      for (int i = 0; i < kTileRows; ++i) sums[j][i] += held[i] * entry;
    }
  };
  Index k = 0;
  for (; k + kLanes <= a.rows; k += kLanes) add_rows(k, Doubles{} + 1);
  if (k < a.rows) {
    // The last load overlaps the one before it.
    static constexpr double kRamp[] = {0, 0, 0, 0, 0, 0, 0, 0, 1, 1, 1, 1, 1, 1, 1, 1};
    add_rows(a.rows - kLanes, load(kRamp + 8 - kLanes + (a.rows - k)));
  }
#pragma GCC unroll 6
  for (int j = 0; j < kTileCols; ++j) {
#pragma GCC unroll 4
    for (int i = 0; i < kTileRows; ++i) {
      if (i < a.cols && j < b.cols) out.data[j * out.stride + i] += factor * total(sums[j][i]);
    }
  }
}

/// For columns that do not fill a register.
void add_short(Block<const double> a, Block<const double> b, double factor, Block<double> out) {
  for (Index j = 0; j < b.cols; ++j) {
    for (Index i = 0; i < a.cols; ++i) {
      double sum = 0;
      for (Index k = 0; k < a.rows; ++k) sum += a.data[i * a.stride + k] * b.data[j * b.stride + k];
      out.data[j * out.stride + i] += factor * sum;
    }
  }
}

void add(Block<const double> a, Block<const double> b, double factor, Block<double> out) {
  if (a.rows < kLanes) {
    add_short(a, b, factor, out);
    return;
  }
  for (Index j = 0; j < b.cols; j += kTileCols) {
    for (Index i = 0; i < a.cols; i += kTileRows) {
      add_tile({a.data + i * a.stride, a.rows, a.cols - i, a.stride},
               {b.data + j * b.stride, b.rows, b.cols - j, b.stride}, factor,
               {out.data + j * out.stride + i, a.cols - i, b.cols - j, out.stride});
    }
  }
}

}  // namespace

template <>
CrossProducts table<CrossProducts, Isa::GRANK_ISA>() {
  return {add};
}

}  // namespace grank::kernels
