// Column-by-column ascent of log det W crawls along the entries between two columns that others
// almost determine: a step is only as long as a residual variance. This moves them all at once.
#pragma once

#include <functional>
#include <optional>
#include <vector>

#include "support/memory.hpp"
#include "support/team.hpp"

namespace grank::gram {

/// A column is tight if the others leave less than this share of its variance.
constexpr double kTight = 0.05;

/// How far an entry may move. With no room either way, it is held.
struct Room {
  double down = 0, up = 0;
};
using RoomOf = std::function<Room(Index, Index)>;

/// A Newton step for log det W in the entries among the tight columns.
class Completion {
 public:
  /// `unexplained` is each column's residual variance, over its variance.
  Completion(const std::vector<double>& unexplained, const RoomOf& room);

  /// The operations that a step takes, roughly.
  double cost() const;

  /// Returns the rise in log det W, or 0 if that is mere rounding. There is no step if no entry is
  /// free, or the system is too large or too close to singular.
  std::optional<double> step(Matrix& covariance, const Team& team) const;

 private:
  struct Pair {
    Index a, b;  ///< Places in `tight_`, with a >= b.
    Room room;
  };

  Matrix given_the_rest(const Matrix& covariance) const;
  Matrix direction(const Matrix& conditional) const;

  std::vector<Index> tight_, rest_;
  std::vector<Pair> held_, free_;
  double rounding_ = 0;  ///< Of log det W.
};

}  // namespace grank::gram
