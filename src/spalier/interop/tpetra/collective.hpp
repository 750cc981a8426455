// What Spalier's Tpetra operators share: errors on all ranks at once, and checks of multivectors.
#pragma once

#include <spalier/interop/tpetra/local_matrix.hpp>

#include <Teuchos_CommHelpers.hpp>

#include <optional>

namespace spalier::detail {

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

inline Reading reading_of_mode(Teuchos::ETransp mode) {
  return {mode != Teuchos::NO_TRANS, mode == Teuchos::CONJ_TRANS};
}

/// Throws `invalid_size` unless X and Y have this rank's part of their maps.
template <class MultiVector, class Map>
void check_multivectors(const MultiVector& x, const Map& of_x, const MultiVector& y,
                        const Map& of_y) {
  const auto check = [](const char* name, const MultiVector& vectors, const Map& map) {
    if (static_cast<std::int64_t>(vectors.getLocalLength()) == local_size(map)) return;
    fail(ErrorCode::invalid_size, "apply: ", name, " has ", vectors.getLocalLength(),
         " local rows (expected ", local_size(map), ")");
  };
  check("X", x, of_x);
  check("Y", y, of_y);
  if (x.getNumVectors() != y.getNumVectors())
    fail(ErrorCode::invalid_size, "apply: X has ", x.getNumVectors(), " columns, but Y has ",
         y.getNumVectors());
}

/// A multivector that is kept from call to call, and made anew when the number of columns changes.
template <class MultiVector>
class KeptVectors {
 public:
  MultiVector& on(const Teuchos::RCP<const typename MultiVector::map_type>& map,
                  std::size_t columns) {
    if (vectors_.is_null() || vectors_->getNumVectors() != columns || vectors_->getMap() != map)
      vectors_ = Teuchos::rcp(new MultiVector(map, columns));
    return *vectors_;
  }

 private:
  Teuchos::RCP<MultiVector> vectors_;
};

}  // namespace spalier::detail
