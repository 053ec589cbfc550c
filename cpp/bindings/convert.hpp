// Conversions between NumPy and the core, and the way a call lets go of the GIL.
#pragma once

#include <pybind11/numpy.h>
#include <pybind11/pybind11.h>
#include <pybind11/stl.h>

#include <utility>
#include <vector>

#include "grank/basics.hpp"

namespace grank::bindings {

namespace py = pybind11;
using Vector = py::array_t<double, py::array::c_style | py::array::forcecast>;

void bind_methods(py::module_& module);
void bind_options(py::module_& module);
void bind_columns(py::module_& module);
void bind_regression(py::module_& module);
void bind_inference(py::module_& module);
void bind_simultaneous(py::module_& module);

/// Borrows an aligned, two-dimensional array of float64 or float32.
MatrixView view(const py::array& array);

inline std::vector<double> to_vector(const Vector& array) {
  return {array.data(), array.data() + array.size()};
}

template <class T>
py::array_t<T> to_array(const std::vector<T>& values) {
  return py::array_t<T>(std::ssize(values), values.data());
}

/// Exposes a vector as an array that keeps its owner alive.
template <class Owner, class T>
void def_array(py::class_<Owner>& type, const char* name, std::vector<T> Owner::* member) {
  type.def_property_readonly(name, [member](const py::object& self) {
    const std::vector<T>& values = self.cast<const Owner&>().*member;
    return py::array_t<T>(std::ssize(values), values.data(), self);
  });
}

/// Runs call(control) without the GIL. Ctrl-C, or an error in `progress`, ends it and is raised.
template <class Call>
auto interruptibly(int threads, const py::object& progress, const Call& call) {
  const Control control{threads, [&progress](double done) {
                          const py::gil_scoped_acquire gil;
                          if (PyErr_CheckSignals() != 0) throw py::error_already_set();
                          if (!progress.is_none()) progress(done);
                          return true;
                        }};
  const py::gil_scoped_release released;
  return call(control);
}

}  // namespace grank::bindings
