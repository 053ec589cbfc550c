// What every call shares: the view of a table, the errors, and control of a running job.
#pragma once

#include <cstddef>
#include <functional>
#include <stdexcept>

namespace grank {

using Index = std::ptrdiff_t;

/// The input or an option cannot be used. The message names the columns or the argument.
struct InputError : std::invalid_argument {
  using std::invalid_argument::invalid_argument;
};

/// A solve could not be certified.
struct SolverError : std::runtime_error {
  using std::runtime_error::runtime_error;
};

/// Control::progress returned false.
struct Cancelled : std::runtime_error {
  Cancelled() : std::runtime_error("the job was cancelled") {}
};

/// A borrowed table of doubles or floats with an observation in each row. It is never modified.
struct MatrixView {
  const double* doubles = nullptr;
  const float* floats = nullptr;  ///< Read where `doubles` is null.
  Index rows = 0;
  Index cols = 0;
  Index row_stride = 0;  ///< In elements.
  Index col_stride = 0;

  static MatrixView row_major(const double* data, Index rows, Index cols) {
    return {data, nullptr, rows, cols, cols, 1};
  }
  static MatrixView column_major(const double* data, Index rows, Index cols) {
    return {data, nullptr, rows, cols, 1, rows};
  }
  double operator()(Index row, Index col) const {
    const Index offset = row * row_stride + col * col_stride;
    return doubles != nullptr ? doubles[offset] : floats[offset];
  }
};

/// How a job runs. Nothing here changes its result.
struct Control {
  int threads = 0;  ///< 0: every core that the process may use.
  /// Called on the calling thread about 20 times a second, with the share of the work that is
  /// done. Returning false ends the job with Cancelled.
  std::function<bool(double)> progress;
};

}  // namespace grank
