// What Spalier needs of a vendor's sparse library: a few facts, and a table of calls without types.
// Every decision is made from these in shared code (vendor_spmv.hpp), so a vendor adds no logic.
#pragma once

#include <spalier/formats/csr_ref.hpp>

#include <memory>
#include <vector>

namespace spalier::detail {

/// Strictly sorted CSR, with entries.
struct VendorCsr {
  std::int64_t rows;
  std::int64_t cols;
  std::int64_t nnz;
  Positions offsets;
  const void* indices;
  bool wide_indices;
  const void* values;
  ValueKind kind;
};

template <class Value, class Index>
VendorCsr as_vendor_csr(const CsrRef<Value, Index>& a) {
  return {a.rows,   a.cols,        a.nnz, a.offsets, a.indices, sizeof(Index) == 8,
          a.values, kind_of<Value>};
}

/// Scalars and contiguous vectors, all of the matrix's value type.
struct VendorOperands {
  const void* alpha;
  const void* beta;
  bool scalars_on_device;
  const void* x;
  void* y;
};

enum class VendorOperation { none, transpose, adjoint };

struct VendorAlgorithm {
  const char* name;   ///< in Options::algorithm
  int code;           ///< the vendor's own number for it
  bool reproducible;  ///< when the matrix is not transposed
};

struct VendorFacts {
  const char* name;
  std::vector<VendorAlgorithm> spmv_algorithms;  ///< the default first
  int alignment;                                 ///< of every array, in bytes
  bool mixes_index_widths;
  /// Where Backend::automatic takes the vendor.
  bool preferred_plain;
  bool preferred_plain_transposed;
  bool preferred_prepared;
};

/// A failed call throws `vendor_failure`, or `out_of_memory`.
class VendorLibrary {
 public:
  /// One of the vendor's handles or descriptors, with the call that destroys it.
  using Object = std::shared_ptr<void>;

  enum class Stage { buffer_size, preprocess, compute };

  struct Spmv {
    void* descriptor;
    const VendorCsr& matrix;
    VendorOperation operation;
    int algorithm;
    const VendorOperands& operands;
    void* buffer;
  };

  virtual ~VendorLibrary() = default;
  virtual const VendorFacts& facts() const = 0;
  /// A handle whose calls go to the given stream.
  virtual Object create_handle(QueueId queue) const = 0;
  virtual Object describe(const VendorCsr& matrix) const = 0;
  /// Returns the bytes of the buffer in the stage that asks for them.
  virtual std::int64_t spmv(Stage stage, void* handle, const Spmv& call) const = 0;
};

/// Specialised for each execution space that has a vendor's library.
template <class Exec>
struct Vendor {
  static constexpr bool exists = false;
  static const VendorLibrary* library() { return nullptr; }
};

}  // namespace spalier::detail
