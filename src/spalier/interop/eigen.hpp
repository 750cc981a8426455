// Eigen's sparse and dense types as Spalier's formats and as Views, and as operands of HostContext.
//
// All that is returned lies in Kokkos::HostSpace, and has Kokkos::complex for std::complex. Like an
// Eigen::Map, a view of a named object lasts until that is destroyed or reallocates.
#pragma once

#include <spalier/interop/eigen/dense.hpp>
#include <spalier/interop/eigen/host_operand.hpp>
#include <spalier/interop/eigen/sparse.hpp>
