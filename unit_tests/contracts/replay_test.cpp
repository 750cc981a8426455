// SPALIER_LOG=bench: the commands, and the matrices that are saved for them.
#include "support/device.hpp"
#include "support/expect_error.hpp"
#include "support/files.hpp"

#include <spalier/convert.hpp>
#include <spalier/io/matrix_market.hpp>
#include <spalier/prepare.hpp>
#include <spalier/spgemm.hpp>
#include <spalier/spmm.hpp>
#include <spalier/spmv.hpp>
#include <spalier/spsv.hpp>
#include <spalier/validate.hpp>

#include <regex>

namespace spalier::test {
namespace {

class Replay : public InAFolder {
 protected:
  using Doubles = std::vector<double>;

  std::string log_of(const std::function<void()>& work, const std::string& folder) const {
    const ScopedSettings settings;
    settings->bench = true;
    settings->log_dir = folder;
    testing::internal::CaptureStderr();
    work();
    return testing::internal::GetCapturedStderr();
  }

  /// With each path as FILE.
  std::string commands_of(const std::function<void()>& work) const {
    return std::regex_replace(log_of(work, path("")), std::regex(R"(/\S+\.mtx)"), "FILE");
  }

  /// The first matrix that the log names, row by row.
  Doubles saved_by(const std::function<void()>& work) const {
    const std::string log = log_of(work, path(""));
    const std::size_t start = log.find('/');
    const auto a = read_matrix_market<double>(log.substr(start, log.find(' ', start) - start));
    Doubles dense(a.rows() * a.cols());
    for (int row = 0; row < a.rows(); ++row) {
      for (int k = a.offsets()(row); k < a.offsets()(row + 1); ++k)
        dense[row * a.cols() + a.indices()(k)] = a.values()(k);
    }
    return dense;
  }

  DefaultExec exec_;
  CsrMatrix<double> a_ = on_device(from_dense({{1, 0, 2}, {0, 5, 0}, {0, 3, 0.1}}), Base::one);
  Vector<double> x_{"x", 3};
  Vector<double> y_{"y", 3};
};

TEST_F(Replay, EachCallPrintsItsCommandAndAMatrixIsSavedOnce) {
  const Kokkos::View<double**, Kokkos::LayoutLeft> b("b", 3, 4);
  const Kokkos::View<double**, Kokkos::LayoutLeft> c("c", 3, 4);
  EXPECT_EQ(commands_of([&] {
              spmv(exec_, 1, transposed(a_), x_, 0, y_, with_algorithm("row-groups"));
              spmm(exec_, 1, prepare(exec_, a_), b, 0, c);
              validate(exec_, a_);
            }),
            "spalier-bench spmv FILE --op=transposed --type=double --algorithm=row-groups  # spmv\n"
            "spalier-bench spmv FILE --op=normal --type=double  # prepare\n"
            "spalier-bench spmm FILE --op=normal --type=double --columns=4:columns  # spmm\n"
            "# validate: spalier-bench cannot replay this call\n");
  EXPECT_EQ(file_count(), 1);
  EXPECT_EQ(commands_of([&] { spmm(exec_, 1, hermitian(upper(a_)), b, 0, c); }),
            "spalier-bench spmm FILE --op=hermitian --type=double --columns=4:columns  # spmm\n");
  EXPECT_EQ(commands_of([&] { spgemm(exec_, 1, a_, transposed(a_)); }),
            "spalier-bench spgemm FILE --times=FILE  # spgemm\n");
}

TEST_F(Replay, EveryFormatIsSavedExactly) {
  const auto saved = [&](const auto& a) { return saved_by([&] { spmv(exec_, 1, a, x_, 0, y_); }); };
  const Doubles expected{1, 0, 2, 0, 5, 0, 0, 3, 0.1};
  EXPECT_EQ(saved(a_), expected);
  EXPECT_EQ(saved(to_csc(exec_, a_)), expected);
  EXPECT_EQ(saved(to_coo(exec_, a_)), expected);
  EXPECT_EQ(saved(to_ell(exec_, a_)), expected);
  EXPECT_EQ(saved(to_bsr(exec_, a_, {3, 3, false})), expected);
}

TEST_F(Replay, ATriangleIsSavedAsALowerOneWithTheSameDependencies) {
  EXPECT_EQ(saved_by([&] { spsv(exec_, 1, lower(a_), x_, y_); }),
            (Doubles{1, 0, 0, 0, 5, 0, 0, 3, 0.1}));
  EXPECT_EQ(saved_by([&] { prepare(exec_, upper(a_, Diagonal::unit)); }),
            (Doubles{1, 0, 0, 0, 1, 0, 2, 0, 1}));
}

TEST_F(Replay, TheFolderIsOptionalMadeAndQuoted) {
  const auto product = [&] { spmv(exec_, 1, a_, x_, 0, y_); };
  EXPECT_TRUE(contains(log_of(product, ""), "spmv 3x3-5.mtx "));
  EXPECT_TRUE(contains(log_of(product, path("it's/new")), "spmv '" + path("it'\\''s/new/3x3-")));
  EXPECT_TRUE(contains(
      log_of([&] { EXPECT_TRUE(throws(ErrorCode::bad_file, "SPALIER_LOG_DIR=", product)); },
             file_with("file", "")),
      "cannot replay"));
}

}  // namespace
}  // namespace spalier::test
