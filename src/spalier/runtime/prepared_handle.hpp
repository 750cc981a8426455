// The members that all prepared objects have, and how an adaptor holds one.
#pragma once

#include <spalier/formats/held.hpp>
#include <spalier/runtime/handle.hpp>
#include <spalier/runtime/new_values.hpp>
#include <spalier/runtime/prepared_state.hpp>

namespace spalier::detail {

/// Whether a matrix prepared as <Value, Index> can take its values from an M.
template <class Exec, class Value, class Index, class M>
constexpr bool is_source_for() {
  if constexpr (is_matrix_for<Exec, M>()) {
    return is_value<Value> && can_hold<Value, std::remove_const_t<typename M::value_type>> &&
           sizeof(typename M::index_type) == sizeof(Index);
  } else if constexpr (is_input_for<Exec, M>() || is_input_for<Exec, M, 2>()) {
    return can_hold<Value, typename M::non_const_value_type>;
  } else {
    return false;
  }
}

/// MethodOf<ExecSpace, Value, a signed Index> is the Method of prepared_state.hpp.
template <class Value, class Index, class ExecSpace, template <class, class, class> class MethodOf>
class PreparedHandle
    : public Handle<PreparedState<MethodOf<ExecSpace, Value, SignedIndex<Index>>>> {
  using Method = MethodOf<ExecSpace, Value, SignedIndex<Index>>;

 public:
  using value_type = Value;
  using index_type = Index;
  using execution_space = ExecSpace;
  using IsPrepared = void;

  /// The shape, with the adaptors that were given to `prepare`; 0 x 0 if it is empty.
  std::int64_t rows() const { return this->empty() ? 0 : this->held_state()->rows(); }
  std::int64_t cols() const { return this->empty() ? 0 : this->held_state()->cols(); }
  /// The back end and the algorithm, and why; for people to read.
  std::string describe() const { return this->empty() ? "empty" : this->held_state()->describe(); }

  /// Takes new values on the same pattern; the adaptors given to `prepare` apply again. All other
  /// work on the object must have finished.
  ///
  /// `source` is a matrix that is stored like the one given to `prepare`, without adaptors, or just
  /// the View of its values. With a matrix, the call checks the pattern and waits. With a View it
  /// does not check the pattern. A PreparedTriangle or a Preconditioner then still waits, but a
  /// PreparedMatrix only if it narrows the values or adds up repeats, to check their range.
  ///
  /// Throws `invalid_size`, `invalid_pattern`, `overflow` or `singular` before it changes a value,
  /// and `invalid_value` if the object is empty. With Options::live_values there is nothing to
  /// update, and any other values than those that the object reads throw `invalid_value`.
  template <class Source>
  void update_values(const ExecSpace& exec, const Source& source, const Options& options = {}) {
    constexpr bool accepted = is_source_for<ExecSpace, Value, Index, Source>();
    static_assert(accepted,
                  "spalier::update_values takes a matrix stored like the source, without "
                  "adaptors, or the View of its values");
    if constexpr (accepted) {
      using Setup = PreparedSetup<Method, ValueOf<Source>>;
      const Call call("update_values", options);
      PreparedState<Method>& held = this->state(call);
      if constexpr (view_rank<Source>() == 2) {
        const auto values = as_strided_matrix<typename Source::const_value_type>(
            call, "the View of values", source);
        Setup::update(call, exec, held, checked_values(call, held.source.stored, values));
      } else if constexpr (is_view<Source>) {
        Setup::update(
            call, exec, held,
            checked_values(call, held.source.stored, as_input(call, "the View of values", source)));
      } else {
        Setup::update(call, exec, held, as_ref(source));
      }
    }
  }

 protected:
  PreparedHandle() = default;
  explicit PreparedHandle(StateSlot<PreparedState<Method>> slot)
      : Handle<PreparedState<Method>>(std::move(slot)) {}
};

/// An adaptor holds a second handle, which follows the caller's.
template <class Prepared>
class Held<Prepared, typename Prepared::IsPrepared> {
 public:
  explicit Held(const Prepared& owner) { HandleAccess::follow(follower_, owner); }
  Held(const Held& other) : Held(other.follower_) {}
  ~Held() = default;

  Held& operator=(const Held& other) {  // NOLINT(cert-oop54-cpp,bugprone-unhandled-self-assignment)
    HandleAccess::follow(follower_, other.follower_);
    return *this;
  }

  const Prepared& get() const { return follower_; }

 private:
  Prepared follower_ = HandleAccess::holding<Prepared>(nullptr);
};

}  // namespace spalier::detail
