#include "every_call.hpp"

#include "support/methods.hpp"

#include <spalier/assemble.hpp>
#include <spalier/cast.hpp>
#include <spalier/convert.hpp>
#include <spalier/copy_to.hpp>
#include <spalier/diagonal.hpp>
#include <spalier/dirichlet.hpp>
#include <spalier/norms.hpp>
#include <spalier/ops/prepared/algorithms.hpp>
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

#include <numeric>

namespace spalier::test {
namespace {

class CallList {
  using Matrix = CsrMatrix<double>;
  using Columns = Kokkos::View<double**, Kokkos::LayoutLeft>;
  static constexpr int columns = 4;

 public:
  CallList(const DefaultExec& exec, HostMatrix pattern, Backend backend)
      : exec_(exec), options_{backend, ""}, suits_ell_(longest_row(pattern) < 100) {
    const Numbers input = whole_numbers(columns * pattern.rows, false, 1);
    pattern.values = whole_numbers(pattern.values.size(), false, 2);
    a_ = on_device(pattern, Base::zero, Order::sorted);
    inputs_ = to_device(narrowed<double>(input));
    outputs_ = to_device(narrowed<double>(input));
    identity_ = a_.with_values(to_device(values_of_identity(pattern)));
    Kokkos::fence();
  }

  std::vector<NamedCall> list() {
    add_products();
    add_solves();
    add_matrix("spgemm", [exec = exec_, a = a_, o = options_] { return spgemm(exec, 2, a, a, o); });
    if (options_.backend == Backend::vendor) return calls_;
    for (const std::string& algorithm :
         algorithm_names(detail::prepared::algorithms::table, detail::is_cpu<DefaultExec>))
      add_prepare(algorithm, a_);
    for (const char* algorithm : {"", "half-diagonals"})
      add_prepare(algorithm, symmetric(lower(a_)), " of a mirror");
    add_live_and_mirrored();
    add_sparse_products();
    add_conversions();
    add_other_formats();
    add_small_operations();
    add_editing();
    add_smoothers();
    return calls_;
  }

 private:
  /// Only with such values does a long chain have an exact solution.
  static std::vector<double> values_of_identity(const HostMatrix& a) {
    std::vector<double> values;
    for (std::int64_t row = 0; row < a.rows; ++row) {
      for (std::int64_t k = a.offsets[row]; k < a.offsets[row + 1]; ++k)
        values.push_back(a.indices[k] == row ? 1 : 0);
    }
    return values;
  }

  auto x() const {
    return Vector<double>(inputs_, std::pair<std::size_t, std::size_t>(0, a_.rows()));
  }
  auto y() const {
    return Vector<double>(outputs_, std::pair<std::size_t, std::size_t>(0, a_.rows()));
  }
  Columns b() const { return Columns(inputs_.data(), a_.rows(), columns); }
  Columns c() const { return Columns(outputs_.data(), a_.rows(), columns); }

  template <class View>
  static ReadResult reading(const DefaultExec& exec, const View& view) {
    return [=] {
      exec.fence();
      return to_host(view);
    };
  }

  /// A call that writes to `output`.
  template <class View>
  void add(const std::string& name, const View& output, const std::function<void()>& call) {
    calls_.push_back(
        {name, false, [call, owners = std::pair(inputs_, outputs_), read = reading(exec_, output)] {
           call();
           return read;
         }});
  }

  /// A call that returns something with values.
  template <class Build>
  void add_matrix(const std::string& name, const Build& build) {
    calls_.push_back(
        {name, true, [build, exec = exec_] { return reading(exec, build().values()); }});
  }

  template <class Source>
  void add_prepare(const std::string& algorithm, const Source& source, const char* of = "") {
    Options options = options_;
    options.algorithm = algorithm;
    options.with_transpose = true;
    calls_.push_back({detail::join("prepare ", algorithm, of), true,
                      [source, options, exec = exec_, x = x(), y = y()]() -> ReadResult {
                        const auto p = std::make_shared<PreparedMatrix<double>>(
                            prepare(exec, source, options));
                        return [=] {
                          spmv(exec, 1, *p, x, 0, y);
                          spmv(exec, 1, transposed(*p), x, 1, y);
                          return reading(exec, y)();
                        };
                      }});
  }

