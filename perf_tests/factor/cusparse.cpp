// cuSPARSE's csrilu02 and csric02, which factor a copy of the values in place, and its SpSV.
#include "driver/libraries/cusparse.hpp"
#include "factor/operands.hpp"
#include "solve/operands.hpp"

#include <spalier/convert.hpp>

namespace spalier::bench {
namespace {

/// The two factorisations have the same calls under other names.
template <class Info>
struct FactorCalls {
  const char* name;
  cusparseStatus_t (*create)(Info**);
  cusparseStatus_t (*destroy)(Info*);
  cusparseStatus_t (*buffer_size)(cusparseHandle_t, int, int, cusparseMatDescr_t, double*,
                                  const int*, const int*, Info*, int*);
  cusparseStatus_t (*analyse)(cusparseHandle_t, int, int, cusparseMatDescr_t, const double*,
                              const int*, const int*, Info*, cusparseSolvePolicy_t, void*);
  cusparseStatus_t (*factor)(cusparseHandle_t, int, int, cusparseMatDescr_t, double*, const int*,
                             const int*, Info*, cusparseSolvePolicy_t, void*);
};

template <class Info>
void add_factors(const FactorCalls<Info>& calls, const char* mode, const CsrMatrix<double>& a,
                 SolveForm first, SolveForm second, const Factoring<double>& task,
                 std::vector<Contender>& contenders) {
  const CsrMatrix<double> factors = a.with_values(new_array<double>(a.nnz()));
  const Kokkos::View<double*> between = new_array<double>(a.rows());
  std::vector<Contender> solves;
  add_cusparse(VectorSolve<double>{factors, first, task.b, between}, solves);
  add_cusparse(VectorSolve<double>{factors, second, between, task.x}, solves);
  const auto set_up = [=, handle = new_handle()] {
    cusparseMatDescr_t raw_kind = nullptr;
    check(cusparseCreateMatDescr(&raw_kind));
    const std::shared_ptr<cusparseMatDescr> kind(raw_kind, cusparseDestroyMatDescr);
    Info* raw_info = nullptr;
    check(calls.create(&raw_info));
    const std::shared_ptr<Info> info(raw_info, calls.destroy);
    const auto call = [handle, factors, kind, info](auto function, auto... last) {
      check(function(handle.get(), static_cast<int>(factors.rows()),
                     static_cast<int>(factors.nnz()), kind.get(), factors.values().data(),
                     factors.offsets().data(), factors.indices().data(), info.get(), last...));
    };
    int bytes = 0;
    call(calls.buffer_size, &bytes);
    const detail::Array<char> buffer = new_buffer(bytes);
    call(calls.analyse, CUSPARSE_SOLVE_POLICY_USE_LEVEL, buffer.data());
    const auto numeric = [call, a, factors, buffer, factor = calls.factor] {
      Kokkos::deep_copy(Exec(), factors.values(), a.values());
      call(factor, CUSPARSE_SOLVE_POLICY_USE_LEVEL, buffer.data());
    };
    numeric();
    return with_both_solves(calls.name, numeric, bytes + 8.0 * a.nnz(), solves[0], solves[1]);
  };
  contenders.push_back({"vendor", mode, set_up, calls.name});
}

}  // namespace

void add_cusparse(const Factoring<double>& task, std::vector<Contender>& contenders) {
  if (task.recipe.fill > 0) return;
  if (task.is_cholesky()) {
    const FactorCalls<csric02Info> ic{"csric02",
                                      cusparseCreateCsric02Info,
                                      cusparseDestroyCsric02Info,
                                      cusparseDcsric02_bufferSize,
                                      cusparseDcsric02_analysis,
                                      cusparseDcsric02};
    add_factors(ic, "prepared", to_csr(Exec(), lower(task.a)), {false, Op::normal},
                {false, Op::transposed}, task, contenders);
  }
  const FactorCalls<csrilu02Info> ilu{"csrilu02",
                                      cusparseCreateCsrilu02Info,
                                      cusparseDestroyCsrilu02Info,
                                      cusparseDcsrilu02_bufferSize,
                                      cusparseDcsrilu02_analysis,
                                      cusparseDcsrilu02};
  add_factors(ilu, task.is_cholesky() ? "by-ilu" : "prepared", task.a,
              {false, Op::normal, /*is_unit=*/true}, {true, Op::normal}, task, contenders);
}

}  // namespace spalier::bench
