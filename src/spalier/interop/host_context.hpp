// HostContext: products of operands that lie on the host, run on any execution space.
#pragma once

#include <spalier/interop/call_mutex.hpp>
#include <spalier/interop/device_buffers.hpp>
#include <spalier/spmm.hpp>
#include <spalier/spmv.hpp>

namespace spalier {
namespace detail {

/// How HostContext takes an operand of type M, and makes a result like it. This serves Spalier's
/// formats and Views; eigen.hpp adds Eigen's types.
template <class M, class = void>
struct HostOperand {
  /// Calls use(the operand as a format or a View, with any adaptors).
  template <class Use>
  static decltype(auto) visit(const M& operand, const Use& use) {
    return use(operand);
  }

  static const M& output(const M& view) { return view; }

  template <class Value>
  static auto make(std::int64_t rows, [[maybe_unused]] std::int64_t cols) {
    using Layout = std::conditional_t<std::is_same_v<typename M::array_layout, Kokkos::LayoutLeft>,
                                      Kokkos::LayoutLeft, Kokkos::LayoutRight>;
    if constexpr (view_rank<M>() == 1) {
      return allocate_view<Value>("spalier::HostContext::result", OnHost(), rows);
    } else {
      return allocate_as<Kokkos::View<Value**, Layout, Kokkos::HostSpace>>(
          "spalier::HostContext::result", OnHost(), rows, cols);
    }
  }
};

/// A matrix under adaptors.
template <class M>
struct HostOperand<M, std::enable_if_t<!std::is_same_v<M, Unwrapped<M>>>>
    : HostOperand<Unwrapped<M>> {
  template <class Use>
  static decltype(auto) visit(const M& operand, const Use& use) {
    return HostOperand<Unwrapped<M>>::visit(stored(whole_of(operand)), [&](const auto& inner) {
      return use(with_adaptors_of(operand, [&](const auto& /*stored*/) { return inner; }));
    });
  }
};

template <class View>
StridedMatrix<typename View::value_type> as_vector_or_matrix(const View& view) {
  if constexpr (view_rank<View>() == 1) {
    return as_column(strided_vector_of(view));
  } else {
    return strided_matrix_of<typename View::value_type>(view);
  }
}

/// Throws `invalid_value` for entries on a null pointer, or that run backwards through memory.
template <class T>
void check_host_memory(const char* function, const char* name, const StridedMatrix<T>& a) {
  if (a.rows == 0 || a.cols == 0) return;
  if (a.data == nullptr)
    fail(ErrorCode::invalid_value, function, ": ", name, " has entries, but its pointer is null");
  if ((a.rows > 1 && a.row_stride < 0) || (a.cols > 1 && a.col_stride < 0))
    fail(ErrorCode::invalid_value, function, ": ", name, " has a negative stride");
}

/// A GPU's product cannot check the offsets' ends without waiting, but the host can.
template <class Index>
void check_window_on_host(const PatternRef<Index>& a) {
  const CsrPattern<Index> lines = a.compressed();
  if (a.offsets.empty() || lines.window().is_within(lines.nnz)) return;
  fail(ErrorCode::invalid_pattern, "HostContext::multiply: the offsets run from ",
       lines.window().begin + a.base(), " to ", lines.window().end + a.base(),
       ", which is past the arrays of ", lines.nnz, " entries");
}

template <int rank, class Memory, class T>
auto as_strided_view(const StridedMatrix<T>& a) {
  if constexpr (rank == 1) {
    return Kokkos::View<T*, Kokkos::LayoutStride, Memory>(
        a.data, Kokkos::LayoutStride(a.rows, a.row_stride));
  } else {
    return Kokkos::View<T**, Kokkos::LayoutStride, Memory>(
        a.data, Kokkos::LayoutStride(a.rows, a.row_stride, a.cols, a.col_stride));
  }
}

}  // namespace detail

/// Multiplies operands that lie on the host on `exec`, and gives results on the host. On a GPU
/// every call copies its operands afresh, into buffers that the context keeps; on a CPU nothing is
/// copied. Calls from several threads take turns. It must be gone before Kokkos::finalize.
template <class Exec = Kokkos::DefaultExecutionSpace>
class HostContext {
 public:
  explicit HostContext(const Exec& exec = {}) : exec_(exec) {}
  HostContext(HostContext&&) noexcept = default;
  HostContext& operator=(HostContext&&) noexcept = default;
  ~HostContext() = default;

  /// y = alpha A x + beta y. A is sparse, x and y are both vectors or both matrices, and A and a
  /// matrix x may have adaptors. alpha and beta are numbers.
  ///
  /// Throws as `spmv` and `spmm` do, before it writes, and `out_of_memory`. Waits.
  template <class Alpha, class Sparse, class X, class Beta, class Y>
  void multiply(const Alpha& alpha, const Sparse& A, const X& x, const Beta& beta, Y&& y,
                const Options& options = {}) {
    const auto output = detail::HostOperand<std::decay_t<Y>>::output(y);
    with_operands(A, x, [&](const auto& a, const auto& input) {
      run(alpha, a, input, beta, output, options);
    });
  }

