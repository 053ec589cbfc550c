#include "prepare/noise.hpp"

#include <numeric>

#include "kernels/vectors.hpp"
#include "rank/ranking.hpp"

namespace grank::prepare {
namespace {

/// Conjugate gradients towards the residual of `noise` on the columns.
void decorrelate(const Matrix& values, int steps, std::vector<double>& noise, const Team& team) {
  const Index n = values.rows(), d = values.cols();
  std::vector<double> gradient(d), direction(d), image(n);
  double first_size = 0, size = 0;
  for (int step = 0; step < steps; ++step) {
    for_each_column(values, team, [&](Index j) {
      gradient[j] = kernels::dot(values.column(j), noise.data(), n);
    });
    const double previous = size;
    size = kernels::dot(gradient.data(), gradient.data(), d);
    if (step == 0) first_size = size;
    if (!(size > 0.004 * first_size)) return;
    for (Index j = 0; j < d; ++j)
      direction[j] = gradient[j] + (step == 0 ? 0 : size / previous * direction[j]);
    for_each_strip(values, team, [&](Index first, Index count) {
      std::vector<const double*> columns(d);
      for (Index j = 0; j < d; ++j) columns[j] = values.column(j) + first;
      kernels::vectors().subtract(nullptr, columns.data(), direction.data(), d, count,
                                  &image[first]);
    });
    const double length = size / kernels::dot(image.data(), image.data(), n);
    for (Index k = 0; k < n; ++k) noise[k] += length * image[k];
  }
}

}  // namespace

std::vector<double> balanced_noise(const Draft& draft, Purpose purpose, const Team& team) {
  const Index n = draft.rows();
  Random random(draft.seed, purpose);
  std::vector<double> noise(n);
  for (const Row k : draft.order) noise[k] = random.uniform() - 0.5;
  // With fewer rows than columns no vector is orthogonal to all, and many steps would leave none.
  decorrelate(draft.values, n > draft.cols() + 8 ? 12 : n > 16 ? 2 : 0, noise, team);
  rank::Ranking ranking(n);
  ranking.sort(noise.data());
  // An exact lattice would tie the residuals of whole-numbered data again.
  for (Index p = 0; p < n; ++p) {
    noise[ranking.order()[p]] =
        (static_cast<double>(p) + random.uniform()) / static_cast<double>(n);
  }
  kernels::vectors().rescale(
      noise.data(), n,
      kernels::vectors().moments(noise.data(), n, 0, 1).sum / static_cast<double>(n), 1);
  return noise;
}

}  // namespace grank::prepare
