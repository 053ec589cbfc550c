#include "prepare/profile.hpp"

#include <algorithm>
#include <cmath>

namespace grank::prepare {

Profile::Profile(const Draft& draft, Index sample_size)
    : draft_(draft), ranking_(std::min(sample_size, draft.rows())), keys_(ranking_.size()) {}

void Profile::read(Index j) {
  const double* column = draft_.values.column(j);
  const std::vector<Row>& holes = draft_.holes[j];
  size_ = 0;
  for (auto k = draft_.order.begin(); k != draft_.order.end() && size_ < ranking_.size(); ++k) {
    if (holes.empty() || !std::ranges::binary_search(holes, *k)) keys_[size_++] = column[*k];
  }
  if (size_ < ranking_.size()) {
    std::fill(keys_.begin() + size_, keys_.end(),
              *std::max_element(keys_.begin(), keys_.begin() + size_));
  }
  ranking_.sort(keys_.data());
}

double Profile::tail_value(double share, int side) const {
  const Index beyond = std::max<Index>(1, static_cast<Index>(share * static_cast<double>(size_)));
  return (*this)[side > 0 ? size_ - 1 - beyond : beyond];
}

Marginal Profile::marginal(double scale) const {
  const double* values = ranking_.values();
  const double low = tail_value(0.1, -1), high = tail_value(0.1, 1);
  const double skew = high > low ? (high + low - 2 * median()) / (high - low) : 0;
  if (std::adjacent_find(values, values + size_) == values + size_) return {skew};
  double pairs = 0, steps = 0, masses = 0;
  for (Index first = 0, last = 0; first < size_; first = last) {
    while (last < size_ && values[last] == values[first]) ++last;
    const double own = rank::pair_count(last - first);
    const double step = std::min(first > 0 ? values[first] - values[first - 1] : HUGE_VAL,
                                 last < size_ ? values[last] - values[first] : HUGE_VAL);
    pairs += own;
    steps += std::isfinite(step) ? own * step : 0;
    masses += own * static_cast<double>(last - first) / static_cast<double>(size_);
  }
  return {skew, pairs / rank::pair_count(size_), scale * steps / pairs, masses / pairs};
}

std::vector<Marginal> measure_marginals(const Draft& draft, const Team& team) {
  const Index sample = std::clamp<Index>(draft.rows() / 32, 128, 1024);
  std::vector<Marginal> marginals(draft.cols());
  team.for_ranges(draft.cols(), 4 * sample, [&](Index first, Index last) {
    Profile profile(draft, sample);
    for (Index j = first; j < last; ++j) {
      profile.read(j);
      marginals[j] = profile.marginal(draft.units.scale[j]);
    }
  });
  return marginals;
}

}  // namespace grank::prepare