  /// Returns A x, in a new vector or matrix of x's kind (Eigen's, or a View) with the type of the
  /// sums. It throws and waits as the form above does.
  template <class Sparse, class X>
  auto multiply(const Sparse& A, const X& x, const Options& options = {}) {
    return with_operands(A, x, [&](const auto& a, const auto& input) {
      using Input = std::decay_t<decltype(input)>;
      using Sum = detail::SumOf<detail::ValueOf<detail::Unwrapped<std::decay_t<decltype(a)>>>,
                                detail::ValueOf<detail::Stored<Input>>>;
      std::int64_t cols = 1;
      if constexpr (detail::view_rank<Input>() != 1) cols = detail::adapt(input, {}).cols();
      auto y = detail::HostOperand<X>::template make<Sum>(a.rows(), cols);
      run(1, a, input, 0, detail::HostOperand<decltype(y)>::output(y), options);
      return y;
    });
  }

  /// The bytes of memory that its buffers hold.
  std::size_t bytes() const {
    const std::lock_guard lock(mutex_);
    return static_cast<std::size_t>(buffers_.bytes());
  }

 private:
  using Memory = typename Exec::memory_space;

  template <class Sparse, class X, class Use>
  static decltype(auto) with_operands(const Sparse& sparse, const X& x, const Use& use) {
    return detail::HostOperand<Sparse>::visit(sparse, [&](const auto& a) {
      return detail::HostOperand<X>::visit(x, [&](const auto& input) { return use(a, input); });
    });
  }

  /// On a GPU the product sees only copies, so it cannot make these checks.
  template <class X, class Y>
  static void check_dense_operands(const X& x, const Y& y) {
    const auto output = detail::as_vector_or_matrix(y);
    detail::check_host_memory("HostContext::multiply", "x", detail::as_vector_or_matrix(x));
    detail::check_host_memory("HostContext::multiply", "y", output);
    if (detail::folds_onto_itself(detail::Axis{output.rows, output.row_stride},
                                  detail::Axis{output.cols, output.col_stride}))
      detail::fail(ErrorCode::invalid_value,
                   "HostContext::multiply: entries of y share memory with each other");
  }

  template <class Alpha, class Sparse, class X, class Beta, class Y>
  void product(const Alpha& alpha, const Sparse& a, const X& x, const Beta& beta, const Y& y,
               const Options& options) const {
    if constexpr (detail::view_rank<Y>() == 1) {
      spalier::spmv(exec_, alpha, a, x, beta, y, options);
    } else {
      spalier::spmm(exec_, alpha, a, x, beta, y, options);
    }
  }

  template <class Alpha, class Sparse, class X, class Beta, class Y>
  void run(const Alpha& alpha, const Sparse& a, const X& x, const Beta& beta, const Y& y,
           const Options& options) {
    using Host = Kokkos::DefaultHostExecutionSpace;
    constexpr int rank = detail::view_rank<Y>() == 1 ? 1 : 2;
    constexpr bool accepted = detail::is_matrix_for<Host, detail::Unwrapped<Sparse>>() &&
                              detail::is_input_for<Host, detail::Stored<X>, rank>() &&
                              detail::is_output_for<Host, Y, rank>() && !detail::is_view<Alpha> &&
                              !detail::is_view<Beta>;
    static_assert(
        accepted,
        "spalier::HostContext::multiply takes numbers, a sparse matrix, and two vectors or two "
        "matrices of which the second is not const, all on the host");
    if constexpr (accepted) check_dense_operands(detail::stored(x), y);
    const std::lock_guard lock(mutex_);
    if constexpr (accepted && detail::is_cpu<Exec>) {
      product(alpha, a, x, beta, y, options);
      detail::fence(exec_, "spalier::HostContext");
    } else if constexpr (accepted) {
      const auto host_x = detail::as_vector_or_matrix(detail::stored(x));
      const auto host_y = detail::as_vector_or_matrix(y);
      const auto host_a = detail::as_ref(detail::stored(detail::whole_of(a)));
      if (overlap(host_x.footprint(), host_y.footprint()) || host_a.overlaps(host_y.footprint()))
        detail::fail(ErrorCode::invalid_value,
                     "HostContext::multiply: y shares memory with an input");
      detail::check_window_on_host(host_a);
      buffers_.begin_call();
      const auto device_a = detail::with_adaptors_of(a, [&](const auto& plain) {
        return detail::convert::copy_format<Memory>(exec_, plain, buffers_);
      });
      const auto device_x =
          detail::as_strided_view<rank, Memory>(buffers_.upload(exec_, host_x, true));
      const auto device_y = buffers_.upload(exec_, host_y, beta != Beta(0));
      if constexpr (rank == 1) {
        product(alpha, device_a, device_x, beta, detail::as_strided_view<1, Memory>(device_y),
                options);
      } else {
        product(alpha, device_a, detail::adapt(device_x, detail::op_of(x)), beta,
                detail::as_strided_view<2, Memory>(device_y), options);
      }
      buffers_.download(exec_, device_y, host_y);
    }
  }

  Exec exec_;
  detail::DeviceBuffers<Exec> buffers_;
  mutable detail::CallMutex mutex_;
};

}  // namespace spalier
