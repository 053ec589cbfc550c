#include <algorithm>
#include <thread>

#include "check.hpp"
#include "grank/grank.hpp"
#include "samples.hpp"

namespace grank::testing {
namespace {

constexpr Index kRows = 300, kCols = 40;

MatrixView table() {
  static const Vector values = chain(kRows, kCols, 5);
  return MatrixView::column_major(values.data(), kRows, kCols);
}

FitOptions quick() {
  FitOptions options;
  options.method = RankLasso{0.1, 1.01, 200};
  return options;
}

TEST(skewed_columns_are_certified) {
  Vector values = chain(8000, 5, 6);
  for (double& value : values) value = std::exp(1.5 * value);
  const ColumnFits fits = fit_columns(MatrixView::column_major(values.data(), 8000, 5), quick());
  CHECK(fits.indices.size() >= 8 && std::ranges::max(fits.duality_gap) < 1e-9);
}

TEST(each_column_finds_its_neighbour_in_a_chain) {
  const ColumnFits fits = fit_columns(table(), quick());
  for (Index j = 1; j < kCols; ++j) {
    const auto first = fits.indices.begin() + fits.starts[j];
    const auto last = fits.indices.begin() + fits.starts[j + 1];
    CHECK(std::count(first, last, j - 1) == 1 && std::count(first, last, j) == 0);
  }
}

TEST(threads_never_change_the_result) {
  const ColumnFits alone = fit_columns(table(), quick(), {1, {}});
  CHECK(same(alone, fit_columns(table(), quick(), {4, {}})));
}

TEST(host_threads_can_share_a_fitter) {
  const ColumnFitter fitter(table(), quick());
  ColumnFits front;
  std::thread host([&] { front = fitter.fit(0, 15, {2, {}}); });
  const ColumnFits back = fitter.fit(15, kCols, {2, {}});
  host.join();
  Vector joined = front.coefficients;
  joined.insert(joined.end(), back.coefficients.begin(), back.coefficients.end());
  CHECK(joined == fit_columns(table(), quick()).coefficients);
  CHECK(throws<InputError>([&] { fitter.fit(0, kCols + 1); }, "columns"));
}

TEST(a_long_fit_can_be_cancelled) {
  FitOptions options;
  options.method = RankLasso{0.1, 1.01, 5'000'000};
  CHECK(
      throws<Cancelled>([&] { fit_columns(table(), options, {2, [](double) { return false; }}); }));
}

TEST(errors_use_the_names_of_the_columns) {
  Vector values = chain(20, 3, 6);
  std::fill_n(values.begin() + 20, 20, 1.0);
  FitOptions options;
  options.data.names = {"age", "site", "dose"};
  const MatrixView x = MatrixView::column_major(values.data(), 20, 3);
  CHECK(throws<InputError>([&] { fit_columns(x, options); }, "site"));
}

}  // namespace
}  // namespace grank::testing
