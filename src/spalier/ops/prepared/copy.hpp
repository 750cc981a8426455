// A prepared matrix or its transpose: a pattern, its values, and, if a vendor multiplies it, the
// vendor's analysis. It is a Copy in the sense of runtime/prepared_state.hpp.
#pragma once

#include <spalier/core/per_instance.hpp>
#include <spalier/kernels/pattern/sorted_rows.hpp>
#include <spalier/ops/prepared/algorithms.hpp>
#include <spalier/ops/prepared/pattern.hpp>
#include <spalier/ops/spmv/vendor.hpp>
#include <spalier/runtime/prepared_state.hpp>

namespace spalier::detail::prepared {

template <class Exec, class Value, class Index>
class PreparedCopy {
 public:
  /// What the calls on one instance write to.
  struct Scratch {
    Workspace workspace;
    std::optional<VendorSpmv> vendor;
    Array<unsigned char> vendor_buffer;

    std::int64_t bytes() const { return workspace.bytes() + vendor_buffer.bytes(); }
  };

  /// Lays out and fills the copy. `source` must have entries.
  template <class Source>
  PreparedCopy(const Call& call, const Exec& exec, const MatrixRef<Source, Index>& a,
               const SourceRecord& source, CopyOf which, const Request& request,
               const Options& options)
      : request_(request),
        copy_refusal_(ask_vendor(call, a, source, which, options)),
        conjugate_(source.adaptors.op.conjugate),
        scratch_(exec),
        // A vendor gets a CSR copy, on which a native kernel runs the calls that it declines.
        pattern_(exec, a, source.facts,
                 {which == CopyOf::transpose ? source.adaptors.transposed() : source.adaptors,
                  copy_refusal_ == nullptr ? plain_algorithm<Exec>({}) : request.native,
                  options.columns, sizeof(Value), options.live_values, request.is_for_smoother},
                 scratch_.first().workspace) {
    if (!options.live_values) {
      values_ = allocate<Value>("spalier::prepared::values", exec, pattern_.value_count());
      if (which == CopyOf::matrix) check_values(call, exec, a, a.value_array());
      fill(exec, a.value_array());
    } else if constexpr (std::is_same_v<Source, Value>) {
      bind(a.value_array());
    }
    if (copy_refusal_ == nullptr && pattern_.entries() > 0) analyse_for(exec, scratch_.first());
  }

  template <class Source>
  void check_values(const Call& call, const Exec& exec, const MatrixShape& stored,
                    const StridedMatrix<const Source>& source) const {
    pattern_.template check_values<Value>(call, exec, stored,
                                          pattern_.source_of(source, /*conjugate=*/false));
  }

  template <class Source>
  void fill(const Exec& exec, const StridedMatrix<const Source>& source) {
    pattern_.fill(exec, pattern_.source_of(source, conjugate_), values_.data());
  }

  /// Has a copy that was prepared for live values read these.
  void bind(const StridedMatrix<const Value>& source) {
    live_ = pattern_.source_of(source, conjugate_);
  }

  std::int64_t bytes() const { return pattern_.bytes() + values_.bytes() + scratch_.bytes(); }

  std::string describe() const {
    if (copy_refusal_ == nullptr) {
      return join(
          describe_vendor(), ": ", pattern_.describe(),
          request_.forces_vendor() ? "; as asked" : "; the vendor's library is preferred here");
    }
    return join("native, ", pattern_.algorithm().name, ": ", pattern_.describe(),
                live_ ? ", on live values" : "",
                request_.native == pattern_.algorithm() ? "; as asked"
                : request_.native == algorithms::automatic || pattern_.entries() == 0
                    ? "; chosen because " + pattern_.reason()
                    : join("; ", request_.native.name, " cannot hold this matrix, since it needs ",
                           needs_of(request_.native)),
                request_.explain(copy_refusal_));
  }

  /// Calls trace(how), where how() says what runs the product, and then runs it.
  template <class Ops, class Trace>
  void multiply(const Exec& exec, const Ops& ops, const Trace& trace) const {
    const auto scratch = scratch_on(exec);
    Refusal refusal = copy_refusal_;
    if constexpr (Vendor<Exec>::exists) {
      if (copy_refusal_ == nullptr) {
        refusal = is_complex<Value> && ops.conjugate
                      ? "it cannot conjugate without transposing"
                      : spmv::refusal_of_operands<Value>(request_.vendor->facts(), ops);
        if (!request_.forces_vendor() && !ops.alpha.on_host()) refusal = "a scalar is in a View";
      }
      if constexpr (spmv::has_one_type<Value, Ops>) {
        if (refusal == nullptr) {
          trace([&] { return describe_vendor(); });
          if (!scratch->vendor) analyse_for(exec, *scratch);
          with_handle(exec, [&](void* handle) {
            spmv::vendor_product<Exec, Value>(exec, *scratch->vendor, handle, product_of(ops),
                                              scratch->vendor_buffer.data());
          });
          return reduce_output(exec, ops, scratch->workspace);
        }
      }
    }
    trace([&] {
      return join("native, ", spmv::describe_kernel<Value>(pattern_.algorithm(), ops),
                  request_.explain(refusal));
    });
    multiply_natively(exec, ops, scratch->workspace);
  }

