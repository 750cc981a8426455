// The one form that a batch of dense matrices takes inside the library, whatever the rank and
// layout of its View. A single matrix is a batch of one.
#pragma once

#include <spalier/core/dense.hpp>
#include <spalier/portable/divisor.hpp>

namespace spalier::detail {

/// Where each member of a batch begins. In a batch of one, every member is that one.
class BatchAxes {
 public:
  /// A View has at most eight dimensions.
  static constexpr int most = 6;

  BatchAxes() = default;

  /// Members that lie `stride` elements apart.
  BatchAxes(int count, std::int64_t stride) : count_(count) { append({count, stride}); }

  /// Takes the members from the leading dimensions of a View. Throws `overflow` beyond 2^31 - 1
  /// members.
  BatchAxes(const Call& call, const char* name, const Axis* leading, int rank);

  KOKKOS_FORCEINLINE_FUNCTION int count() const { return count_; }

  KOKKOS_FORCEINLINE_FUNCTION std::int64_t offset(int member) const {
    std::int64_t elements = 0;
    SPALIER_UNROLL
    for (int i = 0; i < most; ++i) {
      if (i + 1 >= rank_) return elements + member * strides_[i];
      const int slower = extents_[i].divide(member);
      elements += (member - slower * extents_[i].value()) * strides_[i];
      member = slower;
    }
    return elements;
  }

  /// The number of dimensions that are left when those that continue each other are merged, fastest
  /// first.
  int rank() const { return rank_; }
  Axis axis(int i) const { return {extents_[i].value(), strides_[i]}; }

 private:
  void append(Axis slower);

  int count_ = 1;
  int rank_ = 0;
  Divisor extents_[most];
  std::int64_t strides_[most] = {};
};

/// The bytes of an array of any rank.
class BatchFootprint {
 public:
  BatchFootprint(const void* first, std::int64_t element_size, Axis rows, Axis cols,
                 const BatchAxes& members);

  /// Whether the two share an element. Interleaved arrays do not.
  bool overlaps(const MatrixFootprint& other) const;
  bool overlaps(const BatchFootprint& other) const;

  /// Whether both are the same elements in the same order.
  bool coincides_with(const BatchFootprint& other) const;

  /// Whether any two of its dimensions lead to the same element.
  bool folds() const;

  /// Whether every member begins at a multiple of that many bytes.
  bool is_aligned_to(std::int64_t bytes) const;

 private:
  struct Piece;

  /// Whether it lies wholly outside some bytes, which settles most cases at once.
  bool is_outside(const void* first, std::int64_t bytes) const;

  const char* first_;
  std::int64_t size_;
  int rank_;
  // NOLINTNEXTLINE(modernize-use-default-member-init): it takes any list for a constant
  Axis axes_[BatchAxes::most + 2];
  std::int64_t bytes_;  ///< from the first element to the end of the last; 0 if empty
};

/// A batch of dense matrices. The base class is its first member.
template <class T>
struct DenseBatch : StridedMatrix<T> {
  BatchAxes members = {};

  KOKKOS_FORCEINLINE_FUNCTION StridedMatrix<T> member(int i) const {
    return {this->data + members.offset(i), this->rows, this->cols, this->row_stride,
            this->col_stride};
  }

  DenseBatch transposed() const {
    return {{this->data, this->cols, this->rows, this->col_stride,
             this->rows > 1 ? this->row_stride : 1},
            members};
  }

  DenseBatch columns(std::int64_t first, std::int64_t count) const {
    return {{this->data + first * this->col_stride, this->rows, count, this->row_stride,
             this->col_stride},
            members};
  }

  Strided<T> column(int i, std::int64_t j) const {
    return {member(i).data + j * this->col_stride, this->rows,
            this->rows > 1 ? this->row_stride : 1};
  }

  bool is_empty() const { return this->rows == 0 || this->cols == 0 || members.count() == 0; }
  bool has_contiguous_rows() const { return this->col_stride == 1 || this->cols <= 1; }

  /// Whether each row is a whole number of aligned chunks of `length` elements.
  bool is_in_chunks_of(int length) const {
    return length == 1 || (this->col_stride == 1 && this->cols % length == 0 &&
                           (this->rows <= 1 || this->row_stride % length == 0) &&
                           footprint().is_aligned_to(length * std::int64_t{sizeof(T)}));
  }

  BatchFootprint footprint() const {
    return {this->data,
            sizeof(T),
            {this->rows, this->row_stride},
            {this->cols, this->col_stride},
            members};
  }
};

/// Whether V is a View of rank 2 or more, of a value type, that kernels on Exec can read.
template <class Exec, class V>
constexpr bool is_batch_for() {
  return is_input_for<Exec, V, max(view_rank<V>(), 2)>();
}

/// Checks a View, and describes it as a batch. T is the View's value type, with or without const.
template <class T, class V>
DenseBatch<T> as_dense_batch(const Call& call, const char* name, const V& view) {
  check_view(call.name(), name, view);
  constexpr int leading = view_rank<V>() - 2;
  Axis axes[leading + 2];
  for (int i = 0; i < leading + 2; ++i)
    axes[i] = {static_cast<std::int64_t>(view.extent(i)),
               static_cast<std::int64_t>(view.stride(i))};
  const Axis rows = axes[leading];
  const Axis cols = axes[leading + 1];
  return {{view.data(), rows.extent, cols.extent, rows.stride, cols.extent > 1 ? cols.stride : 1},
          BatchAxes(call, name, axes, leading)};
}

/// Describes a batch for the trace.
template <class T>
std::string describe_batch(const char* name, const DenseBatch<T>& batch) {
  return join(name, " ", batch.members.count() == 1 ? "" : join(batch.members.count(), " times "),
              batch.rows, " x ", batch.cols, " of ", name_of(kind_of<std::remove_const_t<T>>),
              " with strides ", batch.row_stride, " and ", batch.col_stride);
}

}  // namespace spalier::detail
