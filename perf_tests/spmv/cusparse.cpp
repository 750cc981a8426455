// cuSPARSE's SpMV, called directly, with each of its algorithms for a format. Descriptors and
// buffers are made once, even for the plain product, so that a timed call is cusparseSpMV alone.
#include "driver/libraries/cusparse.hpp"
#include "spmv/operands.hpp"

namespace spalier::bench {
namespace {

/// A way for cuSPARSE to hold and multiply a matrix.
struct Way {
  std::string name;
  cusparseSpMVAlg_t algorithm;
  std::function<SparseDescriptor()> describe;  ///< also keeps any arrays of its own alive
};

std::vector<Way> compressed_ways(const std::function<SparseDescriptor()>& describe) {
  return {{"CSR_ALG1", CUSPARSE_SPMV_CSR_ALG1, describe},
          {"CSR_ALG2", CUSPARSE_SPMV_CSR_ALG2, describe}};
}

template <class Value>
std::vector<Way> ways_for(const CsrMatrix<Value>& a, const Product<Value>& /*product*/) {
  return compressed_ways([=] { return describe_sparse(a); });
}

template <class Value>
std::vector<Way> ways_for(const CscMatrix<Value>& a, const Product<Value>& /*product*/) {
  return compressed_ways([=] { return describe_sparse(a); });
}

template <class Value>
std::vector<Way> ways_for(const CooMatrix<Value>& a, const Product<Value>& /*product*/) {
  if (a.order() != Order::sorted) return {};  // it needs COO in order of row
  const auto describe = [=] { return describe_sparse(a); };
  return {{"COO_ALG1", CUSPARSE_SPMV_COO_ALG1, describe},
          {"COO_ALG2", CUSPARSE_SPMV_COO_ALG2, describe}};
}

#if CUSPARSE_VERSION >= 12102
/// `sliced` holds the entries of `a`.
template <class Value>
Way sliced_way(const CsrMatrix<Value>& a, const SlicedEll<Value>& sliced) {
  const auto describe = [a, sliced] {
    const SparseDescriptor matrix = describe_sparse(a, sliced);
    using Owner = std::pair<SparseDescriptor, SlicedEll<Value>>;
    return SparseDescriptor(std::make_shared<Owner>(matrix, sliced), matrix.get());
  };
  return {detail::join("SELL_ALG1, slices of ", sliced.height), CUSPARSE_SPMV_SELL_ALG1, describe};
}
#endif

/// Its only ELL is sliced.
template <class Value>
std::vector<Way> ways_for(const EllMatrix<Value>& /*a*/,
                          [[maybe_unused]] const Product<Value>& product) {
  std::vector<Way> ways;
#if CUSPARSE_VERSION >= 12102
  for (const int height : {32, 128, 1024})
    ways.push_back(sliced_way(product.a, to_sliced_ell(product.a, height)));
#endif
  return ways;
}

template <class Value>
std::vector<Way> ways_for([[maybe_unused]] const BsrMatrix<Value>& a,
                          const Product<Value>& product) {
  if (product.op != Op::normal) return {};  // it cannot transpose BSR
  std::vector<Way> ways;
#if CUSPARSE_VERSION >= 12603
  ways.push_back({"BSR_ALG1", CUSPARSE_SPMV_BSR_ALG1, [=] { return describe_sparse(a); }});
#endif
  return ways;
}

template <class Value>
Runner set_up(const Handle& handle, const Way& way, Op op, const Product<Value>& product,
              [[maybe_unused]] bool preprocess) {
  const cusparseOperation_t operation = operation_of<Value>(op);
  using Vector = std::shared_ptr<cusparseDnVecDescr>;
  std::vector<std::pair<Vector, Vector>> vectors;
  for (int j = 0; j < product.vectors; ++j)
    vectors.emplace_back(describe_dense(product.x_at(j), product.explicit_op.cols()),
                         describe_dense(product.y_at(j), product.explicit_op.rows()));
  const auto call = [=, a = way.describe()](auto function, int j, auto last) {
    const Value one(1);
    const Value zero(0);
    check(function(handle.get(), operation, &one, a.get(), vectors[j].first.get(), &zero,
                   vectors[j].second.get(), cuda_type<Value>, way.algorithm, last));
  };
  std::size_t bytes = 0;
  call(cusparseSpMV_bufferSize, 0, &bytes);
  const detail::Array<char> buffer = new_buffer(bytes);
#if CUSPARSE_VERSION >= 12300
  if (preprocess) call(cusparseSpMV_preprocess, 0, buffer.data());
#endif
  return {[call, buffer, count = product.vectors] {
            for (int j = 0; j < count; ++j) call(cusparseSpMV, j, buffer.data());
          },
          "cuSPARSE " + way.name, static_cast<double>(bytes)};
}

/// Spalier's prepared copy has a layout of its own choice, so cuSPARSE may convert CSR too. That is
/// part of its set-up. As for CSR's "explicit", making op(A) is not.
template <class Value>
void add_sliced_ell([[maybe_unused]] const Handle& handle,
                    [[maybe_unused]] const Product<Value>& product,
                    [[maybe_unused]] std::vector<Contender>& contenders) {
#if CUSPARSE_VERSION >= 12102
  const auto convert = [handle, product] {
    constexpr int warp = 32;
    const CsrMatrix<Value>& a = product.explicit_op;
    const SlicedEll<Value> sliced = to_sliced_ell(a, warp, most_useful_slots(a.nnz()));
    Runner runner = set_up(handle, sliced_way(a, sliced), Op::normal, product, true);
    runner.bytes += static_cast<double>(sliced.bytes());
    return runner;
  };
  contenders.push_back(
      {"vendor", product.op == Op::normal ? "sell" : "explicit-sell", convert, "SELL_ALG1"});
#endif
}

/// Its older call for blocks.
Runner set_up_bsrmv(const Handle& handle, const BsrMatrix<double>& a,
                    const Product<double>& product) {
  cusparseMatDescr_t raw = nullptr;
  check(cusparseCreateMatDescr(&raw));
  return {
      [=, general = std::shared_ptr<cusparseMatDescr>(raw, cusparseDestroyMatDescr)] {
        const double one = 1;
        const double zero = 0;
        check(cusparseDbsrmv(
            handle.get(), a.block().row_major ? CUSPARSE_DIRECTION_ROW : CUSPARSE_DIRECTION_COLUMN,
            CUSPARSE_OPERATION_NON_TRANSPOSE, static_cast<int>(a.block_rows()),
            static_cast<int>(a.block_cols()), static_cast<int>(a.blocks()), &one, general.get(),
            a.values().data(), a.offsets().data(), a.indices().data(), a.block().height,
            product.x.data(), &zero, product.y.data()));
      },
      "cusparseDbsrmv"};
}

}  // namespace

template <class Value>
void add_cusparse(const Product<Value>& product, std::vector<Contender>& contenders) {
  const Handle handle = new_handle();
  const auto add = [&](const std::string& mode, const std::vector<Way>& ways, Op op) {
    for (const Way& way : ways)
      contenders.push_back({"vendor", mode,
                            [=] { return set_up(handle, way, op, product, mode != "plain"); },
                            way.name});
  };
  const std::vector<Way> ways =
      std::visit([&](const auto& a) { return ways_for(a, product); }, product.stored);
  add("prepared", ways, product.op);
  add("plain", ways, product.op);
  if (std::holds_alternative<CsrMatrix<Value>>(product.stored)) {
    if (product.op != Op::normal)
      add("explicit", ways_for(product.explicit_op, product), Op::normal);
    add_sliced_ell(handle, product, contenders);
  }
  if constexpr (std::is_same_v<Value, double>) {
    const auto* const blocks = std::get_if<BsrMatrix<double>>(&product.stored);
    if (blocks != nullptr && product.op == Op::normal)
      contenders.push_back(
          {"vendor", "plain", [=, a = *blocks] { return set_up_bsrmv(handle, a, product); }});
  }
}

// SpMM calls it too, so it is built for the types of every operation.
#define INSTANTIATE(Value) \
  template void add_cusparse(const Product<Value>&, std::vector<Contender>&);
SPALIER_BENCH_TYPES(INSTANTIATE)
#undef INSTANTIATE

}  // namespace spalier::bench
