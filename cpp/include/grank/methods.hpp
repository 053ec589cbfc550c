// The estimators of a network, each with its options.
#pragma once

#include <optional>
#include <variant>
#include <vector>

#include "grank/basics.hpp"

namespace grank {

/// gRankLasso (Tran & Yu 2022). Each penalty is c times the 1 - alpha quantile of the largest
/// gradient that pure noise gives.
struct RankLasso {
  double alpha = 0.1;
  double c = 1.01;
  std::optional<Index> draws;  ///< By default 512 to 10,000: more where they are cheap.
};

/// gRankLasso, then one reweighting by the MCP. HBIC picks eta among eta_factors * lambda_j.
struct RankMCP {
  double gamma = 3;
  std::vector<double> eta_factors{1.0, 0.8, 0.6};
};

/// gRankLasso, then one reweighting by the SCAD penalty.
struct RankSCAD {
  double a = 3.7;
  std::vector<double> eta_factors = RankMCP().eta_factors;
};

/// The rank fit, de-biased and shrunk: the smallest error, with more edges.
struct Refined {};

/// The scaled or square-root lasso (Liu & Wang 2017; Sun & Zhang 2013).
struct Tiger {
  std::optional<double> penalty;  ///< By default the paper's.
};

/// The penalised maximum likelihood regression (Staedler, Buehlmann & van de Geer 2010).
struct PMLE {
  std::optional<double> penalty;  ///< By default the one in Zhang (2011).
};

/// A lasso for each column (Meinshausen & Buehlmann 2006).
struct Neighborhood {
  std::optional<double> penalty;  ///< By default cross-validated.
};

/// A Dantzig selector for each column (Yuan 2010).
struct Dantzig {
  std::optional<double> penalty;  ///< By default cross-validated.
};

/// The sparse column-wise inverse operator (Liu & Luo 2015).
struct SCIO {
  std::optional<double> penalty;  ///< By default cross-validated.
};

/// Constrained l1 minimisation (Cai, Liu & Luo 2011).
struct CLIME {
  std::optional<double> penalty;  ///< By default cross-validated.
};

/// The graphical lasso (Friedman, Hastie & Tibshirani 2008).
struct GLasso {
  std::optional<double> penalty;  ///< By default cross-validated.
};

/// CLIME at the penalty that simultaneous 1 - alpha intervals imply (Zhang 2011).
struct GMACS {
  double alpha = 0.05;
  bool threshold = false;
};

using Method = std::variant<RankLasso, RankMCP, RankSCAD, Refined, Tiger, PMLE, Neighborhood,
                            Dantzig, SCIO, CLIME, GLasso, GMACS>;

}  // namespace grank
