// Spalier inside Trilinos: Tpetra matrices with a faster `apply`, a preconditioner from triangular
// factors, and the local parts of Tpetra's matrices as formats. It needs Trilinos 13.2 or later.
#pragma once

#include <spalier/interop/tpetra/accelerated_blocks.hpp>
#include <spalier/interop/tpetra/accelerated_copy.hpp>
#include <spalier/interop/tpetra/accelerated_matrix.hpp>
#include <spalier/interop/tpetra/local_matrix.hpp>
#include <spalier/interop/tpetra/triangular_preconditioner.hpp>
