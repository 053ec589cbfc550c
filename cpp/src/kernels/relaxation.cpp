#include "kernels/relaxation.hpp"

#include <cmath>

namespace grank::kernels {
namespace {

double room(const double* column, const double* target, const double* gradient,
            const double* limits, double slack, double most, Index n) {
  double crowding = 1 / most;
#pragma omp simd reduction(max : crowding)
  for (Index i = 0; i < n; ++i) {
    const double step = target[i] - gradient[i] - column[i];
    const double ahead = limits[i] + (step > 0 ? gradient[i] : -gradient[i]);
    const double ratio = std::abs(step) / (ahead > slack ? ahead : slack);
    crowding = ratio > crowding ? ratio : crowding;
  }
  return 1 / crowding;
}

double move(double* column, const double* target, const double* gradient, double length, Index n) {
  double squares = 0;
#pragma omp simd reduction(+ : squares)
  for (Index i = 0; i < n; ++i) {
    const double step = target[i] - gradient[i] - column[i];
    column[i] += length * step;
    squares += step * step;
  }
  return squares;
}

}  // namespace

template <>
Relaxation table<Relaxation, Isa::GRANK_ISA>() {
  return {room, move};
}

}  // namespace grank::kernels
