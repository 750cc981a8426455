// The optional last argument of every operation, and the words that describe a matrix's indices.
#pragma once

#include <string>

namespace spalier {

/// The number of the first row, column and entry. It applies to offsets and indices alike.
enum class Base { zero, one };

/// `sorted` is the caller's promise that the indices of each row rise strictly: of each column for
/// CSC, and by row, then column, for COO.
enum class Order { unknown, sorted };

/// Who runs a call: Spalier's kernels, or cuSPARSE or rocSPARSE.
enum class Backend {
  automatic,  ///< native, except that on HIP rocSPARSE takes what it can without an added wait
  native,     ///< Spalier's own kernels
  vendor      ///< the GPU vendor's library; throws `not_supported` where that cannot do the call
};

/// The optional last argument of every operation.
struct Options {
  Backend backend = Backend::automatic;
  /// An algorithm by name; empty means automatic. An unknown name throws and lists the known ones.
  std::string algorithm;
  /// Asks for the same bits on every run with one device and thread count.
  bool reproducible = false;
  /// For `prepare`: how many dense columns to tune for.
  int columns = 1;
  /// For `prepare`: keep the transpose too.
  bool with_transpose = false;
  /// The base of a matrix that the call builds.
  Base base = Base::zero;
  /// For `prepare`: share the source's values, and read them in each product.
  bool live_values = false;
};

}  // namespace spalier
