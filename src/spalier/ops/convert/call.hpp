// Checks a conversion, and runs it. Every one passes through strictly sorted CSR.
#pragma once

#include <spalier/ops/convert/from_dense.hpp>
#include <spalier/ops/convert/from_sparse.hpp>
#include <spalier/ops/convert/to_bsr.hpp>
#include <spalier/ops/convert/to_dense.hpp>
#include <spalier/ops/convert/to_ell.hpp>
#include <spalier/runtime/native_only.hpp>
#include <spalier/runtime/replay.hpp>

namespace spalier::detail::convert {

/// A sparse or a dense matrix, and its adaptors.
template <class Value, class Index>
struct ConversionSource {
  bool is_dense;
  MatrixRef<Value, Index> sparse;
  StridedMatrix<const Value> dense;
  Adaptors adaptors;

  std::int64_t rows() const { return extent(adaptors.op.transpose); }
  std::int64_t cols() const { return extent(!adaptors.op.transpose); }

  bool overlaps(const MatrixFootprint& other) const {
    return is_dense ? overlap(dense.footprint(), other) : sparse.overlaps(other);
  }

  std::string describe() const {
    return adaptors.name(is_dense ? join(adaptors.op.name(), " with A dense ", dense.rows, " x ",
                                         dense.cols, " of ", name_of(kind_of<Value>))
                                  : sparse.describe(adaptors.op));
  }

  /// The conversion to CSR in spalier-bench that is nearest to this one.
  const char* nearest_benchmark(bool transpose) const {
    if (is_dense) return dense.is_row_major() != transpose ? "from-dense" : "from-dense-by-columns";
    if (transpose != sparse.is_flipped()) return "transpose";
    return sparse.order == Order::sorted ? "from-coo" : "from-shuffled-coo";
  }

 private:
  std::int64_t extent(bool stored_cols) const {
    const std::int64_t height = is_dense ? dense.rows : sparse.rows;
    const std::int64_t width = is_dense ? dense.cols : sparse.cols;
    return adaptors.triangle ? min(height, width) : stored_cols ? width : height;
  }
};

/// The conversions to each format. Each waits.
template <class Exec, class Value, class Index>
struct Conversion {
  using Source = ConversionSource<Value, Index>;
  using Target = CsrTarget<Value, Index>;

  /// Converts to CSR, or with `by_columns` to the arrays of CSC.
  static Compressed<Value, Index> to_compressed(const Call& call, const Exec& exec,
                                                const Source& source, bool by_columns,
                                                const Target& target, const Options& options);
  /// Converts to COO. allocate_rows(count) gives the array of row indices.
  static void to_coo(const Call& call, const Exec& exec, const Source& source, const Target& target,
                     const std::function<Index*(std::int64_t)>& allocate_rows,
                     const Options& options);
  static void to_ell(const Call& call, const Exec& exec, const Source& source,
                     const EllTarget<Value, Index>& target, const Options& options);
  static void to_bsr(const Call& call, const Exec& exec, const Source& source, Block block,
                     const Target& target, const Options& options);
  /// Converts to CSR on the way to another format. The result may be the source itself.
  static Compressed<Value, Index> intermediate(const Call& call, const Exec& exec,
                                               const Source& source, const Options& options);

  template <class Out>
  static void to_dense(const Call& call, const Exec& exec, const Source& source,
                       const StridedMatrix<Out>& d, const Options& options) {
    if (d.rows != source.rows() || d.cols != source.cols()) {
      call.fail(ErrorCode::invalid_size,
                source.adaptors.triangle ? "the triangle" : source.adaptors.op.name(), " is ",
                source.rows(), " x ", source.cols(), ", but D is ", d.rows, " x ", d.cols);
    }
    if (folds_onto_itself({d.rows, d.row_stride}, {d.cols, d.col_stride}))
      call.fail(ErrorCode::invalid_value, "D has strides ", d.row_stride, " and ", d.col_stride,
                ", so its entries share memory");
    if (source.overlaps(d.footprint()))
      call.fail(ErrorCode::invalid_value, "D shares memory with the matrix");
    const Compressed<Value, Index> a = intermediate(call, exec, source, options);
    if constexpr (narrows<Out, Value>) {
      const MergedValues<Out, Value> values{
          {{a.csr.values, a.csr.nnz, 1}, {}, /*conjugated=*/false}, {}};
      check_range(call, exec, values, a.csr.nnz, as_pattern_ref(a.csr), a.csr.nnz,
                  /*names_position=*/false);
    }
    csr_to_dense(exec, a.csr, d);
    fence(exec, "spalier::to_dense");
  }

