// The entries of a matrix of any format and in any memory, one by one on the host. It has no
// template parameters, so the library holds it compiled.
#pragma once

#include <spalier/core/text_output.hpp>
#include <spalier/formats/matrix_ref.hpp>
#include <spalier/formats/selection.hpp>

#include <functional>
#include <vector>

namespace spalier::detail {

/// A matrix without its types.
struct UntypedMatrix : MatrixShape {
  Positions offsets = {};
  Positions indices = {};  ///< empty if dense; without offsets or row indices, a single row
  Positions row_indices = {};
  std::int64_t index_stride = 0;
  StridedMatrix<const unsigned char> values = {};  ///< strides count elements; null for a pattern
  ValueKind kind = ValueKind::real64;
  Adaptors adaptors = {};

  template <class Index>
  static UntypedMatrix of(const PatternRef<Index>& a, const Adaptors& its_adaptors) {
    const auto positions = [&](const Index* array) {
      return Positions{array, sizeof(Index) == 8, a.base()};
    };
    UntypedMatrix untyped{a, a.offsets, positions(a.indices), positions(a.row_indices),
                          a.index_stride};
    untyped.adaptors = its_adaptors;
    return untyped;
  }

  template <class Value>
  static UntypedMatrix of(const StridedMatrix<const Value>& dense) {
    return UntypedMatrix{{Format::csr, dense.rows, dense.cols, dense.rows * dense.cols}}.with(
        dense);
  }

  template <class Value>
  UntypedMatrix with(const StridedMatrix<const Value>& array) const {
    UntypedMatrix a = *this;
    a.values = {reinterpret_cast<const unsigned char*>(array.data), array.rows, array.cols,
                array.row_stride, array.col_stride};
    a.kind = kind_of<Value>;
    return a;
  }
};

/// Copies bytes to the host, and waits.
using ReadBytes = std::function<void(const unsigned char*, unsigned char*, std::int64_t)>;

class HostEntries {
 public:
  /// Copies the arrays with `read`. If that is empty, they are used where they lie.
  HostEntries(const UntypedMatrix& source, const ReadBytes& read);

  /// The source's pattern, on the host's arrays.
  template <class Index>
  PatternRef<Index> on_host(PatternRef<Index> source) const {
    source.offsets = a_.offsets;
    source.indices = static_cast<const Index*>(a_.indices.data);
    source.row_indices = static_cast<const Index*>(a_.row_indices.data);
    return source;
  }

  /// Gets a row, a column, and the address of the stored value, which is null for a 1.
  using Visit = std::function<void(std::int64_t, std::int64_t, const unsigned char*)>;

  /// Visits the entries of a checked matrix in the order of storage, at the places that its
  /// adaptors give them, and then a unit diagonal. Of a dense matrix, it visits those that are not
  /// zero.
  void each_entry(const Visit& visit) const;

  /// Writes those entries as a coordinate file; a triangle that is mirrored, as the lower one of a
  /// symmetric or Hermitian file. With `reversed`, rows and columns count from the end.
  void write_coordinates(const TextSink& sink, bool reversed = false) const;
  /// Writes all of a dense matrix as an array file.
  void write_array(const TextSink& sink) const;

 private:
  std::int64_t lines() const { return a_.is_flipped() ? a_.cols : a_.rows / a_.block.height; }
  int block_size() const { return a_.block.height * a_.block.width; }
  const unsigned char* value_at(std::int64_t i, std::int64_t j = 0) const;
  /// These two visit the entries as they are stored, so CSC gives its transpose.
  void each_stored(const Visit& visit) const;
  void each_compressed(const Visit& visit) const;

  UntypedMatrix a_;
  std::vector<Array<unsigned char>> copies_;
};

}  // namespace spalier::detail
