// read_matrix_market, read_matrix_market_dense and write_matrix_market: sparse and dense matrices,
// from and to files.
#pragma once

#include <spalier/io/entries.hpp>
#include <spalier/io/host_entries.hpp>
#include <spalier/io/real_bits.hpp>
#include <spalier/io/unpack.hpp>
#include <spalier/kernels/check/pattern.hpp>
#include <spalier/portable/host_memory.hpp>

namespace spalier {
namespace detail {

inline constexpr const char* stream_name = "<stream>";

/// Half precision is read as double, so that repeats are summed before they are rounded.
template <class Value>
using RealToRead = std::conditional_t<is_half<RealOf<Value>>, double, RealOf<Value>>;

/// Throws `overflow` if the value does not fit half precision.
template <class Value, class Entry>
Value value_of(const Entry& entry, const std::string& name) {
  using Real = RealToRead<Value>;
  std::conditional_t<is_complex<Value>, Kokkos::complex<Real>, Real> read;
  std::memcpy(static_cast<void*>(&read), entry.value, sizeof(read));
  const Value value = value_cast<Value>(read);
  for (int part = 0; is_half<RealOf<Value>> && part < parts_in<Value>; ++part) {
    if (!became_infinite(entry.value[part], part_of(value, part))) continue;
    fail(ErrorCode::overflow, name, ": the value at (", entry.row + 1, ", ", entry.column + 1,
         ") is too large for ", name_of(kind_of<Value>));
  }
  return value;
}

template <class Value, class Index, class Offset>
CsrMatrix<Value, Index, Offset, Kokkos::HostSpace> read_typed(std::istream& stream,
                                                              const std::string& name,
                                                              const Options& options) {
  const Call call("read_matrix_market", options);
  const DefaultArithmetic arithmetic;
  const auto file = read_entries<RealToRead<Value>, parts_in<Value>, SignedIndex<Index>>(
      stream, name, sizeof(Offset));
  const auto nnz = static_cast<std::int64_t>(file.entries.size());
  const int base = number_of(options.base);
  if (nnz > max_entries<Offset>(options.base)) {
    fail(ErrorCode::overflow, name, ": ", nnz, " entries need 64-bit offsets");
  }
  const auto offsets = allocate_view<Offset>("spalier::offsets", OnHost(), file.rows + 1);
  const auto indices = allocate_view<Index>("spalier::indices", OnHost(), nnz);
  const auto values = allocate_view<Value>("spalier::values", OnHost(), nnz);
  std::int64_t row = 0;
  for (std::int64_t k = 0; k < nnz; ++k) {
    const auto& entry = file.entries[k];
    while (row <= entry.row) offsets(row++) = static_cast<Offset>(k + base);
    indices(k) = static_cast<Index>(entry.column + base);
    values(k) = value_of<Value>(entry, name);
  }
  while (row <= file.rows) offsets(row++) = static_cast<Offset>(nnz + base);
  CsrMatrix matrix(file.rows, file.cols, offsets, indices, values, options.base, Order::sorted);
  call.trace([&] { return join(name, " gives ", as_ref(matrix).describe()); });
  return matrix;
}

template <class Value, class Index, class Offset>
CsrMatrix<Value, Index, Offset, Kokkos::HostSpace> read_csr(std::istream& stream,
                                                            const std::string& name,
                                                            const Options& options) {
  if constexpr (is_value<std::remove_const_t<Value>> && is_index<Index> && is_index<Offset>) {
    return read_typed<std::remove_const_t<Value>, Index, Offset>(stream, name, options);
  } else {
    return {};  // CsrMatrix has stopped compilation
  }
}

template <class Value>
using DenseOnHost =
    Kokkos::View<Value**, Kokkos::DefaultExecutionSpace::array_layout, Kokkos::HostSpace>;

template <class Value>
auto read_dense([[maybe_unused]] std::istream& stream, [[maybe_unused]] const std::string& name,
                [[maybe_unused]] const Options& options) {
  static_assert(is_value<Value>,
                "spalier::read_matrix_market_dense<Value>: Value must be float, double, half_t, "
                "bhalf_t, ComplexHalf or a Kokkos::complex (not a std::complex)");
  if constexpr (is_value<Value>) {
    const Call call("read_matrix_market_dense", options);
    const DefaultArithmetic arithmetic;
    const auto file = read_entries<RealToRead<Value>, parts_in<Value>, std::int64_t>(
        stream, name, sizeof(Value), NegativeZeros::kept);
    if (file.rows > 0 &&
        file.cols > host_memory_bytes() / std::int64_t{sizeof(Value)} / file.rows) {
      fail(ErrorCode::out_of_memory, name, ": a dense matrix takes ", file.rows, " x ", file.cols,
           " x ", sizeof(Value), " bytes, but the host's memory is ", host_memory_bytes(),
           " bytes");
    }
    auto dense = allocate_as<DenseOnHost<Value>>("spalier::dense", OnHost(), file.rows, file.cols);
    if (dense.size() > 0)
      std::memset(static_cast<void*>(dense.data()), 0, dense.span() * sizeof(Value));
    for (const auto& entry : file.entries)
      dense(entry.row, entry.column) = value_of<Value>(entry, name);
    call.trace([&] { return join(name, " gives ", file.rows, " x ", file.cols, " values"); });
    return dense;
  }
}

/// Copies from that memory to the host, after all work of every instance. Empty for the host's own.
template <class Memory>
ReadBytes reader_of() {
  if constexpr (std::is_same_v<Memory, Kokkos::HostSpace>) {
    return {};
  } else {
    return [](const unsigned char* from, unsigned char* to, std::int64_t bytes) {
      Kokkos::deep_copy(as_bytes<Kokkos::HostSpace>(to, bytes), as_bytes<Memory>(from, bytes));
    };
  }
}

template <class M>
constexpr bool is_dense_to_write() {
  if constexpr (view_rank<M>() == 1 || view_rank<M>() == 2) {
    return is_value<typename M::non_const_value_type>;
  } else {
    return false;
  }
}

template <class Target, class M>
void write_any(Target& target, const std::string& name, const M& matrix) {
  using Host = Kokkos::DefaultHostExecutionSpace;
  using Plain = Unwrapped<M>;
  static_assert(
      is_matrix<Plain> || is_dense_to_write<M>(),
      "spalier::write_matrix_market takes a sparse matrix that is not prepared, or a View of "
      "rank 1 or 2 and of a value type (Kokkos::complex, not std::complex) without adaptors");
  const Call call("write_matrix_market");
  if constexpr (is_matrix<Plain>) {
    auto a = as_ref(stored(whole_of(matrix)));
    a.order = Order::unknown;  // the file makes no such promise
    const HostEntries entries(UntypedMatrix::of(a, adaptors_of(matrix)).with(a.value_array()),
                              reader_of<typename Plain::memory_space>());
    PatternCheck<Host, IndexOf<Plain>>::run(call, Host(), entries.on_host(a));
    call.trace([&] { return join(a.describe(adaptors_of(matrix).op), "; to ", name); });
    write_text(target, [&](const TextSink& sink) { entries.write_coordinates(sink); });
  } else if constexpr (is_dense_to_write<M>()) {
    StridedMatrix<typename M::const_value_type> dense;
    if constexpr (view_rank<M>() == 1) {
      dense = as_column(as_input(call, "the View", matrix));
    } else {
      dense = as_strided_matrix<typename M::const_value_type>(call, "the View", matrix);
    }
    const HostEntries entries(UntypedMatrix::of(dense), reader_of<typename M::memory_space>());
    call.trace([&] { return join(dense.rows, " x ", dense.cols, " values; to ", name); });
    write_text(target, [&](const TextSink& sink) { entries.write_array(sink); });
  }
}

}  // namespace detail

/// Reads a Matrix Market file into a sorted CSR matrix in host memory, with the symmetry unfolded
/// and repeats summed, and with the base of `options`. With libarchive the file may be packed by
/// gzip, xz, bzip2, zstd, tar or zip, and is refused if it is damaged.
///
/// Throws `bad_file` with the file's name, the line and the cause, `overflow` if a number does not
/// fit its type, `out_of_memory`, and `not_supported` for a packed file in a build without
/// libarchive. It runs on the host, and is done when it returns.
template <class Value, class Index = int, class Offset = Index>
CsrMatrix<Value, Index, Offset, Kokkos::HostSpace> read_matrix_market(const std::string& path,
                                                                      const Options& options = {}) {
  std::ifstream stream = detail::open_for_reading(path);
  return detail::read_csr<Value, Index, Offset>(stream, path, options);
}

/// Reads from a stream, to its end, and is otherwise like the form above.
template <class Value, class Index = int, class Offset = Index>
CsrMatrix<Value, Index, Offset, Kokkos::HostSpace> read_matrix_market(std::istream& stream,
                                                                      const Options& options = {}) {
  return detail::read_csr<Value, Index, Offset>(stream, detail::stream_name, options);
}

/// Reads a Matrix Market file, such as a right-hand side, into a rank-2 View of Value in host
/// memory. A vector is one column. The View has the layout of the default execution space, so that
/// deep_copy takes it there. The file may be an array or a coordinate file, whose other entries are
/// 0.
///
/// It takes the same files as `read_matrix_market`, and throws as that does.
template <class Value>
auto read_matrix_market_dense(const std::string& path, const Options& options = {}) {
  std::ifstream stream = detail::open_for_reading(path);
  return detail::read_dense<Value>(stream, path, options);
}

/// Reads from a stream, to its end, and is otherwise like the form above.
template <class Value>
auto read_matrix_market_dense(std::istream& stream, const Options& options = {}) {
  return detail::read_dense<Value>(stream, detail::stream_name, options);
}

/// Reads a file's head, for a program that picks its value type by the file. A packed file is
/// checked to its end. Throws `bad_file`.
inline MatrixMarketInfo read_matrix_market_info(const std::string& path) {
  std::ifstream stream = detail::open_for_reading(path);
  return detail::read_info(stream, path);
}

/// Writes a matrix as a file whose values read back bit for bit. It is a general one, unless the
/// matrix is `symmetric` or `hermitian`. A sparse matrix, of any format and with any adaptors,
/// gives a coordinate file with every stored entry. A View of rank 1 or 2 gives an array. Either
/// may lie in any memory space. A failure leaves the old file whole, and the new one keeps its
/// owner, permissions and links.
///
/// Throws `invalid_pattern` as `validate` does, `bad_file`, and `not_supported` if the name is that
/// of a packed file. Waits.
template <class Matrix>
void write_matrix_market(const std::string& path, const Matrix& A,
                         const Options& /*options*/ = {}) {
  if (detail::unpacker_of(path) != nullptr) {
    detail::fail(ErrorCode::not_supported, path,
                 ": Spalier writes plain text; name the file .mtx and pack it afterwards");
  }
  detail::write_any(path, path, A);
}

/// Writes the same text to a stream. Throws `invalid_pattern` or `bad_file`. Waits.
template <class Matrix>
void write_matrix_market(std::ostream& stream, const Matrix& A, const Options& /*options*/ = {}) {
  detail::write_any(stream, detail::stream_name, A);
}

}  // namespace spalier
