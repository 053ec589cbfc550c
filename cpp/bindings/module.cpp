#include "convert.hpp"
#include "support/isa.hpp"
#include "support/memory.hpp"

namespace grank::bindings {

MatrixView view(const py::array& array) {
  const bool single = array.dtype().equal(py::dtype::of<float>());
  if (array.ndim() != 2 || !(single || array.dtype().equal(py::dtype::of<double>()))) {
    throw InputError("expected a two-dimensional array of float64 or float32");
  }
  return {single ? nullptr : static_cast<const double*>(array.data()),
          single ? static_cast<const float*>(array.data()) : nullptr,
          array.shape(0),
          array.shape(1),
          array.strides(0) / array.itemsize(),
          array.strides(1) / array.itemsize()};
}

}  // namespace grank::bindings

PYBIND11_MODULE(_core, module) {
  using namespace grank;
  using namespace grank::bindings;
  const auto publish = [](const py::object& error, const char* doc) {
    error.attr("__module__") = "grank";
    error.attr("__doc__") = doc;
  };
  publish(py::register_local_exception<InputError>(module, "InputError", PyExc_ValueError),
          "The input or an option cannot be used. The message names the columns or the argument.");
  publish(py::register_local_exception<SolverError>(module, "SolverError", PyExc_RuntimeError),
          "A solve could not be certified.");
  module.def("instruction_set", [] { return isa_name(active_isa()); });
  module.def("require_memory", &require_memory, py::arg("size"), py::arg("what"),
             py::arg("alternative"));
  bind_methods(module);
  bind_options(module);
  bind_columns(module);
  bind_regression(module);
  bind_inference(module);
  bind_simultaneous(module);
}
