// A prepared triangle or its transpose: a layout, its values, and, if a vendor solves it, the
// vendor's copy. The native layout then serves the calls that the vendor declines. It is a Copy in
// the sense of runtime/prepared_state.hpp.
#pragma once

#include <spalier/kernels/pattern/narrowing.hpp>
#include <spalier/ops/solve/algorithms.hpp>
#include <spalier/ops/solve/check_pivots.hpp>
#include <spalier/ops/solve/sorted_triangle.hpp>
#include <spalier/ops/solve/triangle_layout.hpp>
#include <spalier/ops/solve/vendor.hpp>
#include <spalier/runtime/prepared_state.hpp>

namespace spalier::detail::solve {

template <class Exec, class Value, class Index>
class TriangleCopy {
 public:
  /// Lays out and fills the copy. The triangle must have rows.
  template <class Source>
  TriangleCopy(const Call& call, const Exec& exec, const MatrixRef<Source, Index>& a,
               const SourceRecord& source, CopyOf which, const Request& request,
               const Options& options)
      : triangle_(sorted_triangle(call, exec, a, source, which)),
        request_(request),
        refusal_(ask_vendor(call, options.reproducible)),
        layout_(exec, triangle_.pattern(), request.native, options.columns),
        values_(allocate<Value>("spalier::solve::values", exec, layout_.value_count())) {
    if constexpr (Vendor<Exec>::exists) {
      if (refusal_ == nullptr) {
        vendor_triangle_.emplace(exec, *request_.vendor, *request_.vendor_algorithm,
                                 triangle_.pattern(), options.columns);
      }
    }
    triangle_.drop_indices();
    fill(exec, a.value_array());
  }

  std::int64_t entries() const { return triangle_.pattern().stored.nnz; }
  std::int64_t levels() const { return layout_.levels(); }

  template <class Source>
  void check_values(const Call& call, const Exec& exec, const MatrixShape& stored,
                    const StridedMatrix<const Source>& array) const {
    check_range_and_pivots(call, exec, stored, triangle_, array);
  }

  template <class Source>
  void fill(const Exec& exec, const StridedMatrix<const Source>& array) {
    const MergedValues<Value, Source> source = triangle_.template values<Value>(array);
    if constexpr (Vendor<Exec>::exists) {
      if (vendor_triangle_) vendor_triangle_->fill(exec, source);
    }
    layout_.fill(exec, triangle_.pattern(), source, values_.data());
  }

  std::int64_t bytes() const {
    return triangle_.bytes() + layout_.bytes() + values_.bytes() +
           (vendor_triangle_ ? vendor_triangle_->bytes() : 0);
  }

  std::string describe() const {
    if (!vendor_triangle_) return join("native, ", layout_.describe(), request_.explain(refusal_));
    return join(
        request_.describe_vendor(), ": ", levels(), " levels",
        request_.forces_vendor() ? "; as asked" : "; the vendor's library is preferred here");
  }

  /// Why no vendor solves for such operands, or null.
  template <class Ops>
  Refusal refusal_of() const {
    if (refusal_ != nullptr || std::is_same_v<typename Ops::Sum, Value>) return refusal_;
    return "it needs the sums to have the matrix's value type";
  }

  /// Calls trace(how), where how() says what runs the solve, and then runs it.
  template <class Ops, class Trace>
  void solve(const Exec& exec, const Ops& ops, const Trace& trace) const {
    if constexpr (Vendor<Exec>::exists && std::is_same_v<typename Ops::Sum, Value>) {
      if (vendor_triangle_) {
        trace([&] { return request_.describe_vendor(); });
        return vendor_triangle_->solve(exec, ops);
      }
    }
    trace([&] {
      return join("native, ", layout_.algorithm().name, request_.explain(refusal_of<Ops>()));
    });
    Substitution<Exec, Value, Index, Ops>::run(exec, layout_, values_.data(), ops);
  }

 private:
  template <class Source>
  static void check_range_and_pivots(const Call& call, const Exec& exec, const MatrixShape& stored,
                                     const SortedTriangle<Exec, Index>& triangle,
                                     const StridedMatrix<const Source>& array) {
    const TrianglePattern<Index> t = triangle.pattern();
    const MergedValues<Value, Source> values = triangle.template values<Value>(array);
    check_range(call, exec, values, t.stored.nnz, stored, t.stored.nnz);
    check_pivots(call, exec, t.size(), PivotsOfTriangle<Value, Index, Source>{t, values});
  }

  /// The pivots are checked before the analysis, which counts on them.
  template <class Source>
  static SortedTriangle<Exec, Index> sorted_triangle(const Call& call, const Exec& exec,
                                                     const MatrixRef<Source, Index>& a,
                                                     const SourceRecord& source, CopyOf which) {
    SortedTriangle<Exec, Index> triangle(
        exec, a, source.facts,
        which == CopyOf::matrix ? source.adaptors : source.adaptors.transposed());
    if (which == CopyOf::matrix) check_range_and_pivots(call, exec, a, triangle, a.value_array());
    return triangle;
  }

  Refusal ask_vendor(const Call& call, bool reproducible) {
    Refusal refusal = request_.reason_to_stay_native(&VendorFacts::preferred_solves);
    if (refusal == nullptr) {
      refusal =
          refusal_of_solve(request_.vendor->facts(), kind_of<Value>, sizeof(Index) == 8,
                           triangle_.pattern().stored.nnz, reproducible, request_.vendor_algorithm);
    }
    request_.throw_if_forced(call, refusal);
    return refusal;
  }

  SortedTriangle<Exec, Index> triangle_;
  Request request_;
  Refusal refusal_;
  TriangleLayout<Exec, Index> layout_;
  Array<Value> values_;
  std::optional<VendorTriangle<Exec, Value, Index>> vendor_triangle_;
};

}  // namespace spalier::detail::solve
