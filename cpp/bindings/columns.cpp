#include "grank/columns.hpp"

#include "convert.hpp"

namespace grank::bindings {
namespace {

using Pairs = py::array_t<Index, py::array::c_style | py::array::forcecast>;

std::vector<Edge> to_edges(const Pairs& pairs) {
  std::vector<Edge> edges;
  edges.reserve(pairs.size() / 2);
  for (Index e = 0; e < pairs.size() / 2; ++e) {
    edges.emplace_back(pairs.data()[2 * e], pairs.data()[2 * e + 1]);
  }
  return edges;
}

void bind_fits(py::module_& module) {
  py::class_<ColumnFits> fits(module, "ColumnFits");
  def_array(fits, "starts", &ColumnFits::starts);
  def_array(fits, "indices", &ColumnFits::indices);
  def_array(fits, "coefficients", &ColumnFits::coefficients);
  def_array(fits, "correlations", &ColumnFits::correlations);
  def_array(fits, "residual_variance", &ColumnFits::residual_variance);
  def_array(fits, "lambdas", &ColumnFits::lambdas);
  def_array(fits, "duality_gap", &ColumnFits::duality_gap);
  def_array(fits, "location", &ColumnFits::location);
  def_array(fits, "scale", &ColumnFits::scale);
  fits.def_readonly("notes", &ColumnFits::notes)
      .def_readonly("n_samples", &ColumnFits::n_samples)
      .def_property_readonly("details", [](const ColumnFits& self) {
        std::map<std::string, py::array_t<double>> arrays;
        for (const auto& [name, values] : self.details) arrays[name] = to_array(values);
        return arrays;
      });
}

}  // namespace

void bind_columns(py::module_& module) {
  bind_fits(module);
  py::class_<FitOptions>(module, "FitOptions")
      .def(py::init([](const Method& method, const DataOptions& data, const Pairs& forbidden,
                       const Pairs& required) {
             return FitOptions{method, data, to_edges(forbidden), to_edges(required)};
           }),
           py::arg("method"), py::arg("data"), py::arg("forbidden"), py::arg("required"),
           py::keep_alive<1, 3>());
  module.def(
      "fit_columns",
      [](const py::array& x, const FitOptions& options, int threads, const py::object& progress) {
        return interruptibly(threads, progress, [&, table = view(x)](const Control& control) {
          return fit_columns(table, options, control);
        });
      },
      py::arg("x"), py::arg("options"), py::arg("threads"), py::arg("progress"));
  module.def(
      "closest_columns",
      [](const py::array& x, const FitOptions& options, int threads) {
        const ClosestColumns closest =
            interruptibly(threads, py::none(), [&, table = view(x)](const Control& control) {
              return closest_columns(table, options, control);
            });
        return std::pair(to_array(closest.index), to_array(closest.correlation));
      },
      py::arg("x"), py::arg("options"), py::arg("threads"));
  py::class_<ColumnFitter>(module, "ColumnFitter")
      .def(py::init([](const py::array& x, const FitOptions& options, int threads) {
             return interruptibly(threads, py::none(),
                                  [&, table = view(x)](const Control& control) {
                                    return ColumnFitter(table, options, control);
                                  });
           }),
           py::arg("x"), py::arg("options"), py::arg("threads"))
      .def(
          "fit",
          [](const ColumnFitter& self, Index first, Index last, int threads) {
            return interruptibly(threads, py::none(), [&](const Control& control) {
              return self.fit(first, last, control);
            });
          },
          py::arg("first"), py::arg("last"), py::arg("threads"));
}

}  // namespace grank::bindings