 private:
  static void replay(const Call& call, const Exec& exec, const Source& source,
                     const std::string& operation) {
    call.replay([&] {
      return named_command(
          "convert",
          source.is_dense ? save_dense(exec, source.dense)
                          : save_matrix(call, exec, source.sparse, {}, source.sparse.value_array()),
          join(" --op=", operation));
    });
  }
};

template <class Exec, class Value, class Index>
Compressed<Value, Index> Conversion<Exec, Value, Index>::to_compressed(
    const Call& call, const Exec& exec, const Source& source, bool by_columns, const Target& target,
    const Options& options) {
  check_native_only(call, options);
  call.trace([&] { return join(source.describe(), "; on ", Exec::name(), ": native"); });
  const Adaptors adaptors = by_columns ? source.adaptors.transposed() : source.adaptors;
  if (!target.may_be_source)
    replay(call, exec, source, source.nearest_benchmark(adaptors.op.transpose));
  Compressed<Value, Index> result =
      source.is_dense
          ? dense_to_csr(call, exec, source.dense, adaptors, target)
          : SparseToCsr<Exec, Value, Index>(call, exec, source.sparse, adaptors, target).run();
  fence(exec, "spalier::convert");
  return result;
}

template <class Exec, class Value, class Index>
Compressed<Value, Index> Conversion<Exec, Value, Index>::intermediate(const Call& call,
                                                                      const Exec& exec,
                                                                      const Source& source,
                                                                      const Options& options) {
  CsrViews<Value, Index, std::int64_t, typename Exec::memory_space> views;
  Target target = views.target(exec, Base::zero);
  target.may_be_source = true;
  return to_compressed(call, exec, source, /*by_columns=*/false, target, options);
}

template <class Exec, class Value, class Index>
void Conversion<Exec, Value, Index>::to_coo(
    const Call& call, const Exec& exec, const Source& source, const Target& target,
    const std::function<Index*(std::int64_t)>& allocate_rows, const Options& options) {
  replay(call, exec, source, "to-coo");
  Array<Index> kept_rows;
  Target compact = target;
  compact.kept_rows = &kept_rows;
  const Compressed<Value, Index> a =
      to_compressed(call, exec, source, /*by_columns=*/false, compact, options);
  expand_rows(exec, a.csr, allocate_rows(a.csr.nnz), a.csr.base(), kept_rows.data());
  fence(exec, "spalier::to_coo");
}

template <class Exec, class Value, class Index>
void Conversion<Exec, Value, Index>::to_ell(const Call& call, const Exec& exec,
                                            const Source& source,
                                            const EllTarget<Value, Index>& target,
                                            const Options& options) {
  replay(call, exec, source, "to-ell");
  const Compressed<Value, Index> a = intermediate(call, exec, source, options);
  csr_to_ell(call, exec, a.csr, target);
  fence(exec, "spalier::to_ell");
}

template <class Exec, class Value, class Index>
void Conversion<Exec, Value, Index>::to_bsr(const Call& call, const Exec& exec,
                                            const Source& source, Block block, const Target& target,
                                            const Options& options) {
  check_block(call.name(), block);
  if (source.rows() % block.height != 0 || source.cols() % block.width != 0) {
    call.fail(ErrorCode::invalid_size, "the matrix is ", source.rows(), " x ", source.cols(),
              ", which is no whole number of ", block.height, " x ", block.width, " blocks");
  }
  if (block.height == block.width)
    replay(call, exec, source, join("to-bsr --block=", block.height));
  csr_to_bsr(call, exec, intermediate(call, exec, source, options).csr, block, target);
}

}  // namespace spalier::detail::convert

namespace spalier::detail {
#define SPALIER_INSTANCES_OF_CONVERSION(linkage, Exec, Value, Index) \
  linkage template struct convert::Conversion<Exec, Value, Index>;
SPALIER_FOR_EACH_PRECOMPILED_TYPE(SPALIER_INSTANCES_OF_CONVERSION, extern)
}  // namespace spalier::detail
