// How a table is prepared, whichever method then reads it.
#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "grank/basics.hpp"

namespace grank {

/// `automatic` acts only when the data call for it.
enum class Safeguard : std::uint8_t { off, on, automatic };

struct Safeguards {
  Safeguard outliers = Safeguard::automatic;  ///< Heavy-tailed or gross rows, and gross cells.
  Safeguard ties = Safeguard::automatic;      ///< Columns with few levels, or many zeros.
  Safeguard serial = Safeguard::automatic;    ///< Rows that form a time series.
};

/// What becomes of NaNs.
enum class Missing : std::uint8_t { error, drop, impute };

enum class Transform : std::uint8_t { none, normal_scores, clr };

struct DataOptions {
  bool standardize = true;  ///< False: penalise the coefficients in the data's own units.
  Safeguards safeguards;
  Missing missing = Missing::error;
  Transform transform = Transform::none;
  /// Adjusted for, and never nodes. Pass a categorical covariate as indicator columns.
  MatrixView covariates;
  std::uint64_t seed = 0;
  std::vector<std::string> names;  ///< For errors and notes; x0, x1, ... if empty.
};

}  // namespace grank
