// Reads "rows cols" and a table by rows. Prints a line for each column: its lambda, its residual
// variance and its coefficients.
#include <cstdio>
#include <grank/grank.hpp>
#include <iostream>

int main() try {
  grank::Index rows = 0, cols = 0;
  std::cin >> rows >> cols;
  std::vector<double> values(rows * cols);
  for (double& value : values) std::cin >> value;
  const auto fits = grank::fit_columns(grank::MatrixView::row_major(values.data(), rows, cols));
  for (grank::Index j = 0; j < cols; ++j) {
    std::vector<double> coef(cols);
    for (auto e = fits.starts[j]; e < fits.starts[j + 1]; ++e) {
      coef[fits.indices[e]] = fits.coefficients[e];
    }
    std::printf("%.17g %.17g", fits.lambdas[j], fits.residual_variance[j]);
    for (const double value : coef) std::printf(" %.17g", value);
    std::printf("\n");
  }
} catch (const std::exception& error) {
  std::fprintf(stderr, "%s\n", error.what());
  return 1;
}
