#include "harness.hpp"

#include <spalier/ops/spmm/algorithms.hpp>

#include <algorithm>

namespace spalier::test::spmm_tests {
namespace {

namespace algorithms = detail::spmm::algorithms;

Op with_transpose(Op op) {
  constexpr Op flipped[] = {Op::transposed, Op::normal, Op::conjugated, Op::adjoint};
  return flipped[static_cast<int>(op)];
}

Placement without_adaptor(Placement placement) {
  placement.op = Op::normal;
  return placement;
}

bool has_own_z(const Spmm& problem, const Form& form) {
  return form.z || problem.z.batch != problem.batch;
}

/// What C holds before the call.
HostDense output_before(const Spmm& problem, const Form& form) {
  return has_own_z(problem, form) ? filled(problem.batch, problem.z.rows, problem.z.cols, nan)
                                  : problem.z;
}

/// The other layouts of `prepare` multiply column by column.
bool takes_many_columns(const detail::Algorithm& algorithm) {
  return !algorithm.needs_prepare() || algorithm == algorithms::bundled;
}

/// The prepared methods whose algorithms take many columns, or those whose algorithms do not.
std::vector<Method> layouts(bool is_cpu, bool for_many_columns) {
  const auto narrowest =
      for_many_columns ? detail::InstructionSet::portable : detail::widest_instruction_set();
  std::vector<Method> all;
  for (const Method& method : native_methods(algorithms::table, is_cpu, true, narrowest)) {
    for (const detail::Algorithm& algorithm : algorithms::table) {
      if (method.algorithm == algorithm.name && takes_many_columns(algorithm) == for_many_columns)
        all.push_back(method);
    }
  }
  return all;
}

}  // namespace

Outcome run_spmm(SparseOperand& a, const Spmm& problem, const Form& form) {
  SpmmCall call{problem.alpha,
                problem.beta,
                form.scalars,
                form.mirrored ? with_transpose(problem.op) : problem.op,
                !form.mirrored,
                lay_out(problem.b, form.first, nan),
                lay_out(output_before(problem, form), without_adaptor(form.second), guard)};
  if (has_own_z(problem, form))
    call.z = lay_out(problem.z, without_adaptor(form.z.value_or(form.second)), nan);
  if (form.mirrored) {
    call.b.transpose();
    call.c.transpose();
    if (call.z) call.z->transpose();
  }
  Outcome outcome = a.multiply_dense(call);

  if (form.mirrored) call.c.transpose();
  Numbers& memory = outcome.output;
  Numbers entries(problem.batch * problem.z.rows * problem.z.cols);
  call.c.for_each_place(
      [&](std::size_t k, std::size_t place) { entries[k] = std::exchange(memory[place], guard); });
  EXPECT_TRUE(std::all_of(memory.begin(), memory.end(), [](Number item) { return item == guard; }))
      << "memory beside C was written; " << form;
  return {std::move(entries), outcome.refusal};
}

std::vector<Method> Products::plain_methods(Format format) {
  std::vector<Method> all = distinct_plain_methods(algorithms::table, harness().is_cpu);
  all.push_back({algorithms::row_groups.name, false, detail::widest_instruction_set(), true});
  if (harness().vendor != nullptr)
    add_vendor_methods(all, harness().vendor->spmm_algorithms, format, false);
  return all;
}

std::vector<Method> Products::prepared_methods() {
  const Method automatic{"", true};
  const detail::Algorithm chosen = harness().is_cpu ? algorithms::cpu_rows : algorithms::bundled;
  std::vector<Method> all{automatic, on_live_values()};
  for (const Method& method : layouts(harness().is_cpu, true)) {
    if (method.algorithm != chosen.name || method.simd != automatic.simd) all.push_back(method);
  }
  if (harness().vendor != nullptr)
    add_vendor_methods(all, harness().vendor->spmm_algorithms, Format::csr, true);
  for (Method& method : all) method.columns = 8;
  return all;
}

std::vector<Method> Products::spmm_methods(Format format) {
  std::vector<Method> all = plain_methods(format);
  const std::vector<Method> prepared = prepared_methods();
  all.insert(all.end(), prepared.begin(),
             format == Format::csr ? prepared.end() : prepared.begin() + 1);
  if (format != Format::csr) return all;
  const std::vector<Method> by_columns = layouts(harness().is_cpu, false);
  all.insert(all.end(), by_columns.begin(), by_columns.end());
  return all;
}

Spmm Products::whole_spmm(const HostMatrix& a, Op op, std::int64_t columns, std::int64_t batch) {
  const bool complex = harness().complex_vectors;
  return {whole_dense(batch, a.x_size(op), columns, complex, 2),
          whole_dense(batch, a.y_size(op), columns, complex, 3),
          op,
          complex ? Number(2, -1) : 2,
          complex ? Number(-0.5, 1) : -0.5,
          batch};
}

void Products::expect_spmm(SparseOperand& a, const Method& method, const Spmm& problem,
                           const Form& form, const Numbers& expected) {
  const auto before = [&] { return output_before(problem, form).items; };
  EXPECT_TRUE(is_right(run_spmm(a, problem, form), method, expected, before, harness().as_y))
      << method << "; op " << static_cast<int>(problem.op) << ", " << problem.b.cols
      << " columns, batches of " << problem.b.batch << ", " << problem.z.batch << " and "
      << problem.batch << "; " << form;
}

}  // namespace spalier::test::spmm_tests
