// Large arrays, and the refusal of those that cannot fit.
#pragma once

#include <cstdlib>
#include <memory>
#include <string>

#include "grank/basics.hpp"

namespace grank {

/// Throws InputError, with the size and the alternative, if `bytes` exceed what the process may
/// use.
void require_memory(double bytes, const std::string& what, const std::string& alternative);

/// Aligned to a cache line, and on huge pages where it is large. Release it with std::free.
void* allocate(std::size_t bytes);

/// An array of numbers that starts uninitialised, so that untouched parts cost nothing.
template <class T>
class Buffer {
 public:
  Buffer() = default;
  explicit Buffer(Index size) : data_(static_cast<T*>(allocate(size * sizeof(T)))) {}

  T* data() { return data_.get(); }
  const T* data() const { return data_.get(); }
  T& operator[](Index i) { return data()[i]; }
  const T& operator[](Index i) const { return data()[i]; }

 private:
  struct Free {
    void operator()(T* data) const { std::free(data); }
  };
  std::unique_ptr<T, Free> data_;
};

/// Column-major and uninitialised. Each column starts on a cache line.
class Matrix {
 public:
  Matrix() = default;
  // An odd number of lines keeps the columns out of each other's cache sets.
  Matrix(Index rows, Index cols)
      : rows_(rows), cols_(cols), stride_(((rows + 7) / 8 | 1) * 8), values_(stride_ * cols) {}

  Index rows() const { return rows_; }
  Index cols() const { return cols_; }
  Index stride() const { return stride_; }
  double* column(Index j) { return values_.data() + j * stride_; }
  const double* column(Index j) const { return values_.data() + j * stride_; }
  double& operator()(Index i, Index j) { return column(j)[i]; }
  double operator()(Index i, Index j) const { return column(j)[i]; }
  MatrixView view() const { return {column(0), nullptr, rows_, cols_, 1, stride_}; }

  /// Forgets all but the first `rows` rows.
  void keep_rows(Index rows) { rows_ = rows; }

 private:
  Index rows_ = 0;
  Index cols_ = 0;
  Index stride_ = 0;
  Buffer<double> values_;
};

Matrix zeros(Index rows, Index cols);

}  // namespace grank
