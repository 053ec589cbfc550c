// The data as the user passed them, standardised and nothing more. Filtering serial rows would
// change their covariance, so they are only counted as fewer. Collinear columns are welcome.
#pragma once

#include "grank/simultaneous.hpp"
#include "support/memory.hpp"
#include "support/team.hpp"
#include "support/text.hpp"

namespace grank::simultaneous {

struct Sample {
  Matrix values;
  std::vector<double> sd;  ///< With n - 1 in the denominator.
  double effective_rows = 0;
  std::vector<std::string> notes;
};

Sample load_sample(MatrixView x, const Options& options, const Team& team);

}  // namespace grank::simultaneous
