// What all ranks agree on: decisions, sums, and errors, so that none waits for one that has failed.
#pragma once

#include <spalier/core/error.hpp>

#include <Teuchos_CommHelpers.hpp>

#include <algorithm>
#include <optional>

namespace spalier::detail {

inline bool on_all_ranks(const Teuchos::Comm<int>& comm, bool holds) {
  int everywhere = 0;
  Teuchos::reduceAll(comm, Teuchos::REDUCE_MIN, holds ? 1 : 0, Teuchos::outArg(everywhere));
  return everywhere != 0;
}

/// Replaces each of `count` numbers by its sum over the ranks.
template <int count>
void sum_over_ranks(const Teuchos::Comm<int>& comm, double (&numbers)[count]) {
  double own[count];
  std::copy_n(numbers, count, own);
  Teuchos::reduceAll(comm, Teuchos::REDUCE_SUM, count, own, numbers);
}

/// Runs work() on this rank. If it throws on any, all throw the lowest such rank's Error, with that
/// rank in its message. Another exception counts as `invalid_value` or `out_of_memory`.
template <class Work>
void collectively(const Teuchos::Comm<int>& comm, const Work& work) {
  std::optional<Error> own;
  try {
    work();
  } catch (const Error& error) {
    own = error;
  } catch (const std::bad_alloc& error) {
    own = Error(ErrorCode::out_of_memory, error.what());
  } catch (const std::exception& error) {
    own = Error(ErrorCode::invalid_value, error.what());
  }
  int first = 0;
  Teuchos::reduceAll(comm, Teuchos::REDUCE_MIN, own ? comm.getRank() : comm.getSize(),
                     Teuchos::outArg(first));
  if (first == comm.getSize()) return;

  std::string message = own ? own->what() : "";
  long long facts[] = {own ? static_cast<int>(own->code()) : 0, own ? own->row() : 0,
                       static_cast<long long>(message.size())};
  Teuchos::broadcast(comm, first, 3, facts);
  message.resize(facts[2]);
  Teuchos::broadcast(comm, first, static_cast<int>(message.size()), message.data());
  throw Error(static_cast<ErrorCode>(facts[0]), join("rank ", first, ": ", message), facts[1]);
}

}  // namespace spalier::detail
