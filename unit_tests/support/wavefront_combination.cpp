// Puts every sweep through the GPU's kernels with 64 lanes.
#include "typed_harness.hpp"
#include "typed_sparse_products.hpp"
#include "wavefront.hpp"

namespace spalier::test {
namespace {

[[maybe_unused]] const bool added_wavefront =
    Combination<double, double, double, double, int, int>::add_on<Wavefront64>("double") &&
    TypedSparse<Wavefront64, double, double, int, int, false>::add("double");

}  // namespace
}  // namespace spalier::test
