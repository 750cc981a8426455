// The combinations of types for the products of two sparse operands.
#include "typed_sparse_products.hpp"

namespace spalier::test {
namespace {

[[maybe_unused]] const bool added_sparse[] = {
    TypedSparse<DefaultExec, double, double, int, int, true>::add("double"),
#if SPALIER_TEST_ALL_TYPES
    TypedSparse<DefaultExec, float, Kokkos::complex<double>, std::int64_t, std::size_t, false>::add(
        "mixed"),
    TypedSparse<DefaultExec, ComplexHalf, ComplexHalf, int, unsigned, false>::add("complex_half"),
#endif
#if defined(KOKKOS_ENABLE_SERIAL) && (defined(KOKKOS_ENABLE_OPENMP) || defined(KOKKOS_ENABLE_CUDA))
    TypedSparse<Kokkos::Serial, double, double, int, long, false>::add("double"),
#endif
};

}  // namespace
}  // namespace spalier::test
