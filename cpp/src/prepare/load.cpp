#include "prepare/load.hpp"

#include <algorithm>
#include <cmath>
#include <cstdlib>

#include "kernels/vectors.hpp"

namespace grank::prepare {
namespace {

template <class T>
void copy_tile(const T* data, MatrixView x, Index first_row, Index last_row, Index first_col,
               Index last_col, Matrix& out) {
  // Across a row-major table, a strip of rows stays in cache while its columns are read.
  const Index strip = std::abs(x.row_stride) == 1 ? last_row - first_row : 32;
  for (Index start = first_row; start < last_row; start += strip) {
    const Index end = std::min(last_row, start + strip);
    for (Index j = first_col; j < last_col; ++j) {
      const T* source = data + j * x.col_stride;
      double* column = out.column(j);
      for (Index k = start; k < end; ++k) column[k] = source[k * x.row_stride];
    }
  }
}

}  // namespace

void check_shape(MatrixView x, Index least_rows, Index least_cols) {
  if (x.rows < least_rows) {
    throw InputError(text("X has too few rows: ", x.rows, ". It needs at least ", least_rows,
                          ", with an observation in each row"));
  }
  if (x.cols < least_cols) {
    throw InputError(text("X has too few columns: ", x.cols, ". It needs at least ", least_cols));
  }
  if (x.rows > kMostRows) {
    throw InputError(text("X has ", x.rows, " rows, and the limit is ", kMostRows));
  }
  if (x.doubles == nullptr && x.floats == nullptr) throw InputError("X points to no data");
  require_memory(12 * static_cast<double>(x.rows) * static_cast<double>(x.cols),
                 text("Working on a table of ", x.rows, " x ", x.cols),
                 "Use fewer rows or columns.");
}

Matrix load(MatrixView x, const Team& team, Index spare_cols) {
  constexpr Index kTileRows = 4096, kTileCols = 64;
  Matrix out(x.rows, x.cols + spare_cols);
  const Index strips = (x.rows + kTileRows - 1) / kTileRows;
  const Index tiles = strips * ((x.cols + kTileCols - 1) / kTileCols);
  // Neighbouring tasks write to different columns, or threads would queue for the same new pages.
  const Index panels = tiles / strips;
  team.for_ranges(tiles, std::min(x.rows, kTileRows) * kTileCols, [&](Index first, Index last) {
    for (Index tile = first; tile < last; ++tile) {
      const Index k = tile / panels * kTileRows, j = tile % panels * kTileCols;
      const Index end_row = std::min(x.rows, k + kTileRows),
                  end_col = std::min(x.cols, j + kTileCols);
      if (x.doubles != nullptr) {
        copy_tile(x.doubles, x, k, end_row, j, end_col, out);
      } else {
        copy_tile(x.floats, x, k, end_row, j, end_col, out);
      }
    }
  });
  return out;
}

std::vector<Index> count_missing(const Matrix& values, const ColumnNames& names, const Team& team) {
  const Index n = values.rows();
  std::vector<Index> missing(values.cols()), infinite(values.cols());
  team.for_ranges(values.cols(), n / 4, [&](Index first, Index last) {
    for (Index j = first; j < last; ++j) {
      const double* column = values.column(j);
      if (std::isfinite(kernels::vectors().moments(column, n, 0, 1).sum)) continue;
      missing[j] = std::count_if(column, column + n, [](double v) { return std::isnan(v); });
      infinite[j] = std::count_if(column, column + n, [](double v) { return std::abs(v) > 1e290; });
    }
  });
  std::vector<Index> faulty;
  for (Index j = 0; j < values.cols(); ++j) {
    if (infinite[j] > 0) faulty.push_back(j);
  }
  if (!faulty.empty()) throw InputError("there are infinite values in " + names.phrase(faulty));
  return missing;
}

void refuse_missing(const std::vector<Index>& missing, const ColumnNames& names,
                    const std::string& advice) {
  std::vector<std::string> counts;
  Index total = 0;
  for (Index j = 0; j < std::ssize(missing); ++j) {
    if (missing[j] > 0) counts.push_back(text(names[j], " (", missing[j], ")"));
    total += missing[j];
  }
  if (total == 0) return;
  throw InputError(text(counted(total, "missing value"), " (NaN) in ",
                        counted(std::ssize(counts), "column"), ": ", listed(counts), ". ", advice));
}

}  // namespace grank::prepare
