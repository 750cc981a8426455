// Checks an SDDMM, chooses what runs it, and runs it.
#pragma once

#include <spalier/kernels/check/batch.hpp>
#include <spalier/ops/sddmm/algorithms.hpp>
#include <spalier/ops/sddmm/plain.hpp>
#include <spalier/ops/sddmm/vendor.hpp>
#include <spalier/runtime/product_shapes.hpp>
#include <spalier/runtime/replay.hpp>

namespace spalier::detail::sddmm {

/// A dense factor as it is stored, with the adaptors that the caller gave it.
template <class T>
struct DenseFactor {
  using Element = T;

  DenseBatch<const T> stored;
  Op op;

  DenseBatch<const T> read() const { return op.transpose ? stored.transposed() : stored; }
  bool conjugates() const { return is_complex<T> && op.conjugate; }
};

/// For CSC, whose arrays are those of the transpose, the caller swaps and transposes the factors;
/// `Ops` has them in that order.
template <class Exec, class Value, class Index, class Ops = SddmmOperandsFor<Value, Value>>
struct PlainSddmm {
  using Sum = typename Ops::Sum;

  static void run(const Call& call, const Exec& exec, const Scalar<Sum>& alpha,
                  const DenseFactor<typename Ops::X>& x, const DenseFactor<typename Ops::Y>& y,
                  const Scalar<Sum>& beta, const BatchRef<Value, Index>& s, const Options& options);

 private:
  static void check_apart(const Call& call, const BatchRef<Value, Index>& s, const Ops& ops);
};

/// Throws `invalid_size`. Returns how many members of X and Y add up in each member of S.
inline int check_sddmm_shapes(const Call& call, const Shape& x, const Shape& y, const Shape& s) {
  check_product(call, x, y, s);
  const Shape& batch = s.members != 1 ? s : x.members != 1 ? x : y;
  check_broadcast(call, x, batch);
  check_broadcast(call, y, batch);
  return s.members != 1 ? 1 : batch.members;
}

template <class Exec, class Value, class Index, class Ops>
void PlainSddmm<Exec, Value, Index, Ops>::run(
    const Call& call, const Exec& exec, const Scalar<Sum>& alpha,
    const DenseFactor<typename Ops::X>& x, const DenseFactor<typename Ops::Y>& y,
    const Scalar<Sum>& beta, const BatchRef<Value, Index>& s, const Options& options) {
  const bool swapped = s.is_flipped();
  const Shape first = shape_of(swapped ? "Y" : "X", x.stored,
                               x.op.then({/*transpose=*/swapped, /*conjugate=*/false}));
  const Shape second = shape_of(swapped ? "X" : "Y", y.stored,
                                y.op.then({/*transpose=*/swapped, /*conjugate=*/false}));
  const int terms = check_sddmm_shapes(call, swapped ? second : first, swapped ? first : second,
                                       {"S", s.rows, s.cols, s.steps.count});
  const Ops ops{alpha,
                beta,
                x.read(),
                y.read().transposed(),
                x.read().cols,
                const_cast<Value*>(s.values),  // the caller's are not const
                s.steps.values,
                s.steps.count,
                terms,
                /*conjugate_x=*/x.conjugates() != y.conjugates(),
                /*conjugate_sums=*/y.conjugates()};
  check_apart(call, s, ops);
  check_room_for_entries(call, s);
  Request request = resolve(call, options, facts_of<Exec>(), operation);
  if (ops.inner > 0 && ops.members > 0) {
    call.replay([&] {
      return product_command("sddmm", replayed(call, exec, s, request, {}, ops.members * terms), {},
                             {kind_of<Sum>, ops.inner, ops.x.is_row_major()});
    });
  }
  const auto trace = [&](const auto& how) {
    call.trace([&] {
      return join(s.describe({}), "; ", describe_batch(first.letter, ops.x), ", ",
                  describe_batch(second.letter, y.read()), ", ", describe_scalars(alpha, beta),
                  "; on ", Exec::name(), ": ", how());
    });
  };
  if (s.most_entries() == 0 || ops.members == 0)
    return trace([] { return "native, nothing to do"; });

  check_without_waiting(call, exec, s, s.steps);
  Refusal refusal = "there is nothing to multiply";
  if (ops.inner > 0 && terms > 0 && !(alpha.on_host() && ops.has_no_terms())) {
    refusal = request.refusal_of_plain_call(
        [&] { return BatchCheck<Exec, Index>::run(call, exec, s, s.steps); });
    if (refusal == nullptr) {
      refusal = refusal_of_sddmm(request.vendor->facts(), s, ops, options.reproducible,
                                 request.vendor_algorithm);
    }
    request.throw_if_forced(call, refusal);
  }

  InstanceState& state = instance_state(exec);
  const std::lock_guard<std::mutex> lock(state.mutex);
  if constexpr (Vendor<Exec>::exists && is_of_one_type<Ops>) {
    if (refusal == nullptr) {
      trace([&] { return request.describe_vendor(); });
      return vendor_sddmm(exec,
                          {*request.vendor, vendor_handle(*request.vendor, state, queue_id(exec)),
                           *request.vendor_algorithm},
                          s, ops, state.workspace);
    }
  }
  const EntryReader<Index> entries(s, s.steps);
  const NativeSddmm<Exec, Index, Ops> product(entries, ops, plain_algorithm<Exec>(request.native));
  trace([&] { return join("native, ", product.describe(), request.explain(refusal)); });
  product.run(exec, state.workspace);
}

template <class Exec, class Value, class Index, class Ops>
void PlainSddmm<Exec, Value, Index, Ops>::check_apart(const Call& call,
                                                      const BatchRef<Value, Index>& s,
                                                      const Ops& ops) {
  const BatchFootprint output = s.value_footprint();
  const auto check = [&](const char* name, bool overlaps) {
    if (overlaps) call.fail(ErrorCode::invalid_value, "the values of S share memory with ", name);
  };
  check(s.is_flipped() ? "Y" : "X", output.overlaps(ops.x.footprint()));
  check(s.is_flipped() ? "X" : "Y", output.overlaps(ops.y.footprint()));
  check("alpha", output.overlaps(ops.alpha.footprint()));
  check("beta", output.overlaps(ops.beta.footprint()));
  check("its pattern", s.pattern_overlaps(output));
}

}  // namespace spalier::detail::sddmm

namespace spalier::detail {
#define SPALIER_INSTANCES_OF_SDDMM(linkage, Exec, Value, Index) \
  linkage template struct sddmm::PlainSddmm<Exec, Value, Index>;
SPALIER_FOR_EACH_PRECOMPILED_TYPE(SPALIER_INSTANCES_OF_SDDMM, extern)
}  // namespace spalier::detail
