#include "refine/strata.hpp"

#include <algorithm>

namespace grank::refine {

std::array<Stratum, kStrata> stratify(const Links& links, const Links& candidates,
                                      const Start& start, const Team& team) {
  const Index d = std::ssize(start.sigma);
  std::vector<std::vector<Index>> likely(d);
  for (const Link& link : links.all()) {
    if (link.probability <= 0.5) continue;
    likely[link.a].push_back(link.b);
    likely[link.b].push_back(link.a);
  }
  std::array<Stratum, kStrata> strata;
  strata[0].pairs = static_cast<double>(d) * static_cast<double>(d - 1) / 2;
  std::vector<int> shared(d);
  std::vector<Index> near;
  for (Index a = 0; a < d; ++a) {
    team.throw_if_cancelled();
    const auto stratum = [&](Index b) -> Stratum& {
      return strata[std::min(shared[b], kStrata - 1)];
    };
    for (const Index between : likely[a]) {
      for (const Index b : likely[between]) {
        if (b > a && shared[b]++ == 0) near.push_back(b);
      }
    }
    strata[0].pairs -= static_cast<double>(near.size());
    for (const Index b : near) ++stratum(b).pairs;
    for (const auto* fixed : {&start.forbidden[a], &start.required[a]}) {
      for (const Index b : *fixed) stratum(b).pairs -= static_cast<double>(b > a);
    }
    for (const auto [b, e] : candidates.around(a)) {
      if (b > a && !candidates[e].required) stratum(b).members.push_back(e);
    }
    for (const Index b : near) shared[b] = 0;
    near.clear();
  }
  return strata;
}

}  // namespace grank::refine
