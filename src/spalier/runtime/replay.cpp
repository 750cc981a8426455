#include <spalier/core/shell_word.hpp>
#include <spalier/runtime/replay.hpp>

namespace spalier::detail {
namespace {

/// Blocks that are not square are timed as CSR.
std::string format_option(const MatrixShape& a, Order order) {
  if (a.format == Format::csc) return " --format=csc";
  if (a.format == Format::ell) return " --format=ell";
  if (a.format == Format::coo)
    return order == Order::sorted ? " --format=coo" : " --format=shuffled-coo";
  if (a.format != Format::bsr || a.block.height != a.block.width) return "";
  return join(" --format=", a.block.row_major ? "bsr" : "bsr-by-columns",
              " --block=", a.block.height);
}

std::string other_options(const ReplayedMatrix& a, ReplayedDense dense) {
  return join(dense.columns > 0
                  ? join(" --columns=", dense.columns, dense.by_rows ? ":rows" : ":columns")
                  : "",
              a.members > 1 && a.stored.format == Format::csr ? join(" --batch=", a.members) : "",
              a.algorithm == algorithms::automatic ? "" : join(" --algorithm=", a.algorithm.name));
}

}  // namespace

std::string named_command(const char* operation, const std::string& file,
                          const std::string& options) {
  return file.empty() ? "" : join(operation, " ", shell_word(file), options);
}

std::string product_command(const char* operation, const ReplayedMatrix& a, Op op,
                            ReplayedDense dense) {
  constexpr const char* types[] = {"float", "double", "complex-float", "complex-double"};
  op = a.op.then(op);
  return named_command(operation, a.file,
                       join(" --op=",
                            a.mirror == Mirror::symmetric   ? "symmetric"
                            : a.mirror == Mirror::hermitian ? "hermitian"
                            : !op.transpose                 ? "normal"
                            : op.conjugate                  ? "adjoint"
                                                            : "transposed",
                            " --type=", types[static_cast<int>(dense.sums)],
                            format_option(a.stored, a.order), other_options(a, dense)));
}

std::string solve_command(const ReplayedMatrix& t, ReplayedDense dense) {
  return named_command(dense.columns > 0 ? "spsm" : "spsv", t.file, other_options(t, dense));
}

std::string spgemm_command(const std::string& a, const std::string& b) {
  return b.empty() ? "" : named_command("spgemm", a, join(" --times=", shell_word(b)));
}

}  // namespace spalier::detail
