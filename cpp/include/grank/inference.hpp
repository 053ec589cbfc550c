// How sure each edge is, and whether it differs between two groups.
#pragma once

#include <cstdint>
#include <memory>
#include <string>
#include <vector>

#include "grank/columns.hpp"

namespace grank {

/// An entry for each pair of columns, with source < target and the smallest p-value first.
struct PairTests {
  std::vector<Index> source, target;
  std::vector<double> estimate;
  std::vector<double> lower, upper;  ///< Empty for a comparison.
  std::vector<double> p_value;
  std::vector<double> q_value;  ///< Benjamini & Hochberg's.
  std::vector<std::string> notes;
  std::vector<Index> n_samples;  ///< Of each table.
};

/// Tests each partial correlation against 0. Each interval covers with probability 1 - alpha.
PairTests edge_tests(MatrixView x, const DataOptions& options = {}, double alpha = 0.05,
                     const Control& control = {});

/// Tests each partial correlation of x1 minus that of x2. The tables have independent rows, and
/// the same columns in the same order.
PairTests compare(MatrixView x1, MatrixView x2, const DataOptions& options1 = {},
                  const DataOptions& options2 = {}, const Control& control = {});

/// Which pairs the regressions of their two ends make an edge.
enum class Agreement : std::uint8_t { both, either, both_or_positive };

/// The pairs that are an edge in any subsample, with source < target, in row-major order.
struct EdgeCounts {
  std::vector<Index> source, target, count;
  std::vector<std::string> notes;
  Index n_samples = 0;
};

/// Counts edges over random halves of the rows, which come in blocks where the rows are serial.
EdgeCounts stability(MatrixView x, const FitOptions& options = {}, Index subsamples = 100,
                     Agreement agreement = Agreement::both, const Control& control = {});

/// A prepared table whose subsamples are fitted in blocks, for instance on several machines.
/// The counts of the blocks add up to those of stability().
class Subsampler {
 public:
  explicit Subsampler(MatrixView x, const FitOptions& options = {},
                      Agreement agreement = Agreement::both, const Control& control = {});
  /// Subsamples first to last - 1.
  EdgeCounts count(Index first, Index last, const Control& control = {}) const;

  struct State;

 private:
  std::shared_ptr<const State> state_;
};

}  // namespace grank