  template <class Ops>
  void multiply_natively(const Exec& exec, const Ops& ops, Workspace& workspace) const {
    if (live_) return pattern_.multiply_live(exec, *live_, ops, workspace);
    multiply_own_values(exec, ops, workspace);
  }

  bool takes_two_columns() const { return !live_ && pattern_.takes_two_columns(); }

  /// For a copy whose values are not live.
  template <class Ops>
  void multiply_own_values(const Exec& exec, const Ops& ops, Workspace& workspace) const {
    pattern_.multiply(exec, values_.data(), ops, workspace);
  }

  typename PerInstance<Scratch>::Lease scratch_on(const Exec& exec) const {
    return scratch_.on(exec);
  }

  const Request& request() const { return request_; }
  /// Why no vendor multiplies this copy, or null.
  Refusal refusal() const { return copy_refusal_; }
  const PreparedPattern<Exec, Index>& pattern() const { return pattern_; }

  /// The copy as CSR. pattern().csr() must not be null.
  MatrixRef<Value, Index> csr(const Exec& exec, Workspace& workspace) const {
    return {as_pattern_ref(pattern_.csr()->pattern()),
            live_ ? pattern_.in_order(exec, *live_, workspace) : values_.data()};
  }

  /// Calls work(the vendor's handle).
  template <class Work>
  void with_handle(const Exec& exec, const Work& work) const {
    with_vendor_handle(exec, *request_.vendor, work);
  }

 private:
  std::string describe_vendor() const {
    return join(request_.vendor->facts().name, ", ", spmv_algorithm_->name);
  }

  /// Has the vendor analyse the copy for the instance that owns `scratch`. Waits.
  void analyse_for([[maybe_unused]] const Exec& exec, [[maybe_unused]] Scratch& scratch) const {
    if constexpr (Vendor<Exec>::exists && spmv::has_one_type<Value, OperandsFor<Value, Value>>) {
      const MatrixRef<Value, Index> a = csr(exec, scratch.workspace);
      const VendorSpmv product(*request_.vendor, as_vendor_matrix(a), Op{}, *spmv_algorithm_);
      const auto x = allocate_zeros<Value>("spalier::prepared::sample_x", exec, a.cols);
      const auto y = allocate_zeros<Value>("spalier::prepared::sample_y", exec, a.rows);
      const Value one(1);
      with_handle(exec, [&](void* handle) {
        scratch.vendor_buffer =
            allocate<unsigned char>("spalier::prepared::vendor_buffer", exec,
                                    spmv::vendor_buffer_bytes(product, handle, x.data(), y.data()));
        product.run(VendorLibrary::Stage::preprocess, handle,
                    {{&one, &one, /*on_device=*/false}, x.data(), y.data()},
                    scratch.vendor_buffer.data() + spmv::staged_bytes);
      });
      fence(exec, "spalier::prepared::analyse");
      scratch.vendor = product;
    }
  }

  Refusal ask_vendor(const Call& call, const PatternRef<Index>& a, const SourceRecord& source,
                     CopyOf which, const Options& options) {
    const Adaptors adaptors =
        which == CopyOf::transpose ? source.adaptors.transposed() : source.adaptors;
    const std::int64_t nnz = source.most_entries();
    Refusal refusal = request_.reason_to_stay_native(&VendorFacts::preferred_prepared);
    if (refusal == nullptr && options.live_values &&
        (!SortedRows<Index>::suits(a, source.facts, adaptors) ||
         (is_complex<Value> && adaptors.op.conjugate)))
      refusal = "it needs live values in the order of sorted CSR";
    if (refusal == nullptr) {
      // The copy is aligned, and its offsets are as wide as its indices if they fit.
      const bool wide = sizeof(Index) == 8 || nnz > max_index<Index>;
      const MatrixRef<Value, Index> copy{
          as_pattern_ref(CsrPattern<Index>{1, 1, nnz, {nullptr, wide, 0}})};
      refusal = refusal_of_matrix(request_.vendor->facts(), as_vendor_matrix(copy), {});
    }
    if (refusal == nullptr) {
      // An algorithm that only SpMM has leaves SpMV its default.
      const auto& offered = request_.vendor->facts().spmv_algorithms;
      const VendorAlgorithm* const asked = request_.vendor_algorithm;
      spmv_algorithm_ = asked != nullptr && asked->format != Format::csr
                            ? asked
                            : request_.namesake_among(offered);
      refusal = choose_algorithm(offered, Format::csr, options.reproducible, /*transpose=*/false,
                                 spmv_algorithm_,
                                 /*can_analyse=*/true);
    }
    request_.throw_if_forced(call, refusal);
    return refusal;
  }

  Request request_;
  const VendorAlgorithm* spmv_algorithm_ = nullptr;
  Refusal copy_refusal_;
  bool conjugate_;
  PerInstance<Scratch> scratch_;
  PreparedPattern<Exec, Index> pattern_;
  Array<Value> values_;
  std::optional<ValueSource<Value>> live_;  ///< in their place, the caller's
};

}  // namespace spalier::detail::prepared
