// Writing Matrix Market files.
#include "support/device.hpp"
#include "support/expect_error.hpp"
#include "support/files.hpp"

#include <sys/resource.h>

#include <csignal>
#include <cstring>
#include <random>

namespace spalier::test {
namespace {

namespace fs = std::filesystem;
using Host = Kokkos::DefaultHostExecutionSpace;

const char* const small_text =
    "%%MatrixMarket matrix coordinate real general\n3 3 4\n1 1 1\n1 3 2\n3 2 3\n3 3 4\n";

template <class Value>
void expect_round_trip() {
  using Real = detail::RealOf<Value>;
  using Limits = std::numeric_limits<Real>;
  const auto a = on_device<Value, Host>(skewed(5000));
  // Random bits make numbers of every size, denormals, and NaNs with payloads.
  std::vector<Real> reals(a.nnz() * detail::parts_in<Value>);
  std::mt19937_64 random(1);
  for (Real& real : reals) {
    const std::uint64_t bits = random();
    std::memcpy(&real, &bits, sizeof real);
  }
  const Real special[] = {0,
                          -Real(0),
                          Limits::infinity(),
                          -Limits::infinity(),
                          Limits::quiet_NaN(),
                          -Limits::quiet_NaN(),
                          Limits::signaling_NaN(),
                          Limits::denorm_min(),
                          Limits::max(),
                          Limits::min(),
                          Real(0.1)};
  std::memcpy(reals.data(), special, sizeof special);
  std::memcpy(static_cast<void*>(a.values().data()), reals.data(), reals.size() * sizeof(Real));

  std::stringstream text;
  write_matrix_market(text, a);
  const auto back = read_matrix_market<Value>(text);
  EXPECT_EQ(back.cols(), a.cols());
  EXPECT_TRUE(to_host(back.offsets()) == to_host(a.offsets()));
  ASSERT_TRUE(to_host(back.indices()) == to_host(a.indices()));
  EXPECT_EQ(std::memcmp(static_cast<const void*>(back.values().data()), reals.data(),
                        reals.size() * sizeof(Real)),
            0);
}

TEST(Write, ValuesSurviveBitForBit) {
  expect_round_trip<float>();
  expect_round_trip<double>();
  expect_round_trip<Kokkos::complex<float>>();
  expect_round_trip<Kokkos::complex<double>>();
}

TEST(Write, TheTextCountsFromOneWhateverTheBase) {
  for (const Base base : {Base::zero, Base::one}) {
    std::ostringstream text;
    write_matrix_market(text, on_device<double, Host>(small_matrix(), base));
    EXPECT_EQ(text.str(), small_text);
  }
}

TEST(Write, NeitherWritingNorReadingFollowsTheLocale) {
  struct DecimalComma : std::numpunct<char> {
    char do_decimal_point() const override { return ','; }
    char do_thousands_sep() const override { return '.'; }
    std::string do_grouping() const override { return "\3"; }
  };
  const std::locale before = std::locale::global(std::locale(std::locale(), new DecimalComma));
  std::setlocale(LC_ALL, "de_DE.UTF-8");  // for C's functions too, where it is installed
  std::stringstream text;
  write_matrix_market(text, on_device<double, Host>({1, 2000, {0, 1}, {1999}, {1234.5}}));
  const double value = read_matrix_market<double>(text).values()(0);
  std::locale::global(before);
  EXPECT_TRUE(contains(text.str(), "\n1 2000 1\n1 2000 1234.5\n"));
  EXPECT_EQ(value, 1234.5);
}

TEST(Write, ReportsAStreamThatFails) {
  std::ostream broken(nullptr);
  EXPECT_TRUE(throws(ErrorCode::bad_file, "cannot write", [&] {
    write_matrix_market(broken, on_device<double, Host>(small_matrix()));
  }));
}

using WriteFile = InAFolder;

TEST_F(WriteFile, AFailureLeavesTheOldFileWholeAndNothingElse) {
  const std::string file = file_with("a.mtx", "the old contents");
  HostMatrix bad = small_matrix();
  bad.indices[3] = 9;
  EXPECT_TRUE(throws(ErrorCode::invalid_pattern, "indices[3]",
                     [&] { write_matrix_market(file, on_device<double, Host>(bad)); }));

  // A limit on the size of files fails the write halfway, as a full disk would.
  const auto large = on_device<double, Host>(stencil(20));
  rlimit before{};
  getrlimit(RLIMIT_FSIZE, &before);
  const rlimit tight{100000, before.rlim_max};
  const auto handler = std::signal(SIGXFSZ, SIG_IGN);
  setrlimit(RLIMIT_FSIZE, &tight);
  const auto refused = throws(ErrorCode::bad_file, "a.mtx: cannot write: File too large",
                              [&] { write_matrix_market(file, large); });
  setrlimit(RLIMIT_FSIZE, &before);
  std::signal(SIGXFSZ, handler);
  EXPECT_TRUE(refused);
  EXPECT_EQ(bytes_of(file), "the old contents");
  EXPECT_EQ(file_count(), 1);
}

TEST_F(WriteFile, ReplacesTheTargetOfALinkAndKeepsItsPermissions) {
  const std::string file = file_with("a.mtx", "old");
  fs::permissions(file, fs::perms::owner_read | fs::perms::owner_write);
  fs::create_symlink("a.mtx", path("link.mtx"));
  write_matrix_market(path("link.mtx"), on_device<double, Host>(small_matrix()));
  EXPECT_TRUE(fs::is_symlink(path("link.mtx")));
  EXPECT_EQ(bytes_of(file), small_text);
  EXPECT_EQ(fs::status(file).permissions(), fs::perms::owner_read | fs::perms::owner_write);
}

TEST_F(WriteFile, RefusesAPathThatItCannotHonour) {
  const auto a = on_device<double, Host>(small_matrix());
  EXPECT_TRUE(throws(ErrorCode::bad_file, "No such file or directory",
                     [&] { write_matrix_market(path("absent/a.mtx"), a); }));
  EXPECT_TRUE(
      throws(ErrorCode::bad_file, "Is a directory", [&] { write_matrix_market(path(""), a); }));
  EXPECT_TRUE(throws(ErrorCode::not_supported, "plain text",
                     [&] { write_matrix_market(path("a.mtx.gz"), a); }));
  EXPECT_EQ(file_count(), 0);
}

}  // namespace
}  // namespace spalier::test
