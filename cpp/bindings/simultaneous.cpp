#include "grank/simultaneous.hpp"

#include "convert.hpp"

namespace grank::bindings {
namespace {

using namespace grank::simultaneous;

Tails to_tails(bool gaussian) { return gaussian ? Tails::gaussian : Tails::observed; }

void bind_results(py::module_& module) {
  py::class_<Intervals> intervals(module, "Intervals");
  def_array(intervals, "estimate", &Intervals::estimate);
  def_array(intervals, "lower", &Intervals::lower);
  def_array(intervals, "upper", &Intervals::upper);
  def_array(intervals, "thresholded", &Intervals::thresholded);
  intervals.def_readonly("kappa", &Intervals::kappa).def_readonly("notes", &Intervals::notes);

  py::class_<PrecisionEstimate> estimate(module, "PrecisionEstimate");
  def_array(estimate, "estimate", &PrecisionEstimate::estimate);
  def_array(estimate, "thresholded", &PrecisionEstimate::thresholded);
  estimate.def_readonly("xi", &PrecisionEstimate::xi)
      .def_readonly("t", &PrecisionEstimate::t)
      .def_readonly("penalty", &PrecisionEstimate::penalty)
      .def_readonly("norm", &PrecisionEstimate::norm)
      .def_readonly("threshold", &PrecisionEstimate::threshold)
      .def_readonly("notes", &PrecisionEstimate::notes);

  py::class_<GraphTest>(module, "GraphTest")
      .def_readonly("rejected", &GraphTest::rejected)
      .def_readonly("statistic", &GraphTest::statistic)
      .def_readonly("critical_value", &GraphTest::critical_value)
      .def_readonly("rows_needed", &GraphTest::rows_needed)
      .def_readonly("notes", &GraphTest::notes);

  py::class_<GraphSelection> selection(module, "GraphSelection");
  def_array(selection, "statistics", &GraphSelection::statistics);
  def_array(selection, "critical_values", &GraphSelection::critical_values);
  selection.def_readonly("fits", &GraphSelection::fits)
      .def_readonly("edges", &GraphSelection::edges)
      .def_readonly("rows_needed", &GraphSelection::rows_needed);
}

/// `data` brings the names and the serial safeguard.
struct Job {
  Job(double alpha, const DataOptions& data, int threads)
      : options{alpha, data.safeguards.serial, data.names}, threads(threads) {}

  template <class Call>
  auto run(const py::array& x, const Call& call) const {
    return interruptibly(threads, py::none(), [&, table = view(x)](const Control& control) {
      return call(table, control);
    });
  }

  Options options;
  int threads;
};

}  // namespace

void bind_simultaneous(py::module_& module) {
  bind_results(module);
  py::class_<Job>(module, "SimultaneousJob")
      .def(py::init<double, const DataOptions&, int>(), py::arg("alpha"), py::arg("data"),
           py::arg("threads"))
      .def(
          "intervals",
          [](const Job& job, const py::array& x, bool standardize, bool gaussian) {
            const auto intervals = standardize ? correlation_intervals : covariance_intervals;
            return job.run(x, [&](MatrixView table, const Control& control) {
              return intervals(table, to_tails(gaussian), job.options, control);
            });
          },
          py::arg("x"), py::arg("standardize"), py::arg("gaussian"))
      .def(
          "gmacs",
          [](const Job& job, const py::array& x, bool standardize, bool gaussian) {
            return job.run(x, [&](MatrixView table, const Control& control) {
              return gmacs(table, standardize, to_tails(gaussian), job.options, control);
            });
          },
          py::arg("x"), py::arg("standardize"), py::arg("gaussian"))
      .def(
          "test_graph",
          [](const Job& job, const py::array& x, const std::vector<Edge>& edges) {
            return job.run(x, [&](MatrixView table, const Control& control) {
              return test_graph(table, edges, job.options, control);
            });
          },
          py::arg("x"), py::arg("edges"))
      .def(
          "select_graph",
          [](const Job& job, const py::array& x) {
            return job.run(x, [&](MatrixView table, const Control& control) {
              return select_graph(table, job.options, control);
            });
          },
          py::arg("x"));
  module.def("error_bound", &error_bound, py::arg("penalty"), py::arg("norm"), py::arg("degree"));
}

}  // namespace grank::bindings
