// Checks a call of `precondition` or `smooth`, and runs it column by column.
//
// The methods take contiguous vectors in the type of the sums. Any other operand passes through a
// copy, so it is rounded once. A conjugated M is applied to the conjugated vectors.
#pragma once

#include <spalier/ops/smooth/checks.hpp>
#include <spalier/ops/smooth/method.hpp>

namespace spalier::detail::smooth {

template <class From, class To>
struct CopyColumn {
  Strided<From> from;
  Strided<To> to;
  bool conjugate;

  /// Entries past the end of `from` become zeros.
  KOKKOS_FUNCTION void operator()(std::int64_t row) const {
    to[row] =
        row < from.size ? value_cast<To>(conjugate_if(conjugate, from[row])) : value_cast<To>(0.0F);
  }
};

template <class Exec, class Value, class Index, class B = Value, class X = B, class R = X>
struct Smooth {
  using State = PreparedState<Method<Exec, Value, Index>>;
  using Sum = SumOf<Value, B, X, R>;

  static void run(const Call& call, const Exec& exec, const State& p, Op op,
                  const SmoothOperands<B, X, R>& ops, const Options& options);

 private:
  /// The method's vectors, and then a copy of b, which also serves r, and one of x.
  struct Room {
    Vectors<Sum> vectors;
    Sum* b;
    Sum* x;
  };

  static Room make_room(const Exec& exec, const State& p,
                        typename Smoother<Exec, Value, Index>::Scratch& scratch);

  template <class T>
  static Strided<T> column(const StridedMatrix<T>& matrix, std::int64_t j) {
    return {matrix.data + j * matrix.col_stride, matrix.rows,
            matrix.rows > 1 ? matrix.row_stride : 1};
  }

  /// The vector itself if the methods can take it, and otherwise `copy`.
  template <class T, class Element>
  static Element* or_copy([[maybe_unused]] const Strided<T>& vector,
                          [[maybe_unused]] bool must_copy, Element* copy) {
    if constexpr (std::is_same_v<T, Element>) {
      if (vector.stride == 1 && !must_copy) return vector.data;
    }
    return copy;
  }
};

template <class Exec, class Value, class Index, class B, class X, class R>
void Smooth<Exec, Value, Index, B, X, R>::run(const Call& call, const Exec& exec, const State& p,
                                              Op op, const SmoothOperands<B, X, R>& ops,
                                              const Options& options) {
  using OfState = Method<Exec, Value, Index>;
  const auto& smoother = p.copies[0];
  if (op.transpose && !p.with_transpose) {
    call.fail(ErrorCode::not_supported, op.name("M"),
              " needs M to be prepared with Options::with_transpose");
  }
  if (!smoother.recipe().keeps_matrix && (!ops.from_zero || ops.r)) {
    call.fail(ErrorCode::not_supported,
              "a residual needs A, which M keeps only if it is prepared with ",
              smoother.recipe().name(), "::smoother");
  }
  const Exchange& exchange = smoother.recipe().exchange;
  const std::int64_t x_rows = exchange ? p.rows() : p.cols();
  check_operands(call, op, p.rows(), x_rows, ops);
  // `prepare` fixed the options, but nonsense is still an error.
  resolve(call, options, facts_of<Exec>(), operation_of(smoother.recipe()));
  call.replay([&] { return OfState::replay_command(p, 1); });
  call.trace([&] {
    return join(op.name("M"), " with M ", OfState::describe_shape(p), "; ", describe_operands(ops),
                "; on ", Exec::name(), ": ", smoother.describe());
  });
  if (ops.b.cols == 0) return;

  const auto scratch = smoother.scratch_on(exec);
  const Room room = make_room(exec, p, *scratch);
  Vectors<Sum> v = room.vectors;
  v.from_zero = ops.from_zero;
  v.transposed = op.transpose;
  const bool conjugate = is_complex<Value> && op.conjugate;
  // The transpose has a row for each ghost.
  const bool pads_b = op.transpose && p.cols() > p.rows();
  if (exchange && !op.transpose) v.ranks = &exchange;
  const auto copy = [&](auto from, auto to, std::int64_t count) {
    using From = std::remove_pointer_t<decltype(from.data)>;
    using To = std::remove_pointer_t<decltype(to.data)>;
    for_each("spalier::smoother::copy", exec, count, CopyColumn<From, To>{from, to, conjugate});
  };
  const auto readable = [&](const Sum* data) { return Strided<const Sum>{data, p.rows()}; };

  for (std::int64_t j = 0; j < ops.b.cols; ++j) {
    const Strided<const B> b = column(ops.b, j);
    const Strided<X> x = column(ops.x, j);
    v.x = or_copy(x, conjugate, room.x);
    v.b = or_copy(b, conjugate || pads_b || static_cast<const void*>(b.data) == v.x,
                  static_cast<const Sum*>(room.b));
    v.r = ops.r ? or_copy(column(*ops.r, j), conjugate, room.b) : nullptr;
    if (v.b == room.b) copy(b, Strided<Sum>{room.b}, pads_b ? p.cols() : p.rows());
    if (v.x == room.x && !ops.from_zero)
      copy(Strided<const X>{x.data, x.size, x.stride}, Strided<Sum>{room.x}, x_rows);
    smoother.apply(exec, v);
    if (v.x == room.x) copy(readable(room.x), x, p.rows());
    if (ops.r && v.r == room.b) copy(readable(room.b), column(*ops.r, j), p.rows());
  }
}

template <class Exec, class Value, class Index, class B, class X, class R>
auto Smooth<Exec, Value, Index, B, X, R>::make_room(
    const Exec& exec, const State& p, typename Smoother<Exec, Value, Index>::Scratch& scratch)
    -> Room {
  // An odd number of cache lines apart, so that the vectors do not compete for the same sets.
  const std::int64_t stride = round_up(p.cols(), 64) + 32;
  const std::int64_t count = (p.cols() > p.rows() ? 5 : 4) * stride;
  Sum* const all = scratch.workspace.template kept_sums<Sum>(exec, count);
  const bool has_matrix = p.copies[0].recipe().keeps_matrix;
  Room room{{all,
             all + stride,
             has_matrix ? all : nullptr,
             /*from_zero=*/!has_matrix,
             /*transposed=*/false,
             {all + 2 * stride, all + 3 * stride, all + 4 * stride},
             scratch.workspace,
             nullptr},
            all,
            all + stride};
  const unsigned kind = 1U << static_cast<unsigned>(kind_of<Sum>);
  if ((scratch.warm_kinds & kind) != 0) return room;
  // The first call rehearses every path on zeros. So any later one finds its memory, and a lack of
  // it shows before an output is written.
  fill_with_zeros(exec, all, count);
  p.copies[0].apply(exec, room.vectors);
  if (p.with_transpose) {
    Vectors<Sum> turned = room.vectors;
    turned.transposed = true;
    p.copies[0].apply(exec, turned);
  }
  scratch.warm_kinds |= kind;
  return room;
}

}  // namespace spalier::detail::smooth

namespace spalier::detail {
#define SPALIER_INSTANCES_OF_SMOOTH(linkage, Exec, Value, Index) \
  linkage template struct smooth::Smooth<Exec, Value, Index>;
SPALIER_FOR_EACH_PRECOMPILED_TYPE(SPALIER_INSTANCES_OF_SMOOTH, extern)
}  // namespace spalier::detail
