// The two layouts of a prepared matrix that are a sorted CSR copy. See pattern.hpp for what a
// layout has.
#pragma once

#include <spalier/kernels/pattern/csr_copy.hpp>
#include <spalier/kernels/pattern/occupied_rows.hpp>
#include <spalier/ops/prepared/algorithms.hpp>
#include <spalier/ops/spmm/row_survey.hpp>
#include <spalier/ops/spmv/occupied_product.hpp>
#include <spalier/ops/spmv/plain.hpp>

#include <optional>

namespace spalier::detail::prepared {

/// The whole matrix as CSR, for the plain kernels, SpMM and the vendors.
template <class Exec, class Index>
class CsrLayout : public CsrCopy<Index> {
 public:
  /// `algorithm` is the one that will run, and `asked` the one that the caller named.
  CsrLayout(const Exec& exec, const MappedCsr<Index>& mapped, Algorithm algorithm, Algorithm asked)
      : CsrCopy<Index>(exec, mapped), algorithm_(algorithm) {
    if (algorithm == algorithms::bundled)
      survey_.emplace(exec, this->pattern(), asked == algorithms::bundled);
  }

  /// What SpMM may assume of the rows.
  spmm::RowHints<Index> hints() const {
    return survey_ ? survey_->hints() : spmm::RowHints<Index>::of(as_pattern_ref(this->pattern()));
  }

  std::int64_t bytes() const { return CsrCopy<Index>::bytes() + (survey_ ? survey_->bytes() : 0); }
  std::string describe() const {
    return CsrCopy<Index>::describe() + (survey_ ? survey_->describe() : "");
  }
  void reserve(const Exec& /*exec*/, Workspace& /*workspace*/) const {}

  template <class Value, class Ops>
  void multiply(const Exec& exec, const Value* values, const Ops& ops, Workspace& workspace) const {
    spmv::row_product(exec, algorithm_, CsrRef<Value, Index>{this->pattern(), values}, ops,
                      workspace);
  }

 private:
  Algorithm algorithm_;
  std::optional<spmm::RowSurvey<Index>> survey_;
};

/// The rows of a hypersparse matrix that have entries: doubly compressed CSR (DCSR).
template <class Exec, class Index>
class OccupiedLayout : public CsrCopy<Index> {
 public:
  OccupiedLayout(const Exec& exec, const OccupiedRows<Exec, Index>& occupied)
      : CsrCopy<Index>(exec, occupied.mapped()), row_numbers_(occupied.rows()) {}

  std::int64_t bytes() const { return CsrCopy<Index>::bytes() + row_numbers_.bytes(); }
  void reserve(const Exec& /*exec*/, Workspace& /*workspace*/) const {}

  template <class Value, class Ops>
  void multiply([[maybe_unused]] const Exec& exec, [[maybe_unused]] const Value* values,
                [[maybe_unused]] const Ops& ops, [[maybe_unused]] Workspace& workspace) const {
    if constexpr (Ops::has_scalars) {
      spmv::occupied_product(exec, CsrRef<Value, Index>{this->pattern(), values},
                             row_numbers_.data(), product_of(ops), workspace);
      reduce_output(exec, ops, workspace);
    } else {
      fail(ErrorCode::not_supported, "a smoother cannot run on a layout that leaves out rows");
    }
  }

 private:
  Array<Index> row_numbers_;  ///< the number that each stored row has in the matrix
};

}  // namespace spalier::detail::prepared
