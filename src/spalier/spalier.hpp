// All of Spalier but the operators and interop/. Each operation also has a header of its own.
#pragma once

#include <spalier/assemble.hpp>
#include <spalier/cast.hpp>
#include <spalier/convert.hpp>
#include <spalier/copy_to.hpp>
#include <spalier/diagonal.hpp>
#include <spalier/dirichlet.hpp>
#include <spalier/io/matrix_market.hpp>
#include <spalier/norms.hpp>
#include <spalier/order.hpp>
#include <spalier/prepare.hpp>
#include <spalier/scale.hpp>
#include <spalier/sddmm.hpp>
#include <spalier/select.hpp>
#include <spalier/smooth.hpp>
#include <spalier/spadd.hpp>
#include <spalier/spgemm.hpp>
#include <spalier/spmm.hpp>
#include <spalier/spmspv.hpp>
#include <spalier/spmv.hpp>
#include <spalier/spsm.hpp>
#include <spalier/spsv.hpp>
#include <spalier/validate.hpp>
#include <spalier/vector_operations.hpp>
