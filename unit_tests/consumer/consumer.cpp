// Uses a precompiled type, a type from the headers, and the compiled reader.
#include <spalier/spalier.hpp>

#include <iostream>
#include <sstream>

namespace {

template <class Value>
Value square_of_three() {
  std::istringstream text("%%MatrixMarket matrix coordinate real general\n1 1 1\n1 1 3\n");
  const Kokkos::DefaultExecutionSpace exec;
  const auto a = spalier::copy_to(exec, exec, spalier::read_matrix_market<Value>(text));
  const Kokkos::View<Value*> y("y", 1);
  spalier::spmv(exec, 1, a, a.values(), 0, y);
  return Kokkos::create_mirror_view_and_copy(Kokkos::HostSpace(), y)(0);
}

}  // namespace

int main(int argc, char** argv) try {
  const Kokkos::ScopeGuard kokkos(argc, argv);
  const bool right = square_of_three<double>() == 9 && square_of_three<float>() == 9;
  std::cout << (right ? "The consumer's products are right\n"
                      : "The consumer's products are WRONG\n");
  return right ? 0 : 1;
} catch (const std::exception& error) {
  std::cerr << error.what() << '\n';
  return 1;
}
