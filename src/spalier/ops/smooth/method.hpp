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
        source_(exec, a, record),
        method_(build(call, exec, record, a.value_array(), request.native, options)),
        scratch_(exec) {
    source_.drop_indices();
  }

  /// Throws before it changes anything. Waits.
  template <class Source>
  void update(const Call& call, const Exec& exec, const StridedMatrix<const Source>& array) {
    if (auto* const factored = std::get_if<OfFactors>(&method_))
      return factored->update(call, exec, recipe_, source_.sorted(), array);
    SortedValues<Value> copy{};
    const RowValues<Value> a = source_.values(call, exec, array, copy);
    if (auto* const sweeps = std::get_if<OfSweeps>(&method_))
      return sweeps->update(call, exec, recipe_, a);
    std::get<OfPolynomial>(method_).update(call, exec, recipe_, a);
  }

  const Recipe& recipe() const { return recipe_; }
  /// Each is null for the others' methods.
  const OfPolynomial* polynomial() const { return std::get_if<OfPolynomial>(&method_); }
  const OfSweeps* sweeps() const { return std::get_if<OfSweeps>(&method_); }
  const OfFactors* factored() const { return std::get_if<OfFactors>(&method_); }

  /// The prepared A, or null if the method keeps none.
  std::shared_ptr<prepared::State<Exec, Value, Index>> matrix() const {
    return polynomial() ? polynomial()->matrix().state()
           : factored() ? factored()->matrix().state()
                        : nullptr;
  }

  std::int64_t bytes() const {
    return source_.bytes() + scratch_.bytes() +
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
  using AnyMethod = std::variant<OfPolynomial, OfSweeps, OfFactors>;

  template <class Source>
  AnyMethod build(const Call& call, const Exec& exec, const SourceRecord& record,
                  const StridedMatrix<const Source>& array, Algorithm algorithm,
                  const Options& options) const {
    if (recipe_.is_factorisation())
      return OfFactors(call, exec, recipe_, record, source_.sorted(), array, algorithm, options);
    SortedValues<Value> copy{};
    const RowValues<Value> a = source_.values(call, exec, array, copy);
    if (recipe_.kind == Recipe::Kind::gauss_seidel)
      return OfSweeps(call, exec, recipe_, source_.pattern(), a, algorithm, options);
    return OfPolynomial(call, exec, recipe_, source_.pattern(), a, algorithm, options);
  }

  Recipe recipe_;
  SmootherSource<Exec, Index> source_;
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
