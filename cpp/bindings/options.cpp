#include "convert.hpp"
#include "grank/data_options.hpp"

namespace grank::bindings {
namespace {

/// None stands for "auto".
Safeguard to_safeguard(std::optional<bool> active) {
  if (!active) return Safeguard::automatic;
  return *active ? Safeguard::on : Safeguard::off;
}

DataOptions make_options(bool standardize, std::optional<bool> outliers, std::optional<bool> ties,
                         std::optional<bool> serial, int missing, int transform,
                         const py::array& covariates, std::uint64_t seed,
                         std::vector<std::string> names) {
  return {standardize,
          {to_safeguard(outliers), to_safeguard(ties), to_safeguard(serial)},
          static_cast<Missing>(missing),
          static_cast<Transform>(transform),
          view(covariates),
          seed,
          std::move(names)};
}

}  // namespace

void bind_options(py::module_& module) {
  constexpr int kCovariates = 8;
  py::class_<DataOptions>(module, "DataOptions")
      .def(py::init(&make_options), py::arg("standardize"), py::arg("outliers"), py::arg("ties"),
           py::arg("serial"), py::arg("missing"), py::arg("transform"), py::arg("covariates"),
           py::arg("seed"), py::arg("names"), py::keep_alive<1, kCovariates>());
}

}  // namespace grank::bindings
