// The one handle of all prepared objects and plans: it is move-only, and may be empty.
#pragma once

#include <spalier/core/call.hpp>
#include <spalier/runtime/slot.hpp>

namespace spalier::detail {

/// A State has bytes(), and the text `when_empty` for a call on a handle that holds none. A class
/// that derives from it gives HandleAccess a private constructor from a slot.
template <class State>
class Handle {
 public:
  /// Whether it holds nothing: it was default-constructed or moved from.
  bool empty() const { return held_state() == nullptr; }
  /// The bytes of memory that it holds, workspaces included.
  std::size_t bytes() const {
    return empty() ? 0 : static_cast<std::size_t>(held_state()->bytes());
  }

 protected:
  using Slot = StateSlot<State>;

  Handle() = default;
  explicit Handle(Slot slot) : slot_(std::move(slot)) {}
  Handle(Handle&&) noexcept = default;
  Handle& operator=(Handle&&) noexcept = default;
  ~Handle() = default;

  /// The state, or null if the handle is empty.
  const State* held_state() const { return slot_.get(); }

  /// The state. Throws `invalid_value` if the handle is empty.
  State& state(const Call& call) const {
    if (empty()) call.fail(ErrorCode::invalid_value, State::when_empty);
    return *slot_.get();
  }

 private:
  friend struct HandleAccess;

  Slot slot_;
};

/// How the library's calls reach into a handle.
struct HandleAccess {
  template <class State>
  static const State& state(const Call& call, const Handle<State>& handle) {
    return handle.state(call);
  }

  template <class State>
  static State& writable_state(const Call& call, Handle<State>& handle) {
    return handle.state(call);
  }

  /// A new handle on a state, or from nullptr one that is to `follow`.
  template <class Object, class Pointer>
  static Object holding(Pointer state) {
    return Object(typename Object::Slot(std::move(state)));
  }

  /// Makes `follower` see whatever `owner` holds, now and later.
  template <class State>
  static void follow(Handle<State>& follower, const Handle<State>& owner) {
    follower.slot_.follow(owner.slot_);
  }
};

}  // namespace spalier::detail
