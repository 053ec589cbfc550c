// Exact, tuning-free and robust sparse precision matrices. Include this header alone.
#pragma once

#include "grank/basics.hpp"
#include "grank/columns.hpp"
#include "grank/data_options.hpp"
#include "grank/inference.hpp"
#include "grank/linear_program.hpp"
#include "grank/methods.hpp"
#include "grank/regression.hpp"
#include "grank/simultaneous.hpp"
