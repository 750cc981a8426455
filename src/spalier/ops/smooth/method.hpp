// What a Preconditioner holds, and what the skeleton of prepared objects
// (runtime/prepared_state.hpp) needs to know of it.
#pragma once

#include <spalier/ops/smooth/algorithms.hpp>
#include <spalier/ops/smooth/factored.hpp>
#include <spalier/ops/smooth/gauss_seidel.hpp>
#include <spalier/ops/smooth/polynomial.hpp>

namespace spalier::detail::smooth {

struct SmootherOptions : Options {
  Recipe recipe;
};

/// A Copy that holds its own transpose.
template <class Exec, class Value, class Index>
class Smoother {
 public:
  using OfPolynomial = Polynomial<Exec, Value, Index>;
  using OfSweeps = Sweeps<Exec, Value, Index>;
  using OfFactors = Factored<Exec, Value, Index>;

  /// What the calls on one instance write to.
  struct Scratch {
    Workspace workspace;
    unsigned warm_kinds = 0;  ///< a bit for each ValueKind of sums that has all its memory

    std::int64_t bytes() const { return workspace.bytes(); }
  };

  /// Throws `singular` or `overflow`. Waits.
  template <class Source>
  Smoother(const Call& call, const Exec& exec, const MatrixRef<Source, Index>& a,
           const SourceRecord& record, CopyOf /*which*/, const Request& request,
           const SmootherOptions& options)
      : recipe_(options.recipe),
        method_(build(call, exec, a, record, request.native, options)),
        scratch_(exec) {}

  /// Throws before it changes anything. Waits.
  template <class Source>
  void update(const Call& call, const Exec& exec, const StridedMatrix<const Source>& array) {
    std::visit([&](auto& method) { method.update(call, exec, recipe_, array); }, method_);
  }

  /// Gives Chebyshev the upper end of its interval, also for later updates. Waits.
  void set_largest(const Exec& exec, double largest) {
    recipe_.largest = largest;
    std::get<Sourced<OfPolynomial>>(method_).method().set_largest(exec, recipe_, largest);
  }

  const Recipe& recipe() const { return recipe_; }
  /// Each is null for the others' methods.
  const OfPolynomial* polynomial() const { return relaxing<OfPolynomial>(); }
  const OfSweeps* sweeps() const { return relaxing<OfSweeps>(); }
  const OfFactors* factored() const { return std::get_if<OfFactors>(&method_); }

  /// The prepared A, or null if the method keeps none.
  std::shared_ptr<prepared::State<Exec, Value, Index>> matrix() const {
    return polynomial() ? polynomial()->matrix().state()
           : factored() ? factored()->matrix().state()
                        : nullptr;
  }

  std::int64_t bytes() const {
    return scratch_.bytes() +
           std::visit([](const auto& method) { return method.bytes(); }, method_);
  }

  std::string describe() const {
    return std::visit([](const auto& method) { return method.describe(); }, method_);
  }

  typename PerInstance<Scratch>::Lease scratch_on(const Exec& exec) const {
    return scratch_.on(exec);
  }

  template <class Sum>
  void apply(const Exec& exec, const Vectors<Sum>& vectors) const {
    std::visit([&](const auto& method) { method.apply(exec, recipe_, vectors); }, method_);
  }

  /// The public handle of matrix(), whose type only the Preconditioner knows.
  std::shared_ptr<void> matrix_handle;

 private:
  template <class Relaxing>
  using Sourced = WithSource<Exec, Value, Index, Relaxing>;
  using AnyMethod = std::variant<Sourced<OfPolynomial>, Sourced<OfSweeps>, OfFactors>;

  template <class Source>
  AnyMethod build(const Call& call, const Exec& exec, const MatrixRef<Source, Index>& a,
                  const SourceRecord& record, Algorithm algorithm, const Options& options) const {
    if (recipe_.is_factorisation())
      return OfFactors(call, exec, recipe_, a, record, algorithm, options);
    if (recipe_.kind == Recipe::Kind::gauss_seidel)
      return Sourced<OfSweeps>(call, exec, recipe_, a, record, algorithm, options);
    return Sourced<OfPolynomial>(call, exec, recipe_, a, record, algorithm, options);
  }

  template <class Relaxing>
  const Relaxing* relaxing() const {
    const auto* const found = std::get_if<Sourced<Relaxing>>(&method_);
    return found != nullptr ? &found->method() : nullptr;
  }

  Recipe recipe_;
  AnyMethod method_;
  PerInstance<Scratch> scratch_;
};

template <class ExecSpace, class ValueType, class IndexType>
struct Method {
  using Exec = ExecSpace;
  using Value = ValueType;
  using Index = IndexType;
  using Copy = Smoother<Exec, Value, Index>;
  using Settings = SmootherOptions;

  static constexpr bool is_one_copy = true;
  static constexpr bool takes_live_values = false;
  static constexpr bool update_waits = true;
  static constexpr const char* without_copies = "";

  static const Operation& offers(const Settings& options) { return operation_of(options.recipe); }

  static void check(const Call& call, const MatrixShape& a, const Adaptors& adaptors,
                    const Settings& options) {
    options.recipe.check(call);
    if (adaptors.cols_of(a) >= adaptors.rows_of(a)) return;
    call.fail(ErrorCode::invalid_size, adaptors.op.name(), " is ", adaptors.rows_of(a), " x ",
              adaptors.cols_of(a), " (expected at least as many columns as rows)");
  }

  /// A rank without rows still takes part in the exchanges.
  static bool needs_copies(const SourceRecord& /*source*/) { return true; }

  static std::string describe_shape(const PreparedState<Method>& p) {
    return join(p.copies[0].recipe().describe(), ", for ", p.rows(), " x ", p.cols(), ", ",
                p.source.facts.entries, " entries of ", name_of(kind_of<Value>));
  }

  template <class Source>
  static ReplayedMatrix replayed(const Call& call, const Exec& exec,
                                 const MatrixRef<Source, Index>& a, const Request& request,
                                 const Adaptors& adaptors) {
    return {save_matrix(call, exec, a, adaptors, a.value_array()), {}, {}, {}, request.native};
  }

  static std::string replay_command(const PreparedState<Method>& p, int /*columns*/) {
    if (p.rows() != p.cols()) return {};
    const Recipe& recipe = p.copies[0].recipe();
    return named_command(recipe.bench_command(), p.replayed[0].file, recipe.bench_options());
  }
};

}  // namespace spalier::detail::smooth

namespace spalier::detail {
#define SPALIER_INSTANCES_OF_SMOOTHER(linkage, Exec, Value, Index)           \
  linkage template struct PreparedState<smooth::Method<Exec, Value, Index>>; \
  linkage template struct PreparedSetup<smooth::Method<Exec, Value, Index>>;
SPALIER_FOR_EACH_PRECOMPILED_TYPE(SPALIER_INSTANCES_OF_SMOOTHER, extern)
}  // namespace spalier::detail
