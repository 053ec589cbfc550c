#include "kernels/dense.hpp"

#include <Eigen/Cholesky>
#include <Eigen/Core>
#include <Eigen/LU>
#include <type_traits>

namespace grank::kernels {
namespace {

template <class T>
auto mapped(Block<T> block) {
  using Matrix = std::conditional_t<std::is_const_v<T>, const Eigen::MatrixXd, Eigen::MatrixXd>;
  return Eigen::Map<Matrix, 0, Eigen::OuterStride<>>(block.data, block.rows, block.cols,
                                                     Eigen::OuterStride<>(block.stride));
}

void add_cross_product(Block<const double> a, Block<const double> b, double factor,
                       Block<double> out) {
  mapped(out).noalias() += factor * mapped(a).transpose() * mapped(b);
}

void add_product(Block<const double> a, Block<const double> b, double factor, Block<double> out) {
  mapped(out).noalias() += factor * mapped(a) * mapped(b);
}

bool cholesky(Block<double> matrix) {
  auto in_place = mapped(matrix);
  return Eigen::LLT<Eigen::Ref<Eigen::MatrixXd>>(in_place).info() == Eigen::Success;
}

void cholesky_solve(Block<const double> factor, Block<double> sides) {
  const auto lower = mapped(factor);
  auto solution = mapped(sides);
  lower.triangularView<Eigen::Lower>().solveInPlace(solution);
  lower.transpose().triangularView<Eigen::Upper>().solveInPlace(solution);
}

double invert(Block<const double> matrix, Block<double> out) {
  mapped(out) = mapped(matrix).partialPivLu().inverse();
  return mapped(out).norm();
}

}  // namespace

template <>
Dense table<Dense, Isa::GRANK_ISA>() {
  return {add_cross_product, add_product, cholesky, cholesky_solve, invert};
}

}  // namespace grank::kernels
