#include <spalier/ops/spgemm/operands.hpp>

namespace spalier::detail::spgemm {

std::string TermShape::name() const { return adaptors.name(adaptors.op.name(letter)); }

void SpgemmShape::check(const Call& call) const {
  const TermShape& a = terms[0];
  const TermShape& b = terms[1];
  const auto fail = [&](const std::string& expected) {
    call.fail(ErrorCode::invalid_size, a.name(), " is ", a.rows(), " x ", a.cols(), ", but ",
              b.name(), " is ", b.rows(), " x ", b.cols(), " (expected ", expected, ")");
  };
  if (kind == Kind::sum && (a.rows() != b.rows() || a.cols() != b.cols())) fail("the same");
  if (kind == Kind::product && a.cols() != b.rows()) fail(join(a.cols(), " rows"));
  if (terms.size() > 2)
    check_result(call, terms[2].name().c_str(), terms[2].rows(), terms[2].cols());
}

void SpgemmShape::check_result(const Call& call, const char* name, std::int64_t result_rows,
                               std::int64_t result_cols) const {
  if (result_rows == rows() && result_cols == cols()) return;
  call.fail(ErrorCode::invalid_size, kind == Kind::sum ? "the sum" : "the product", " is ", rows(),
            " x ", cols(), ", but ", name, " is ", result_rows, " x ", result_cols);
}

void SpgemmShape::check_like(const Call& call, const SpgemmShape& planned) const {
  if (terms.size() != planned.terms.size()) {
    call.fail(
        ErrorCode::invalid_pattern, "the plan was made ",
        terms.size() > 2 ? "without D, but the call has one" : "with D, but the call has none");
  }
  for (std::size_t term = 0; term < terms.size(); ++term) {
    if (terms[term].adaptors.same_pattern(planned.terms[term].adaptors)) continue;
    call.fail(ErrorCode::invalid_pattern, terms[term].letter,
              " has other adaptors than the plan was made with");
  }
}

std::string SpgemmShape::describe() const {
  std::string text;
  for (const TermShape& term : terms) {
    text += join(text.empty() ? "" : "; ", term.name(), " with ", term.letter, " ",
                 term.stored.describe_format(), " ", term.stored.rows, " x ", term.stored.cols,
                 ", ", term.stored.nnz, " entries");
  }
  return text;
}

}  // namespace spalier::detail::spgemm
