#include "grank/methods.hpp"

#include "convert.hpp"

namespace grank::bindings {
namespace {

template <class Options>
void bind_penalised(py::module_& module, const char* name) {
  py::class_<Options>(module, name).def(py::init<std::optional<double>>(), py::arg("penalty"));
}

}  // namespace

// Each class has the name and the fields of its dataclass in grank.methods.
void bind_methods(py::module_& module) {
  py::class_<RankLasso>(module, "RankLasso")
      .def(py::init<double, double, std::optional<Index>>(), py::arg("alpha"), py::arg("c"),
           py::arg("draws"));
  py::class_<RankMCP>(module, "RankMCP")
      .def(py::init<double, std::vector<double>>(), py::arg("gamma"), py::arg("eta_factors"));
  py::class_<RankSCAD>(module, "RankSCAD")
      .def(py::init<double, std::vector<double>>(), py::arg("a"), py::arg("eta_factors"));
  py::class_<Refined>(module, "Refined").def(py::init<>());
  bind_penalised<Tiger>(module, "Tiger");
  bind_penalised<PMLE>(module, "PMLE");
  bind_penalised<Neighborhood>(module, "Neighborhood");
  bind_penalised<Dantzig>(module, "Dantzig");
  bind_penalised<SCIO>(module, "SCIO");
  bind_penalised<CLIME>(module, "CLIME");
  bind_penalised<GLasso>(module, "GLasso");
  py::class_<GMACS>(module, "GMACS")
      .def(py::init<double, bool>(), py::arg("alpha"), py::arg("threshold"));
}

}  // namespace grank::bindings
