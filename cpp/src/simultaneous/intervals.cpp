#include <algorithm>
#include <cmath>

#include "gram/moment_bounds.hpp"
#include "grank/simultaneous.hpp"
#include "simultaneous/sample.hpp"

namespace grank::simultaneous {
namespace {

using gram::Moment;

void fill(Intervals& out, const Sample& sample, const gram::MomentBounds& bounds, Moment moment,
          const Team& team) {
  const Index d = sample.values.cols();
  const bool covariance = moment == Moment::covariance;
  const double limit = covariance ? HUGE_VAL : 1;
  for (auto* matrix : {&out.estimate, &out.lower, &out.upper, &out.thresholded}) {
    team.throw_if_cancelled();
    matrix->resize(d * d);
  }
  team.for_ranges(d, d, [&](Index first, Index last) {
    for (Index j = first; j < last; ++j) {
      for (Index i = 0; i < d; ++i) {
        const double unit = covariance ? sample.sd[i] * sample.sd[j] : 1;
        const double r = i == j ? 1 : std::clamp(bounds.correlations()(i, j), -1.0, 1.0);
        const double width = bounds.half_width(i, j);
        out.estimate[j * d + i] = unit * r;
        out.lower[j * d + i] = unit * std::max(r - width, i == j ? 0 : -limit);
        out.upper[j * d + i] = unit * std::min(r + width, limit);
        out.thresholded[j * d + i] = i == j || std::abs(r) > width ? unit * r : 0;
      }
    }
  });
}

Intervals intervals(MatrixView x, Moment moment, Tails tails, const Options& options,
                    const Team& team) {
  const auto d = static_cast<double>(x.cols);
  require_memory(80 * d * d, "Giving an interval to each pair of columns", "Use fewer columns.");
  const Sample sample = load_sample(x, options, team);
  const gram::MomentBounds bounds(sample.values, sample.effective_rows, moment, tails,
                                  options.alpha, team);
  Intervals out;
  fill(out, sample, bounds, moment, team);
  out.kappa = bounds.kappa();
  out.notes = sample.notes;
  if (out.kappa >= 1) {
    out.notes.push_back(text("The sample is too small for any interval to exclude 0. About ",
                             gram::rows_for_kappa(moment, 0.3, x.cols, options.alpha),
                             " independent rows would bring kappa from ", out.kappa, " to 0.3."));
  }
  return out;
}

Intervals run(MatrixView x, Moment moment, Tails tails, const Options& options,
              const Control& control) {
  Intervals out;
  Team::run(control, [&](const Team& team) { out = intervals(x, moment, tails, options, team); });
  return out;
}

}  // namespace

Intervals covariance_intervals(MatrixView x, Tails tails, const Options& options,
                               const Control& control) {
  return run(x, Moment::covariance, tails, options, control);
}

Intervals correlation_intervals(MatrixView x, Tails tails, const Options& options,
                                const Control& control) {
  return run(x, Moment::correlation, tails, options, control);
}

}  // namespace grank::simultaneous
