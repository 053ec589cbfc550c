// Takes every method and every data option through the sanitizers, on several threads.
#include <algorithm>

#include "check.hpp"
#include "grank/grank.hpp"
#include "samples.hpp"

namespace grank::testing {
namespace {

bool links(const ColumnFits& fits, Index i, Index j) {
  const auto first = fits.indices.begin();
  return std::count(first + fits.starts[j], first + fits.starts[j + 1], i) == 1;
}

ColumnFits fit_alone_and_together(const Vector& values, Index rows, const FitOptions& options) {
  const auto x = MatrixView::column_major(values.data(), rows, std::ssize(values) / rows);
  ColumnFits fits = fit_columns(x, options, {3, {}});
  CHECK(same(fits, fit_columns(x, options, {1, {}})));
  CHECK(std::ranges::all_of(fits.residual_variance, [](double v) { return v > 0 && v < 1e9; }));
  return fits;
}

const std::vector<Method>& methods() {
  static const std::vector<Method> all{RankLasso{},    RankMCP{}, RankSCAD{}, Refined{},
                                       Tiger{},        PMLE{},    SCIO{},     GLasso{},
                                       Neighborhood{}, Dantzig{}, CLIME{},    GMACS{}};
  CHECK(all.size() == std::variant_size_v<Method>);
  return all;
}

TEST(every_method_finds_a_link_of_a_chain) {
  for (const Method& method : methods()) {
    FitOptions options;
    options.method = method;
    CHECK(links(fit_alone_and_together(chain(1201, 7, 1), 1201, options), 3, 4));
  }
}

TEST(every_method_takes_more_columns_than_rows) {
  for (const Method& method : methods()) {
    FitOptions options;
    options.method = method;
    CHECK(fit_alone_and_together(chain(17, 23, 2), 17, options).lambdas.size() == 23);
  }
}

TEST(the_likelihoods_take_near_copies) {
  constexpr Index kRows = 200, kCols = 4;
  Vector values = chain(kRows, kCols, 5);
  const Vector noise = gaussian(kRows * (kCols - 1), 6);
  for (std::size_t i = 0; i < noise.size(); ++i) values.push_back(values[i] + 0.01 * noise[i]);
  for (const Method& method : {Method{Refined{}}, Method{GLasso{1e-4}}}) {
    FitOptions options;
    options.method = method;
    CHECK(links(fit_alone_and_together(values, kRows, options), 0, kCols));
  }
}

TEST(every_data_option_keeps_a_link_of_a_chain) {
  constexpr Index kRows = 1001, kCols = 9;
  Vector values = chain(kRows, kCols, 3);
  for (double& value : values) value = std::max(std::round(3 * value) + 20, 1.0);
  values[5] = 1000;
  for (Index i = 7; i < kRows * kCols; i += 97) values[i] = NAN;
  const Vector covariates = gaussian(kRows * 2, 4);
  FitOptions options;
  options.method = RankLasso{0.1, 1.01, 100};
  options.data.covariates = MatrixView::row_major(covariates.data(), kRows, 2);
  for (const Safeguard mode : {Safeguard::on, Safeguard::automatic}) {
    for (const auto& [missing, transform] : {std::pair{Missing::impute, Transform::none},
                                             {Missing::impute, Transform::normal_scores},
                                             {Missing::drop, Transform::clr}}) {
      options.data.safeguards = {mode, mode, mode};
      options.data.missing = missing;
      options.data.transform = transform;
      const ColumnFits fits = fit_alone_and_together(values, kRows, options);
      CHECK(links(fits, 3, 4) && !fits.notes.empty());
    }
  }
}

}  // namespace
}  // namespace grank::testing