  void add_live_and_mirrored() {
    Options live = options_;
    live.live_values = live.with_transpose = true;
    const auto p = std::make_shared<PreparedMatrix<double>>(prepare(exec_, a_, live));
    add("spmv, live", y(), [p, exec = exec_, x = x(), y = y()] {
      spmv(exec, 1, *p, x, 0, y);
      spmv(exec, 1, transposed(*p), x, 1, y);
    });
    add("spmv, symmetric", y(), [exec = exec_, a = a_, x = x(), y = y(), o = options_] {
      spmv(exec, 1, symmetric(upper(a)), x, 0, y, o);
    });
  }

  void add_products() {
    const DefaultExec exec = exec_;
    const Matrix a = a_;
    const Options o = options_;
    add_prepare("", a, "for products");
    const auto p = std::make_shared<PreparedMatrix<double>>(prepare(exec, a, o));
    add("spmv", y(), [=, x = x(), y = y()] { spmv(exec, 2, a, x, 0, y, o); });
    add("spmv, transposed", y(),
        [=, x = x(), y = y()] { spmv(exec, 2, transposed(a), x, 0, y, o); });
    add("update_values and spmv", y(), [=, x = x(), y = y()] {
      p->update_values(exec, a);
      spmv(exec, 2, *p, x, 0, y);
    });
    add("spmm", c(), [=, b = b(), c = c()] { spmm(exec, 2, a, b, 0, c, o); });
    add("spmm, transposed", c(),
        [=, b = b(), c = c()] { spmm(exec, 2, transposed(a), b, 0, c, o); });
    add("spmm, prepared", c(), [=, b = b(), c = c()] { spmm(exec, 2, *p, b, 0, c); });
    const Matrix s = copy_to(exec, exec, a);
    add("sddmm", s.values(), [=, b = b()] { sddmm(exec, 2, b, transposed(b), 0, s, o); });
  }

  void add_solves() {
    const DefaultExec exec = exec_;
    const Matrix t = identity_;
    std::vector<std::string> algorithms{""};
    if (options_.backend == Backend::native && detail::is_cpu<DefaultExec>)
      algorithms.emplace_back("polled");
    Options o = options_;
    o.with_transpose = true;
    for (const std::string& algorithm : algorithms) {
      o.algorithm = algorithm;
      calls_.push_back({detail::join("prepare for solves ", algorithm), true,
                        [=, x = x(), y = y()]() -> ReadResult {
                          const auto p = std::make_shared<PreparedTriangle<double>>(
                              prepare(exec, upper(t), o));
                          return [=] {
                            spsv(exec, 2, transposed(*p), x, y);
                            return reading(exec, y)();
                          };
                        }});
    }
    o = options_;
    const auto p = std::make_shared<PreparedTriangle<double>>(prepare(exec, upper(t), o));
    add("spsv", y(), [=, x = x(), y = y()] { spsv(exec, 2, lower(t), x, y, o); });
    add("spsv, prepared", y(), [=, x = x(), y = y()] { spsv(exec, 2, *p, x, y); });
    add("spsm, prepared", c(), [=, b = b(), c = c()] { spsm(exec, 2, *p, b, c); });
  }

