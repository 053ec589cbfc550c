#include "lp/highs_solver.hpp"

#include <Highs.h>

#include <array>
#include <utility>

namespace grank::lp {
namespace {

std::vector<HighsBasisStatus> to_highs(const std::vector<Place>& places) {
  std::vector<HighsBasisStatus> statuses;
  statuses.reserve(places.size());
  for (const Place place : places) {
    statuses.push_back(place == Place::basic   ? HighsBasisStatus::kBasic
                       : place == Place::upper ? HighsBasisStatus::kUpper
                                               : HighsBasisStatus::kLower);
  }
  return statuses;
}

std::vector<Place> from_highs(const std::vector<HighsBasisStatus>& statuses) {
  std::vector<Place> places;
  places.reserve(statuses.size());
  for (const HighsBasisStatus status : statuses) {
    places.push_back(status == HighsBasisStatus::kBasic   ? Place::basic
                     : status == HighsBasisStatus::kUpper ? Place::upper
                                                          : Place::lower);
  }
  return places;
}

struct Attempt {
  const char* solver;
  const char* presolve;
  double tolerance;
};

/// On degenerate LPs HiGHS now and then cycles or ends with an unknown status, the more so without
/// presolve and at a tight tolerance. Later attempts start cold.
constexpr std::array kAttempts{Attempt{"simplex", "off", 1e-9}, Attempt{"simplex", "on", 1e-7},
                               Attempt{"ipx", "off", 1e-8}};

Status run(Highs& highs) {
  highs.setOptionValue("simplex_iteration_limit",
                       1000 + 30 * highs.getNumRow() + highs.getNumCol());
  for (const Attempt& attempt : kAttempts) {
    highs.setOptionValue("solver", attempt.solver);
    highs.setOptionValue("presolve", attempt.presolve);
    highs.setOptionValue("primal_feasibility_tolerance", attempt.tolerance);
    highs.setOptionValue("dual_feasibility_tolerance", attempt.tolerance);
    const bool ran = highs.run() != HighsStatus::kError;
    const HighsModelStatus status = highs.getModelStatus();
    if (ran && status == HighsModelStatus::kOptimal && highs.getBasis().valid)
      return Status::optimal;
    if (ran && status == HighsModelStatus::kInfeasible) return Status::infeasible;
    if (status == HighsModelStatus::kInterrupt) break;
    highs.clearSolver();
  }
  return Status::failed;
}

}  // namespace

struct HighsSolver::Instance {
  Highs highs;
};

HighsSolver::HighsSolver(std::function<bool()> cancelled) : instance_(new Instance) {
  Highs& highs = instance_->highs;
  highs.setOptionValue("output_flag", false);
  highs.setOptionValue("threads", 1);
  highs.setOptionValue("small_matrix_value", 1e-12);
  highs.setCallback(
      [cancelled = std::move(cancelled)](int, const std::string&, const auto*, auto* reply, void*) {
        reply->user_interrupt = cancelled();
      });
  highs.startCallback(kCallbackSimplexInterrupt);
  highs.startCallback(kCallbackIpmInterrupt);
}

HighsSolver::~HighsSolver() = default;

Status HighsSolver::solve(const LinearProgram& program, const Basis* start) {
  Highs& highs = instance_->highs;
  const HighsStatus passed = highs.passModel(
      static_cast<HighsInt>(program.cost.size()), static_cast<HighsInt>(program.row_lower.size()),
      static_cast<HighsInt>(program.values.size()), static_cast<HighsInt>(MatrixFormat::kColwise),
      static_cast<HighsInt>(ObjSense::kMinimize), 0, program.cost.data(), program.col_lower.data(),
      program.col_upper.data(), program.row_lower.data(), program.row_upper.data(),
      program.starts.data(), program.indices.data(), program.values.data());
  if (passed == HighsStatus::kError) return Status::failed;
  if (start != nullptr) {
    HighsBasis basis;
    basis.col_status = to_highs(start->columns);
    basis.row_status = to_highs(start->rows);
    highs.setBasis(basis);
  }
  return run(highs);
}

const std::vector<double>& HighsSolver::values() const {
  return instance_->highs.getSolution().col_value;
}

const std::vector<double>& HighsSolver::row_duals() const {
  return instance_->highs.getSolution().row_dual;
}

Basis HighsSolver::basis() const {
  const HighsBasis& basis = instance_->highs.getBasis();
  return {from_highs(basis.col_status), from_highs(basis.row_status)};
}

std::vector<double> HighsSolver::dual_ray() {
  std::vector<double> ray(instance_->highs.getNumRow());
  bool found = false;
  instance_->highs.getDualRay(found, ray.data());
  return found ? ray : std::vector<double>();
}

}  // namespace grank::lp
