#pragma once

namespace grank {

/// For the mean of `dof` squared standard normals, the chance of lying beyond `ratio`: below it if
/// it is under 1, and above it otherwise. `dof` is at least 4.
double chi_square_tail(double dof, double ratio);

}  // namespace grank