  void add_sparse_products() {
    const DefaultExec exec = exec_;
    const Matrix a = a_;
    const Options o = options_;
    const auto coo = to_coo(exec, a);
    add_matrix("spgemm of COO, with an addend", [=] {
      return spgemm(exec, 2, coo, a, 3, transposed(a), with_algorithm("row-groups"));
    });
    add_matrix("spgemm, reproducible", [=] {
      Options options = with_algorithm("row-groups");
      options.reproducible = true;
      return spgemm(exec, 2, a, a, options);
    });
    add_matrix("spgemm in two phases", [=] {
      const auto plan = spgemm_symbolic(exec, coo, a, o);
      Matrix c = plan.make_result(exec);
      spgemm_numeric(exec, plan, 2, coo, a, c, o);
      return c;
    });
    add_matrix("spgemm_masked", [=] {
      Matrix c = copy_to(exec, exec, a);
      spgemm_masked(exec, 2, a, a, 3, c, o);
      return c;
    });
    add_matrix("spadd", [=] { return spadd(exec, 2, a, 3, transposed(a), o); });
    add_matrix("spadd in two phases, in place", [=] {
      const auto plan = spadd_symbolic(exec, a, a, o);
      Matrix c = a.with_values(copy_to(exec, exec, a).values());
      spadd_numeric(exec, plan, 2, a, 3, c, c, o);
      return c;
    });
    add_matrix("spmspv", [=, v = sparse_vector()] { return spmspv(exec, 2, a, v, o); });
  }

  void add_conversions() {
    const DefaultExec exec = exec_;
    const Matrix a = a_;
    const auto coo = to_coo(exec, a);
    // Its entries are out of order, and some are repeated.
    const CooMatrix untidy(a.rows(), a.cols(), coo.col_indices(), coo.col_indices(), coo.values());
    add_prepare("", untidy, "from COO");
    add_matrix("to_csr from sorted COO", [=] { return to_csr(exec, coo); });
    add_matrix("to_csr from any COO", [=] { return to_csr(exec, untidy); });
    add_matrix("to_csr from a dense View",
               [=, b = b(), owner = inputs_] { return to_csr(exec, b); });
    add_matrix("to_csc from a dense View",
               [=, b = b(), owner = inputs_] { return to_csc(exec, b); });
    add_matrix("to_csc", [=] { return to_csc(exec, a); });
    add_matrix("to_coo of a triangle", [=] { return to_coo(exec, lower(a, Diagonal::unit)); });
    add_matrix("to_bsr", [=] { return to_bsr(exec, a, {2, 2}); });
    add_matrix("to_bsr with oblong blocks", [=] { return to_bsr(exec, a, {2, 1}); });
    if (suits_ell_) add_matrix("to_ell", [=] { return to_ell(exec, a); });
    add_matrix("assembly", [=] {
      const auto plan = assemble_symbolic(exec, untidy);
      Matrix c = plan.make_result(exec);
      assemble_numeric(exec, plan, untidy, c);
      return c;
    });
    add_matrix("copy_to", [=] { return copy_to(exec, exec, a); });
    add("to_dense", c(), [=, thin = to_coo(exec, b()), c = c()] { to_dense(exec, thin, c); });
  }

  void add_other_formats() {
    const auto add_spmv = [&](const char* name, const auto& a) {
      add(name, y(),
          [a, exec = exec_, o = options_, x = x(), y = y()] { spmv(exec, 2, a, x, 0, y, o); });
    };
    add_spmv("spmv on CSC", to_csc(exec_, a_));
    add_spmv("spmv on COO", to_coo(exec_, a_));
    if (suits_ell_) add_spmv("spmv on ELL", to_ell(exec_, a_));
    if (a_.rows() % 2 == 0) add_spmv("spmv on BSR", to_bsr(exec_, a_, {2, 2}));
  }

  void add_small_operations() {
    const DefaultExec exec = exec_;
    const Matrix a = copy_to(exec, exec, a_);
    const Vector<double> ones = to_device(std::vector<double>(a.rows(), 1));
    add("validate, scaling and diagonal", y(), [=, y = y()] {
      validate(exec, a);
      scale_rows(exec, ones, a);
      scale_columns(exec, ones, a);
      diagonal(exec, a, y);
    });
    add("sparse vectors", y(), [=, v = sparse_vector(), x = x(), y = y()] {
      gather(exec, x, v);
      axpby(exec, dotu(exec, v, x), v, 0, y);
      rot(exec, v, y, 2, 3);
      scatter(exec, v, y);
    });
    const Kokkos::View<double> dot("dot");
    add("dotc into a View", dot, [=, v = sparse_vector(), x = x()] { dotc(exec, v, x, dot); });
  }

