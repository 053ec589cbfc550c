#include "grank/regression.hpp"

#include "convert.hpp"

namespace grank::bindings {
namespace {

using Names = std::vector<std::string>;

void bind_results(py::module_& module) {
  py::class_<RegressionFit> fit(module, "RegressionFit");
  def_array(fit, "coef", &RegressionFit::coef);
  def_array(fit, "penalty", &RegressionFit::penalty);
  def_array(fit, "dual", &RegressionFit::dual);
  fit.def_readonly("intercept", &RegressionFit::intercept)
      .def_readonly("objective", &RegressionFit::objective)
      .def_readonly("duality_gap", &RegressionFit::duality_gap);

  py::class_<LinearProgram> program(module, "LinearProgram");
  def_array(program, "cost", &LinearProgram::cost);
  def_array(program, "col_lower", &LinearProgram::col_lower);
  def_array(program, "col_upper", &LinearProgram::col_upper);
  def_array(program, "row_lower", &LinearProgram::row_lower);
  def_array(program, "row_upper", &LinearProgram::row_upper);
  def_array(program, "indptr", &LinearProgram::starts);
  def_array(program, "indices", &LinearProgram::indices);
  def_array(program, "data", &LinearProgram::values);
}

}  // namespace

void bind_regression(py::module_& module) {
  bind_results(module);
  module.def(
      "rank_lasso",
      [](const py::array& x, const Vector& y, const std::optional<Vector>& penalty,
         std::uint64_t seed, Names names, bool guess_vertex) {
        RegressionOptions options{std::nullopt, seed, std::move(names), guess_vertex};
        if (penalty) options.penalty = to_vector(*penalty);
        return interruptibly(0, py::none(),
                             [&, table = view(x), response = to_vector(y)](const Control& control) {
                               return rank_lasso(table, response, options, control);
                             });
      },
      py::arg("x"), py::arg("y"), py::arg("penalty"), py::arg("seed"), py::arg("names"),
      py::arg("guess_vertex") = true);
  module.def(
      "rank_loss", [](const Vector& residuals) { return rank_loss(to_vector(residuals)); },
      py::arg("residuals"));
  module.def(
      "rank_subgradient",
      [](const py::array& x, const Vector& residuals, const Names& names) {
        return to_array(rank_subgradient(view(x), to_vector(residuals), names));
      },
      py::arg("x"), py::arg("residuals"), py::arg("names"));
  module.def(
      "simulate_lambda",
      [](const py::array& x, const RankLasso& rule, std::uint64_t seed, const Names& names) {
        return to_array(interruptibly(0, py::none(), [&, table = view(x)](const Control& control) {
          return simulate_lambda(table, rule, seed, names, control);
        }));
      },
      py::arg("x"), py::arg("rule"), py::arg("seed"), py::arg("names"));
  module.def(
      "pairwise_lp",
      [](const py::array& x, const Vector& y, const Vector& penalty, const Names& names) {
        return pairwise_lp(view(x), to_vector(y), to_vector(penalty), names);
      },
      py::arg("x"), py::arg("y"), py::arg("penalty"), py::arg("names"));
}

}  // namespace grank::bindings
