// The skeleton of every prepared object: it records the source, builds a copy and perhaps a
// transposed one, and refills them. An operation supplies a Method, which has:
//
//   Exec, Value, Index        its types
//   Copy                      the matrix or its transpose in some layout; see below
//   Settings                  what `prepare` takes: Options, or a struct derived from it
//   offers(settings)          the Operation whose algorithms `prepare` may name
//   is_one_copy               whether a Copy holds the transpose too
//   takes_live_values         whether a Copy can read the source's values in each call
//   update_waits              whether an update from a View of values ends with a fence
//   check(call, shape, adaptors, settings)
//                             throws for what it cannot take whatever the arrays hold
//   needs_copies(source)      false for a source that is too empty to lay out
//   without_copies            what describe() then says
//   describe_shape(state)     the start of describe()
//   replayed(call, exec, a, request, adaptors), replay_command(state, columns)
//                             how SPALIER_LOG=bench names the matrix and the call
//
// A Copy has:
//
//   Copy(call, exec, a, source, which, request, options)
//                             lays out and fills it; CopyOf::matrix first checks the values
//   check_values(call, exec, stored, values)
//                             throws for values that it cannot take
//   fill(exec, values)        overwrites the values, and changes no address
//   update(call, exec, values)
//                             with is_one_copy, does both in their place
//   bytes(), describe()
#pragma once

#include <spalier/runtime/replay.hpp>
#include <spalier/runtime/source_record.hpp>

#include <array>
#include <vector>

namespace spalier::detail {

enum class CopyOf { matrix, transpose };

template <class Method>
struct PreparedState {
  static constexpr const char* when_empty =
      "the prepared matrix is empty (never prepared, or moved from), or this adaptor is from "
      "before it was swapped, or moved from and assigned anew";

  SourceRecord source;
  bool with_transpose = false;
  bool reproducible = false;
  /// The matrix, then its transpose if that is kept and differs. Empty unless Method::needs_copies.
  std::vector<typename Method::Copy> copies = {};
  /// How SPALIER_LOG=bench names the matrix and its transpose.
  std::array<ReplayedMatrix, 2> replayed = {};
  /// With Options::live_values, the caller's array, and a share in its ownership.
  std::optional<StridedMatrix<const typename Method::Value>> live_values = {};
  std::shared_ptr<void> live_owner = {};

  std::int64_t rows() const { return source.rows(); }
  std::int64_t cols() const { return source.cols(); }
  const typename Method::Copy& copy_for(Op op) const {
    return op.transpose ? copies.back() : copies.front();
  }

  std::int64_t bytes() const;
  std::string describe() const;
};

template <class Method>
std::int64_t PreparedState<Method>::bytes() const {
  std::int64_t total = 0;
  for (const auto& copy : copies) total += copy.bytes();
  return total;
}

template <class Method>
std::string PreparedState<Method>::describe() const {
  return join(Method::describe_shape(*this), ", on ", Method::Exec::name(), ": ",
              copies.empty() ? Method::without_copies : copies[0].describe(),
              copies.size() == 2 ? ". Its transpose: " + copies[1].describe() : "");
}

/// Builds and updates a prepared object from values of the type Source.
template <class Method, class Source = typename Method::Value>
struct PreparedSetup {
  using Exec = typename Method::Exec;
  using Matrix = MatrixRef<Source, typename Method::Index>;
  using State = PreparedState<Method>;
  using Settings = typename Method::Settings;

