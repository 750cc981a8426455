// The values of spgemm and spadd, in the type of the sums: for a new matrix, on a plan's pattern,
// or on a mask.
#pragma once

#include <spalier/ops/spgemm/algorithms.hpp>
#include <spalier/ops/spgemm/cpu/values.hpp>
#include <spalier/ops/spgemm/gpu/values.hpp>
#include <spalier/ops/spgemm/replay.hpp>
#include <spalier/ops/spgemm/spadd/values.hpp>
#include <spalier/ops/spgemm/symbolic.hpp>
#include <spalier/ops/spgemm/vendor.hpp>

namespace spalier::detail::spgemm {

/// A matrix whose values a call overwrites.
template <class Sum, class Index>
struct SpgemmOutput {
  PatternRef<Index> pattern;
  MatrixFootprint footprint;  ///< the memory of its values
  /// Calls `write` on `count` values from `first` on, as sums, and then stores them.
  std::function<void(std::int64_t first, std::int64_t count,
                     const std::function<void(Sum*)>& write)>
      update;
};

/// Runs the numeric phase. Each public call waits.
template <class Exec, class Sum, class Index>
class SpgemmNumeric {
 public:
  using Terms = SortedTerms<Exec, Index>;
  using Operands = SpgemmOperands<Exec, Sum, Index>;

  static void build(const Call& call, const Exec& exec, const Operands& operands,
                    const CsrTarget<Sum, Index>& target, const Options& options);
  /// Overwrites C's values on a plan's pattern, which is `result`.
  static void refill(const Call& call, const Exec& exec, const Terms& terms,
                     const PatternRef<Index>& result, const Operands& operands,
                     const SpgemmOutput<Sum, Index>& c, const Options& options);
  static void mask(const Call& call, const Exec& exec, const Operands& operands,
                   const SpgemmOutput<Sum, Index>& c, const Options& options);

 private:
  static Factor<Sum> zero() { return {Sum(0)}; }
  static Factor<Sum> one() { return {Sum(1)}; }

  /// Readies the values of the terms that a scalar of 0 does not drop.
  SpgemmNumeric(const Call& call, const Exec& exec, const Terms& terms, const Operands& operands,
                const Request& request, const Options& options);

  /// Throws `invalid_value` if C's values share memory with an input, unless they are all the
  /// values of a term that is only added.
  static void check_apart(const Call& call, const Operands& operands,
                          const SpgemmOutput<Sum, Index>& c);
  /// Checks that C has the plan's pattern, and returns the position of its first value. The
  /// operands have been checked.
  static std::int64_t check_result(const Call& call, const Exec& exec, const Terms& terms,
                                   const PatternRef<Index>& result, const Operands& operands,
                                   const PatternRef<Index>& c);
  static void trace(const Call& call, const Operands& operands,
                    const std::function<std::string()>& how);
  static void trace_native(const Call& call, const Operands& operands, const Request& request,
                           Refusal refusal = nullptr);

  /// Copies D's values if they are those that the product is about to overwrite.
  void set_aside_addend(const Sum* values);
  /// Overwrites the values of a strictly sorted pattern with those of the product or the sum.
  void fill(const CsrPattern<Index>& c, Sum* values) const;
  /// Computes alpha A B + beta C on a strictly sorted pattern. Unless that is a mask, beta is 0.
  void multiply(Factor<Sum> beta, const CsrPattern<Index>& c, Sum* values, bool is_mask) const;
  void add(Factor<Sum> alpha, const CsrRef<Sum, Index>& a, Factor<Sum> beta,
           const CsrPattern<Index>& c, Sum* values) const {
    add_sampled(exec_, SampledSum<Sum, Index>{alpha, a, beta, c, values},
                algorithm_ == algorithms::cpu_rows);
  }
  void build_by_vendor(const Call& call, const Request& request,
                       const CsrTarget<Sum, Index>& target) const;

  const CsrRef<Sum, Index>& factor(std::size_t which) const {
    return matrices_[operands_.factor(which)];
  }

