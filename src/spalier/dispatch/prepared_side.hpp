// One side of a prepared matrix (itself, or its transpose): a pattern, its values, and, if a vendor
// multiplies it, the vendor's analysis.
#pragma once

#include <spalier/dispatch/request.hpp>
#include <spalier/dispatch/vendor_product.hpp>
#include <spalier/native/spmv/prepared_pattern.hpp>

namespace spalier::detail {

template <class Exec, class Value, class Index>
class PreparedSide {
 public:
  /// `a` has entries. The values are undefined until `fill`.
  PreparedSide(const Call& call, const Exec& exec, const PatternRef<Index>& a,
               const PatternFacts& facts, bool transposed, const Request& request,
               const Options& options)
      : request_(request),
        refusal_(ask_vendor(call, facts.entries, options.reproducible)),
        // A vendor gets a CSR copy, on which a native kernel runs the calls that it declines.
        pattern_(exec, a, facts, transposed,
                 refusal_ == nullptr ? plain_algorithm<Exec>({}) : request.native, options.columns),
        values_(allocate<Value>("spalier::prepared::values", exec, pattern_.value_count())) {}

  template <class Source>
  void fill(const Exec& exec, const StridedMatrix<const Source>& source, bool conjugate) {
    pattern_.fill(exec, source, conjugate, values_.data());
  }

  /// Lets the vendor, if it was chosen, analyse the filled matrix.
  void analyse([[maybe_unused]] const Exec& exec) {
    if constexpr (Vendor<Exec>::exists && has_one_type<Value, OperandsFor<Value, Value>>) {
      if (refusal_ != nullptr) return;
      const MatrixRef<Value, Index> a = csr();
      vendor_.emplace(*request_.vendor, as_vendor_matrix(a), Reading{}, *spmv_algorithm_);
      const auto x = allocate_zeros<Value>("spalier::prepared::sample_x", exec, a.cols);
      const auto y = allocate_zeros<Value>("spalier::prepared::sample_y", exec, a.rows);
      const Value one(1);
      with_handle(exec, [&](void* handle) {
        buffer_ =
            allocate<unsigned char>("spalier::prepared::vendor_buffer", exec,
                                    vendor_buffer_bytes(*vendor_, handle, x.data(), y.data()));
        vendor_->run(VendorLibrary::Stage::preprocess, handle,
                     {{&one, &one, false}, x.data(), y.data()}, buffer_.data() + staged_bytes);
      });
    }
  }

  std::int64_t bytes() const { return pattern_.bytes() + values_.bytes() + buffer_.bytes(); }

  std::string describe() const {
    if (vendor_) {
      return join(
          vendor_->describe(), ": ", pattern_.describe(),
          request_.forces_vendor() ? "; as asked" : "; the vendor's library is preferred here");
    }
    return join("native, ", name_of(pattern_.algorithm()), ": ", pattern_.describe(),
                request_.native == Algorithm::automatic ? "; chosen because " + pattern_.reason()
                                                        : "; as asked",
                request_.explain(refusal_));
  }

  /// Calls trace(how), where how() says what runs the product, and then runs it.
  template <class Ops, class Trace>
  void multiply(const Exec& exec, const Ops& ops, const Trace& trace) const {
    Refusal refusal = refusal_;
    if constexpr (Vendor<Exec>::exists) {
      if (vendor_) {
        refusal = is_complex<Value> && ops.conjugate
                      ? "it cannot conjugate without transposing"
                      : refusal_of_operands<Value>(vendor_->vendor(), ops);
        if (!request_.forces_vendor() && !ops.alpha.on_host()) refusal = "a scalar is in a View";
      }
      if constexpr (has_one_type<Value, Ops>) {
        if (refusal == nullptr) {
          trace([&] { return vendor_->describe(); });
          return with_handle(exec, [&](void* handle) {
            vendor_product<Exec, Value>(exec, *vendor_, handle, ops, buffer_.data());
          });
        }
      }
    }
    trace([&] {
      return join("native, ", describe_kernel<Value>(pattern_.algorithm(), ops),
                  request_.explain(refusal));
    });
    multiply_natively(exec, ops);
  }

  template <class Ops>
  void multiply_natively(const Exec& exec, const Ops& ops) const {
    pattern_.multiply(exec, values_.data(), ops);
  }

  const Request& request() const { return request_; }
  /// Why no vendor multiplies it, or null.
  Refusal refusal() const { return refusal_; }
  const PreparedPattern<Exec, Index>& pattern() const { return pattern_; }

  /// Only if the pattern is a CSR copy.
  MatrixRef<Value, Index> csr() const {
    return {as_pattern_ref(pattern_.csr()->pattern()), values_.data()};
  }

  /// Calls work(the vendor's handle).
  template <class Work>
  void with_handle(const Exec& exec, const Work& work) const {
    with_vendor_handle(exec, *request_.vendor, work);
  }

 private:
  Refusal ask_vendor(const Call& call, std::int64_t nnz, bool reproducible) {
    Refusal refusal = request_.reason_to_stay_native(&VendorFacts::preferred_prepared);
    if (refusal == nullptr) {
      // The copy is aligned, and its offsets are as wide as its indices if they fit.
      const bool wide = sizeof(Index) == 8 || nnz > max_index<Index>;
      const MatrixRef<Value, Index> copy{
          as_pattern_ref(CsrPattern<Index>{1, 1, nnz, {nullptr, wide, 0}})};
      refusal = refusal_of_matrix(request_.vendor->facts(), as_vendor_matrix(copy), {});
    }
    if (refusal == nullptr) {
      // An algorithm that only SpMM has leaves SpMV its default.
      const auto& algorithms = request_.vendor->facts().spmv_algorithms;
      const VendorAlgorithm* const asked = request_.vendor_algorithm;
      spmv_algorithm_ = asked != nullptr && asked->format != Format::csr
                            ? asked
                            : request_.namesake_among(algorithms);
      refusal = choose_algorithm(algorithms, Format::csr, reproducible, false, spmv_algorithm_,
                                 /*can_analyse=*/true);
    }
    request_.insist(call, refusal);
    return refusal;
  }

  Request request_;
  const VendorAlgorithm* spmv_algorithm_ = nullptr;
  Refusal refusal_;
  PreparedPattern<Exec, Index> pattern_;
  Array<Value> values_;
  Array<unsigned char> buffer_;
  std::optional<VendorSpmv> vendor_;
};

}  // namespace spalier::detail
