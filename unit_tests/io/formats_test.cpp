// Writing a matrix of any format, with any adaptors, from the device's memory.
#include "support/device_formats.hpp"
#include "support/expect_error.hpp"

#include <spalier/io/matrix_market.hpp>

#include <sstream>

namespace spalier::test {
namespace {

TEST(WriteFormats, EachReadsBackAsItsConversion) {
  using Value = Kokkos::complex<float>;
  for_each_source(/*complex=*/true, [](const Source& source) {
    std::stringstream text;
    on_source<DefaultExec, Value, int, std::size_t>(
        source, [&](const auto& m) { write_matrix_market(text, m); });
    EXPECT_EQ(from_device(read_matrix_market<Value>(text)), csr(source.matrix()));
  });
}

TEST(WriteFormats, ASymmetricMatrixIsItsLowerTriangle) {
  std::ostringstream text;
  write_matrix_market(text, symmetric(upper(on_device(small_matrix()))));
  EXPECT_EQ(text.str(),
            "%%MatrixMarket matrix coordinate real symmetric\n3 3 3\n1 1 1\n3 1 2\n3 3 4\n");
}

TEST(WriteFormats, ACopyOfTheArraysGivesTheSameText) {
  const auto copy = [](const unsigned char* from, unsigned char* to, std::int64_t bytes) {
    std::memcpy(to, from, bytes);
  };
  for_each_stored_matrix(
      /*complex=*/false,
      [&](const HostStored& stored, Base base) {
        const auto expect_same = [&](const auto& m) {
          const auto a = detail::as_ref(m);
          std::string text;
          detail::HostEntries(detail::UntypedMatrix::of(a, {}).with(a.value_array()), copy)
              .write_coordinates([&](std::string_view piece) { text += piece; });
          std::ostringstream in_place;
          write_matrix_market(in_place, m);
          EXPECT_EQ(text, in_place.str());
        };
        std::visit(expect_same,
                   OnDevice<Kokkos::DefaultHostExecutionSpace, double>::load(stored, base));
      },
      /*with_shapes=*/false);
}

TEST(WriteFormats, AHypersparseMatrixCostsItsEntriesAndABadIndexWritesNothing) {
  constexpr long long n = 1'000'000'000'000;
  const auto with_column = [&](long long column) {
    return CooMatrix(n, n, to_device<long long>({n - 1}), to_device<long long>({column}),
                     to_device<double>({2}));
  };
  std::ostringstream text;
  EXPECT_TRUE(throws(ErrorCode::invalid_pattern, "col_indices[0] is -1",
                     [&] { write_matrix_market(text, with_column(-1)); }));
  write_matrix_market(text, transposed(with_column(4)));
  EXPECT_EQ(text.str(),
            "%%MatrixMarket matrix coordinate real general\n"
            "1000000000000 1000000000000 1\n5 1000000000000 2\n");
}

}  // namespace
}  // namespace spalier::test