  const Exec& exec_;
  const Operands& operands_;
  Algorithm algorithm_;
  bool reproducible_;
  const ProductRows& product_rows_;
  Factor<Sum> alpha_;
  Factor<Sum> beta_;
  std::vector<CsrRef<Sum, Index>> matrices_;
  std::vector<Array<Sum>> copies_;
};

template <class Exec, class Sum, class Index>
SpgemmNumeric<Exec, Sum, Index>::SpgemmNumeric(const Call& call, const Exec& exec,
                                               const Terms& terms, const Operands& operands,
                                               const Request& request, const Options& options)
    : exec_(exec),
      operands_(operands),
      algorithm_(plain_algorithm<Exec>(request.native)),
      reproducible_(options.reproducible),
      product_rows_(terms.product_rows()),
      alpha_(value_on_host(exec, operands.alpha)),
      beta_(value_on_host(exec, operands.beta)) {
  const std::size_t under_beta = operands.kind == SpgemmShape::Kind::sum ? 1 : 2;
  for (std::size_t term = 0; term < operands.terms.size(); ++term) {
    const SortedRows<Index>& rows = terms.rows(term);
    CsrRef<Sum, Index> a{terms.pattern(operands, term), nullptr};
    if (!(term == under_beta ? beta_ : alpha_).is_zero()) {
      a.values = operands.values[term].as_stored;
      if (a.values == nullptr || !rows.is_source()) {
        copies_.push_back(allocate<Sum>("spalier::spgemm::operand", exec, a.nnz));
        operands.values[term].gather(call, exec, rows, a.nnz, copies_.back().data());
        a.values = copies_.back().data();
      }
    }
    matrices_.push_back(a);
  }
}

template <class Exec, class Sum, class Index>
void SpgemmNumeric<Exec, Sum, Index>::build(const Call& call, const Exec& exec,
                                            const Operands& operands,
                                            const CsrTarget<Sum, Index>& target,
                                            const Options& options) {
  operands.check(call);
  const bool is_product = operands.kind == SpgemmShape::Kind::product;
  const Request request =
      resolve(call, options, facts_of<Exec>(), is_product ? operation : native_operation);
  call.replay([&] { return replay_command(call, exec, operands); });
  Terms terms(call, exec, operands, plain_algorithm<Exec>(request.native), Hash::skip);
  const SpgemmNumeric numeric(call, exec, terms, operands, request, options);

  Refusal refusal =
      is_product ? request.reason_to_stay_native(&VendorFacts::preferred_spgemm) : nullptr;
  if (is_product && refusal == nullptr) {
    const std::int64_t a_entries = numeric.matrices_[0].nnz;
    const std::int64_t b_entries = numeric.matrices_[1].nnz;
    refusal =
        refusal_of_spgemm(request.vendor->facts(), sizeof(Index) == 8, max(a_entries, b_entries),
                          options.reproducible, request.vendor_algorithm);
    request.throw_if_forced(call, refusal);
    if (refusal == nullptr && a_entries > 0 && b_entries > 0)
      return numeric.build_by_vendor(call, request, target);
  }
  trace_native(call, operands, request, refusal);
  CsrArrays<Sum, Index> arrays{};
  auto place = ResultPlace<Index>::of(call, exec, target, arrays);
  place.meanwhile = [&](std::int64_t entries) { target.allocate_values(arrays, entries); };
  const CsrPattern<Index> c = terms.find_result(exec, operands, numeric.algorithm_, place);
  if (arrays.values == nullptr) place.meanwhile(c.nnz);
  numeric.fill(c, arrays.values);
}

template <class Exec, class Sum, class Index>
void SpgemmNumeric<Exec, Sum, Index>::build_by_vendor(
    [[maybe_unused]] const Call& call, [[maybe_unused]] const Request& request,
    [[maybe_unused]] const CsrTarget<Sum, Index>& target) const {
  if constexpr (Vendor<Exec>::exists && sizeof(Index) == 4) {
    const bool has_addend = matrices_.size() > 2;
    CsrArrays<Sum, Index> arrays{};
    const auto place = ResultPlace<Index>::of(call, exec_, target, arrays);
    Terms::check_lower_bound(exec_, {factor(0), factor(1)}, place);
    CsrViews<Sum, Index, Index, typename Exec::memory_space> apart;
    const Compressed<Sum, Index> product = vendor_spgemm_product(
        call, exec_, *request.vendor, request.vendor_algorithm, factor(0), factor(1),
        has_addend ? apart.target(exec_, Base::zero) : target,
        [&](const VendorAlgorithm& algorithm) {
          trace(call, operands_,
                [&] { return join(request.vendor->facts().name, ", ", algorithm.name); });
        });
    if (!has_addend) {
      // The values are the target's own.
      if (!alpha_.is_one())
        add(zero(), {}, alpha_, product.csr, const_cast<Sum*>(product.csr.values));
      return fence(exec_, "spalier::spgemm");
    }
    const CsrPattern<Index> c = Terms::unite(exec_, product.csr, matrices_[2], algorithm_, place);
    target.allocate_values(arrays, c.nnz);
    add(alpha_, product.csr, zero(), c, arrays.values);
    if (!beta_.is_zero()) add(beta_, matrices_[2], one(), c, arrays.values);
    fence(exec_, "spalier::spgemm");
  }
}

template <class Exec, class Sum, class Index>
void SpgemmNumeric<Exec, Sum, Index>::refill(const Call& call, const Exec& exec, const Terms& terms,
                                             const PatternRef<Index>& result,
                                             const Operands& operands,
                                             const SpgemmOutput<Sum, Index>& c,
                                             const Options& options) {
  const Request request = resolve(call, options, facts_of<Exec>(), native_operation);
  check_apart(call, operands, c);
  terms.check_same(call, exec, operands);
  const std::int64_t first = check_result(call, exec, terms, result, operands, c.pattern);
  call.replay([&] { return replay_command(call, exec, operands); });
  trace_native(call, operands, request);
  SpgemmNumeric numeric(call, exec, terms, operands, request, options);
  c.update(first, result.nnz, [&](Sum* values) {
    if (operands.kind == SpgemmShape::Kind::product) {
      numeric.set_aside_addend(values);
      return numeric.fill(result.compressed(), values);
    }
    const auto term = [&](std::size_t which, Factor<Sum> scalar) {
      return PlannedTerm<Sum>{scalar, numeric.matrices_[which].values,
                              terms.members()[which].words()};
    };
    add_planned(exec, AddEntry<Sum>{{term(0, numeric.alpha_), term(1, numeric.beta_)}, values},
                result.nnz);
    fence(exec, "spalier::spadd::values");
  });
}

template <class Exec, class Sum, class Index>
std::int64_t SpgemmNumeric<Exec, Sum, Index>::check_result(const Call& call, const Exec& exec,
                                                           const Terms& terms,
                                                           const PatternRef<Index>& result,
                                                           const Operands& operands,
                                                           const PatternRef<Index>& c) {
  if (c.is_same_as(result)) return 0;
  // The result has every entry of an added term, so one that has as many has its pattern.
  for (std::size_t term = 0; term < operands.terms.size(); ++term) {
    if (operands.is_only_added(term) && terms.rows(term).is_source() &&
        c.MatrixShape::is_same_as(result) && c.is_same_as(operands.patterns[term]))
      return 0;
  }
  return check_same_pattern(call, exec, c, result,
                            PatternCheck<Exec, Index>::run(call, exec, result, Hash::compute),
                            "the plan", "C", Slots::any);
}

template <class Exec, class Sum, class Index>
void SpgemmNumeric<Exec, Sum, Index>::set_aside_addend(const Sum* values) {
  if (matrices_.size() < 3 || matrices_[2].values != values) return;
  CsrRef<Sum, Index>& d = matrices_[2];
  copies_.push_back(allocate<Sum>("spalier::spgemm::operand", exec_, d.nnz));
  copy_elements(exec_, d.values, copies_.back().data(), d.nnz);
  d.values = copies_.back().data();
}

template <class Exec, class Sum, class Index>
void SpgemmNumeric<Exec, Sum, Index>::mask(const Call& call, const Exec& exec,
                                           const Operands& operands,
                                           const SpgemmOutput<Sum, Index>& c,
                                           const Options& options) {
  operands.check(call);
  operands.check_result(call, "C", c.pattern.rows, c.pattern.cols);
  const Request request = resolve(call, options, facts_of<Exec>(), native_operation);
  check_apart(call, operands, c);
  const Terms terms(call, exec, operands, plain_algorithm<Exec>(request.native), Hash::skip);
  const PatternFacts facts = check_operand(call, exec, c.pattern, "C");
  trace_native(call, operands, request);
  const SpgemmNumeric numeric(call, exec, terms, operands, request, options);

  if (facts.entries == 0) return;
  const MappedCsr<Index> window = EntryLister<Exec, Index>::as_stored(exec, c.pattern, facts);
  const CsrPattern<Index>& stored = window.pattern;
  const SortedRows<Index> sorted(exec, as_pattern_ref(stored),
                                 {/*hash=*/0, facts.sorted, facts.entries}, {});
  const CsrPattern<Index> distinct = sorted.pattern(as_pattern_ref(stored));
  const auto apart =
      allocate<Sum>("spalier::spgemm::masked", exec, sorted.is_source() ? 0 : distinct.nnz);
  c.update(facts.first, facts.entries, [&](Sum* values) {
    if (sorted.is_source()) {
      numeric.multiply(numeric.beta_, stored, values, /*is_mask=*/true);
    } else {
      numeric.multiply(zero(), distinct, apart.data(), /*is_mask=*/true);
      add_sampled(
          exec,
          SampledSum<Sum, Index>{one(), {distinct, apart.data()}, numeric.beta_, stored, values},
          /*by_rows=*/false);
    }
    fence(exec, "spalier::spgemm_masked");
  });
}

template <class Exec, class Sum, class Index>
void SpgemmNumeric<Exec, Sum, Index>::fill(const CsrPattern<Index>& c, Sum* values) const {
  const CsrRef<Sum, Index> nothing{{c.rows, c.cols, 0, {}}};
  const bool is_sum = operands_.kind == SpgemmShape::Kind::sum;
  if (is_sum) {
    add(alpha_, alpha_.is_zero() ? nothing : matrices_[0], zero(), c, values);
  } else {
    multiply(zero(), c, values, /*is_mask=*/false);
  }
  if ((is_sum || matrices_.size() > 2) && !beta_.is_zero())
    add(beta_, matrices_.back(), one(), c, values);
  fence(exec_, "spalier::spgemm::values");
}

template <class Exec, class Sum, class Index>
void SpgemmNumeric<Exec, Sum, Index>::multiply(Factor<Sum> beta, const CsrPattern<Index>& c,
                                               Sum* values, bool is_mask) const {
  if (alpha_.is_zero() || factor(0).nnz == 0 || factor(1).nnz == 0 || c.nnz == 0)
    return add(zero(), {{c.rows, c.cols, 0, {}}}, beta, c, values);
  const SampledProduct<Sum, Index> product{alpha_, factor(0), factor(1), beta, c, values, is_mask};
  if constexpr (is_cpu<Exec>) {
    if (algorithm_ == algorithms::cpu_rows)
      return cpu_sampled_product(exec_, product, product_rows_.blocks);
  }
  gpu_sampled_product(exec_, product, product_rows_, reproducible_);
}

template <class Exec, class Sum, class Index>
void SpgemmNumeric<Exec, Sum, Index>::check_apart(const Call& call, const Operands& operands,
                                                  const SpgemmOutput<Sum, Index>& c) {
  for (std::size_t term = 0; term < operands.terms.size(); ++term) {
    const MatrixFootprint& values = operands.values[term].footprint;
    const bool is_in_place = operands.is_only_added(term) && coincide(c.footprint, values);
    if ((!is_in_place && overlap(c.footprint, values)) ||
        operands.patterns[term].indices_overlap(c.footprint))
      call.fail(ErrorCode::invalid_value, "C's values share memory with ",
                operands.terms[term].letter);
  }
  if (c.pattern.indices_overlap(c.footprint))
    call.fail(ErrorCode::invalid_value, "C's values share memory with its pattern");
}

template <class Exec, class Sum, class Index>
void SpgemmNumeric<Exec, Sum, Index>::trace(const Call& call, const Operands& operands,
                                            const std::function<std::string()>& how) {
  call.trace([&] {
    return join(operands.describe(), "; sums in ", name_of(kind_of<Sum>), "; on ", Exec::name(),
                ": ", how());
  });
}

template <class Exec, class Sum, class Index>
void SpgemmNumeric<Exec, Sum, Index>::trace_native(const Call& call, const Operands& operands,
                                                   const Request& request, Refusal refusal) {
  trace(call, operands, [&] {
    return join("native, ", plain_algorithm<Exec>(request.native).name,
                refusal == nullptr ? "" : request.explain(refusal));
  });
}

}  // namespace spalier::detail::spgemm

namespace spalier::detail {
#define SPALIER_INSTANCES_OF_SPGEMM_NUMERIC(linkage, Exec, Value, Index) \
  linkage template class spgemm::SpgemmNumeric<Exec, Value, Index>;
SPALIER_FOR_EACH_PRECOMPILED_TYPE(SPALIER_INSTANCES_OF_SPGEMM_NUMERIC, extern)
}  // namespace spalier::detail
