// HiGHS behind plain types. No std::string may cross this header: see cmake/Dependencies.cmake.
#pragma once

#include <cstdint>
#include <functional>
#include <memory>
#include <vector>

#include "grank/linear_program.hpp"

namespace grank::lp {

enum class Status : std::uint8_t { optimal, infeasible, failed };
enum class Place : std::uint8_t { lower, basic, upper };

struct Basis {
  std::vector<Place> columns, rows;
};

/// One reusable HiGHS instance. Use it only on threads that a Team started.
class HighsSolver {
 public:
  /// A solve stops, as failed, once `cancelled` returns true.
  explicit HighsSolver(std::function<bool()> cancelled);
  ~HighsSolver();
  HighsSolver(const HighsSolver&) = delete;
  HighsSolver& operator=(const HighsSolver&) = delete;

  Status solve(const LinearProgram& program, const Basis* start = nullptr);

  const std::vector<double>& values() const;
  const std::vector<double>& row_duals() const;
  Basis basis() const;
  /// After an infeasible solve: a proof of that, or nothing if HiGHS has none.
  std::vector<double> dual_ray();

 private:
  struct Instance;
  std::unique_ptr<Instance> instance_;
};

}  // namespace grank::lp
