// Products of one table with many vectors, in single precision. A general matrix product would
// repack the table on each call, and round each entry in a way that depends on its neighbours.
#pragma once

#include "grank/basics.hpp"
#include "kernels/dispatch.hpp"

namespace grank::kernels {

constexpr Index kPanelWidth = 32;
/// Sums run over this many rows in single precision, and go on in double.
constexpr Index kPanelDepth = 256;

/// Entry k of vector v is data[v * vector_stride + k * entry_stride].
struct FloatVectors {
  const float* data;
  Index count, vector_stride, entry_stride;
};

struct Panels {
  /// Packs up to kPanelWidth columns row by row.
  void (*pack)(const double* columns, Index stride, Index rows, Index width, float* panel);
  /// out[v * out_stride + j] = column j . vector v. `panels` holds the packed columns, and is
  /// readable for kPanelWidth entries past their end.
  void (*multiply)(const float* panels, Index rows, Index cols, const FloatVectors& vectors,
                   double* out, Index out_stride);
  /// The largest two of |values[j]| * factors[j], and where the largest is.
  Index (*largest_two)(const double* values, const double* factors, Index n, double* largest);
};

inline const Panels& panels() { return select<Panels>(); }

}  // namespace grank::kernels
