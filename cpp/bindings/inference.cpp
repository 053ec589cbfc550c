#include "grank/inference.hpp"

#include "convert.hpp"

namespace grank::bindings {
namespace {

void bind_tests(py::module_& module) {
  py::class_<PairTests> tests(module, "PairTests");
  def_array(tests, "source", &PairTests::source);
  def_array(tests, "target", &PairTests::target);
  def_array(tests, "estimate", &PairTests::estimate);
  def_array(tests, "lower", &PairTests::lower);
  def_array(tests, "upper", &PairTests::upper);
  def_array(tests, "p_value", &PairTests::p_value);
  def_array(tests, "q_value", &PairTests::q_value);
  tests.def_readonly("notes", &PairTests::notes).def_readonly("n_samples", &PairTests::n_samples);
  module.def(
      "edge_tests",
      [](const py::array& x, const DataOptions& options, double alpha, int threads,
         const py::object& progress) {
        return interruptibly(threads, progress, [&, table = view(x)](const Control& control) {
          return edge_tests(table, options, alpha, control);
        });
      },
      py::arg("x"), py::arg("options"), py::arg("alpha"), py::arg("threads"), py::arg("progress"));
  module.def(
      "compare",
      [](const py::array& x1, const py::array& x2, const DataOptions& options1,
         const DataOptions& options2, int threads, const py::object& progress) {
        return interruptibly(threads, progress,
                             [&, one = view(x1), two = view(x2)](const Control& control) {
                               return compare(one, two, options1, options2, control);
                             });
      },
      py::arg("x1"), py::arg("x2"), py::arg("options1"), py::arg("options2"), py::arg("threads"),
      py::arg("progress"));
}

void bind_stability(py::module_& module) {
  py::class_<EdgeCounts> counts(module, "EdgeCounts");
  def_array(counts, "source", &EdgeCounts::source);
  def_array(counts, "target", &EdgeCounts::target);
  def_array(counts, "count", &EdgeCounts::count);
  counts.def_readonly("notes", &EdgeCounts::notes)
      .def_readonly("n_samples", &EdgeCounts::n_samples);
  py::class_<Subsampler>(module, "Subsampler")
      .def(py::init([](const py::array& x, const FitOptions& options, int agreement, int threads) {
             return interruptibly(
                 threads, py::none(), [&, table = view(x)](const Control& control) {
                   return Subsampler(table, options, static_cast<Agreement>(agreement), control);
                 });
           }),
           py::arg("x"), py::arg("options"), py::arg("agreement"), py::arg("threads"))
      .def(
          "count",
          [](const Subsampler& self, Index first, Index last, int threads,
             const py::object& progress) {
            return interruptibly(threads, progress, [&](const Control& control) {
              return self.count(first, last, control);
            });
          },
          py::arg("first"), py::arg("last"), py::arg("threads"), py::arg("progress"));
}

}  // namespace

void bind_inference(py::module_& module) {
  bind_tests(module);
  bind_stability(module);
}

}  // namespace grank::bindings