  void add_editing() {
    const DefaultExec exec = exec_;
    const Matrix a = a_;
    const Vector<int> list = rcm(exec, a);
    const auto add_list = [&](const char* name, const std::function<Vector<int>()>& build) {
      calls_.push_back({name, true, [=]() -> ReadResult {
                          return [built = build()] {
                            const std::vector<int> numbers = to_host(built);
                            return std::vector<double>(numbers.begin(), numbers.end());
                          };
                        }});
    };
    add_list("graph_color", [=] { return graph_color(exec, a).permutation(); });
    add_list("rcm", [=] { return rcm(exec, a); });
    add_matrix("sums and norms", [=, y = y()] {
      row_sums(exec, a, y);
      row_norms(exec, a, Norm::one, y);
      Matrix d = diagonal_matrix(exec, y);
      add_to_diagonal(exec, std::floor(frobenius_norm(exec, a)), d);
      return d;
    });
    add_matrix("submatrix", [=] { return submatrix(exec, a, list, list); });
    add_matrix("prune and cast", [=] { return cast<double, long>(exec, prune(exec, a, 1)); });
    add_matrix("apply_dirichlet", [=, x = x(), y = y()] {
      Matrix c = copy_to(exec, exec, a);
      const std::pair<std::size_t, std::size_t> some(0, list.size() / 4);
      set_diagonal(exec, x, c);
      apply_dirichlet(exec, Kokkos::subview(list, some), Kokkos::subview(x, some), c, y);
      return c;
    });
  }

  void add_smoothers() {
    const DefaultExec exec = exec_;
    const Matrix a = identity_;
    const auto add_method = [&](const std::string& name, const auto& method) {
      Options options;
      options.with_transpose = true;
      const auto make = [=] {
        return std::make_shared<Preconditioner<double>>(prepare(exec, a, method, options));
      };
      calls_.push_back({"prepare for " + name, true, [=, x = x(), y = y()]() -> ReadResult {
                          return [=, m = make()] {
                            precondition(exec, transposed(*m), x, y);
                            return reading(exec, y)();
                          };
                        }});
      add("update_values and " + name, y(), [=, m = make(), x = x(), y = y()] {
        m->update_values(exec, a);
        precondition(exec, *m, x, y);
        smooth(exec, *m, x, y);
      });
    };
    add_method("Chebyshev", Chebyshev{});
    add_method("Gauss-Seidel", GaussSeidel{});
    add_method("colored Gauss-Seidel", GaussSeidel{1, Sweep::symmetric, 1, Ordering::colored});
    add_method("ILU", Ilu{0, Ordering::natural, 0, true});
    add_method("colored IC", Ic{0, Ordering::colored, 0, true});
    const Kokkos::View<double> dot("dot");
    add("spmv_dot", dot,
        [=, whole = a_, x = x(), y = y()] { spmv_dot(exec, 2, whole, x, 0, x, y, dot); });
  }

  SparseVector<double> sparse_vector() const {
    std::vector<int> indices(a_.rows() / 3);
    for (std::size_t k = 0; k < indices.size(); ++k) indices[k] = static_cast<int>(3 * k);
    return {a_.rows(), to_device(indices), to_device(std::vector<double>(indices.size(), 2))};
  }

  DefaultExec exec_;
  Options options_;
  bool suits_ell_;
  Matrix a_;
  Matrix identity_;
  Vector<double> inputs_;
  Vector<double> outputs_;
  std::vector<NamedCall> calls_;
};

}  // namespace

std::vector<NamedCall> every_call(const DefaultExec& exec, const HostMatrix& pattern,
                                  Backend backend) {
  return CallList(exec, pattern, backend).list();
}

HostMatrix chain_with_a_full_row(std::int64_t rows, std::int64_t full) {
  return from_rows(rows, rows, [=](std::int64_t row) {
    Integers columns(row == full ? rows : row > 0 && row + 1 < rows ? 3 : 2);
    std::iota(columns.begin(), columns.end(), row == full ? 0 : std::max<std::int64_t>(row - 1, 0));
    return columns;
  });
}

}  // namespace spalier::test