  /// Does all that the public `prepare` does. Waits.
  static std::shared_ptr<State> prepare(const Exec& exec, const Matrix& a, const Adaptors& adaptors,
                                        const Settings& options);
  /// Builds the copies of a matrix whose pattern has been checked. Waits.
  static std::shared_ptr<State> build(const Call& call, const Exec& exec, const Matrix& a,
                                      const SourceRecord& source, const Request& request,
                                      const Settings& options);
  /// Checks the pattern, and takes the values. Waits.
  static void update(const Call& call, const Exec& exec, State& state, const Matrix& a);
  /// Takes the values, of which the caller has checked the number.
  static void update(const Call& call, const Exec& exec, State& state,
                     const StridedMatrix<const Source>& values);
};

template <class Method, class Source>
auto PreparedSetup<Method, Source>::prepare(const Exec& exec, const Matrix& a,
                                            const Adaptors& adaptors, const Settings& options)
    -> std::shared_ptr<State> {
  const Call call("prepare", options);
  check_columns(call, options);
  Method::check(call, a, adaptors, options);
  constexpr bool keeps_precision = std::is_same_v<Source, typename Method::Value>;
  if (options.live_values && !(Method::takes_live_values && keeps_precision)) {
    call.fail(ErrorCode::not_supported, "Options::live_values ",
              Method::takes_live_values
                  ? "shares the source's values, so it keeps their type"
                  : "serves products only; a triangle or a preconditioner needs its own values");
  }
  const Request request = resolve(call, options, facts_of<Exec>(), Method::offers(options));
  SourceRecord source = SourceRecord::of(call, exec, a, adaptors);
  if (!options.live_values) source.take_fingerprint(exec, a);
  auto state = build(call, exec, a, source, request, options);
  if constexpr (keeps_precision) {
    if (options.live_values) state->live_values = a.value_array();
  }
  call.replay([&] {
    state->replayed[0] = Method::replayed(call, exec, a, request, adaptors);
    if (options.with_transpose)
      state->replayed[1] = Method::replayed(call, exec, a, request, adaptors.transposed());
    return Method::replay_command(*state, options.columns);
  });
  call.trace([&] { return join(a.describe(adaptors.op), "; gives ", state->describe()); });
  return state;
}

template <class Method, class Source>
auto PreparedSetup<Method, Source>::build(const Call& call, const Exec& exec, const Matrix& a,
                                          const SourceRecord& source, const Request& request,
                                          const Settings& options) -> std::shared_ptr<State> {
  auto state = std::make_shared<State>(State{source, options.with_transpose, options.reproducible});
  const Mirror mirror = source.adaptors.mirror;
  const bool is_own_transpose =
      mirror == Mirror::symmetric ||
      (mirror == Mirror::hermitian && !is_complex<typename Method::Value>);
  for (const CopyOf which : {CopyOf::matrix, CopyOf::transpose}) {
    const bool is_wanted = which == CopyOf::matrix ||
                           (options.with_transpose && !Method::is_one_copy && !is_own_transpose);
    if (is_wanted && Method::needs_copies(source))
      state->copies.emplace_back(call, exec, a, source, which, request, options);
  }
  fence(exec, "spalier::prepare");
  return state;
}

template <class Method, class Source>
void PreparedSetup<Method, Source>::update(const Call& call, const Exec& exec, State& state,
                                           const Matrix& a) {
  state.source.check_same(call, exec, a, "the prepared matrix");
  update(call, exec, state, a.value_array());
  if (!Method::update_waits) fence(exec, "spalier::update_values");
}

template <class Method, class Source>
void PreparedSetup<Method, Source>::update(const Call& call, const Exec& exec, State& state,
                                           const StridedMatrix<const Source>& values) {
  const MatrixShape& stored = state.source.stored;
  if (state.live_values) {
    // A captured graph names the old array, so the object cannot move on to another.
    if (stored.nnz > 0 &&
        !(std::is_same_v<Source, typename Method::Value> &&
          static_cast<const void*>(values.data) == state.live_values->data &&
          (values.cols == 1 || values.col_stride == state.live_values->col_stride))) {
      call.fail(
          ErrorCode::invalid_value,
          "the matrix was prepared with Options::live_values, and these are not the values that it "
          "reads; copy them there, or prepare anew");
    }
  } else if constexpr (Method::is_one_copy) {
    state.copies[0].update(call, exec, values);
  } else if (!state.copies.empty()) {
    state.copies[0].check_values(call, exec, stored, values);
    for (auto& copy : state.copies) copy.fill(exec, values);
  }
  call.trace([&] {
    return join("values ", stored.nnz, " of ", name_of(kind_of<Source>), "; into ",
                state.describe());
  });
  call.replay([&] { return Method::replay_command(state, 1); });
  if (Method::update_waits) fence(exec, "spalier::update_values");
}

}  // namespace spalier::detail
