#include "kernels/vectors.hpp"

#include <algorithm>
#include <cmath>
#include <cstring>

namespace grank::kernels {
namespace {

// A block of the shared vector stays in the first cache while the columns stream past it.
// Summing block by block also keeps rounding small on a million rows.
constexpr Index kBlock = 2048;
constexpr int kGroup = 4;

template <int count, class Real>
void subtract_group(const Real* const* columns, const Real* weights, Index first, Index last,
                    Real* __restrict out) {
  for (Index k = first; k < last; ++k) {
    Real value = out[k];
    for (int i = 0; i < count; ++i) value -= weights[i] * columns[i][k];
    out[k] = value;
  }
}

template <class Real>
void subtract(const Real* base, const Real* const* columns, const Real* weights, Index count,
              Index n, Real* out) {
  for (Index first = 0; first < n; first += kBlock) {
    const Index last = std::min(n, first + kBlock);
    const std::size_t bytes = (last - first) * sizeof(Real);
    if (base == nullptr) {
      std::memset(out + first, 0, bytes);
    } else if (base != out) {
      std::memcpy(out + first, base + first, bytes);
    }
    const Real* group[kGroup];
    Real factors[kGroup];
    int held = 0;
    for (Index i = 0; i < count; ++i) {
      if (weights[i] == 0) continue;
      group[held] = columns[i];
      factors[held++] = weights[i];
      if (held < kGroup) continue;
      subtract_group<kGroup>(group, factors, first, last, out);
      held = 0;
    }
    if (held == 3) subtract_group<3>(group, factors, first, last, out);
    if (held == 2) subtract_group<2>(group, factors, first, last, out);
    if (held == 1) subtract_group<1>(group, factors, first, last, out);
  }
}

void add_dots(const double* const* columns, Index count, const double* vector, Index n,
              double* out) {
  for (Index first = 0; first < n; first += kBlock) {
    const Index last = std::min(n, first + kBlock);
    for (Index i = 0; i < count; i += kGroup) {
      // A short last group repeats a column, which costs no memory traffic.
      const double* a = columns[i];
      const double* b = columns[std::min(i + 1, count - 1)];
      const double* c = columns[std::min(i + 2, count - 1)];
      const double* d = columns[std::min(i + 3, count - 1)];
      double sum_a = 0, sum_b = 0, sum_c = 0, sum_d = 0;
#pragma omp simd reduction(+ : sum_a, sum_b, sum_c, sum_d)
      for (Index k = first; k < last; ++k) {
        sum_a += a[k] * vector[k];
        sum_b += b[k] * vector[k];
        sum_c += c[k] * vector[k];
        sum_d += d[k] * vector[k];
      }
      const double sums[kGroup] = {sum_a, sum_b, sum_c, sum_d};
      for (Index g = 0; g < kGroup && i + g < count; ++g) out[i + g] += sums[g];
    }
  }
}

void dots(const double* const* columns, Index count, const double* vector, Index n, double* out) {
  for (Index i = 0; i < count; ++i) out[i] = 0;
  add_dots(columns, count, vector, n, out);
}

Moments moments(const double* values, Index n, double centre, double factor) {
  double sum = 0, squares = 0, absolutes = 0, low = HUGE_VAL, high = -HUGE_VAL;
#pragma omp simd reduction(+ : sum, squares, absolutes) reduction(min : low) reduction(max : high)
  for (Index k = 0; k < n; ++k) {
    const double value = (values[k] - centre) * factor;
    sum += value;
    squares += value * value;
    absolutes += std::abs(value);
    low = value < low ? value : low;
    high = value > high ? value : high;
  }
  return {sum, squares, absolutes, low, high};
}

double distance(const double* a, const double* b, double cap, Index n) {
  double sum = 0;
#pragma omp simd reduction(+ : sum)
  for (Index k = 0; k < n; ++k) {
    const double square = (a[k] - b[k]) * (a[k] - b[k]);
    sum += square < cap ? square : cap;
  }
  return sum;
}

void rescale(double* values, Index n, double centre, double factor) {
  for (Index k = 0; k < n; ++k) values[k] = (values[k] - centre) * factor;
}

double pair_distances(const double* values, Index n) {
  const double middle = values[n / 2];
  const auto size = static_cast<int>(n);
  double total = 0;
  for (int first = 0; first < size; first += kBlock) {
    const int last = std::min<int>(size, first + kBlock);
    double sum = 0;
#pragma omp simd reduction(+ : sum)
    for (int i = first; i < last; ++i) sum += (2 * i + 1 - size) * (values[i] - middle);
    total += sum;
  }
  return total;
}

Index exceeding(const double* values, const double* limits, Index n, double share, double slack,
                Index* found) {
  constexpr Index kStrip = 32;
  const auto exceeds = [&](Index i) {
    return static_cast<Index>(std::abs(values[i]) + slack > share * limits[i]);
  };
  Index count = 0;
  for (Index first = 0; first < n; first += kStrip) {
    const Index last = std::min(n, first + kStrip);
    Index any = 0;
    for (Index i = first; i < last; ++i) any |= exceeds(i);
    for (Index i = first; any != 0 && i < last; ++i) {
      found[count] = i;
      count += exceeds(i);
    }
  }
  return count;
}

}  // namespace

template <>
Vectors table<Vectors, Isa::GRANK_ISA>() {
  return {subtract<double>, subtract<float>, dots,           add_dots, moments,
          distance,         rescale,         pair_distances, exceeding};
}

}  // namespace grank::kernels
