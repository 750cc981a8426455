// Reads Trilinos's parameter lists, and notices what in them Spalier does not implement.
#pragma once

#include <spalier/core/error.hpp>

#include <Teuchos_ParameterList.hpp>

#include <complex>
#include <limits>
#include <set>

namespace spalier::detail {

/// Why some work stays with Trilinos, as a clause. It is empty if Spalier does the work.
using Obstacle = std::string;

class ParameterReader {
 public:
  explicit ParameterReader(const Teuchos::ParameterList& list) : list_(list) {}

  template <class T>
  T get(const char* name, T otherwise) {
    if (!list_.isType<T>(name)) return otherwise;
    accept(name);
    return list_.get<T>(name);
  }

  /// A real number of any type that Trilinos takes.
  double number(const char* name, double otherwise) {
    double found = get<double>(name, otherwise);
    if (list_.isType<float>(name)) found = get<float>(name, 0);
    if (list_.isType<int>(name)) found = get<int>(name, 0);
    if (list_.isType<std::complex<double>>(name) &&
        list_.get<std::complex<double>>(name).imag() == 0)
      found = get<std::complex<double>>(name, 0).real();
    return found;
  }

  /// Says that any value of a parameter leaves the result as it is.
  void accept(const char* name) { read_.insert(name); }

  /// Says that Spalier implements one value of a parameter.
  template <class T>
  void accept_only(const char* name, const T& value) {
    if (list_.isType<T>(name) && list_.get<T>(name) == value) accept(name);
  }

  /// Names the first parameter that was neither read nor accepted, and has not its default.
  /// matters(name) tells which ones Trilinos would read at all.
  template <class Matters>
  Obstacle obstacle(const Teuchos::ParameterList& defaults, const Matters& matters) const {
    for (auto at = list_.begin(); at != list_.end(); ++at) {
      const std::string& name = list_.name(at);
      const Teuchos::ParameterEntry& entry = list_.entry(at);
      if (read_.count(name) > 0 || !matters(name)) continue;
      const Teuchos::ParameterEntry* const usual = defaults.getEntryPtr(name);
      const bool is_default = entry.isList()
                                  ? list_.sublist(name).numParams() == 0
                                  : usual != nullptr && usual->getAny(false) == entry.getAny(false);
      if (!is_default) return join("Spalier does not implement this value of \"", name, "\"");
    }
    return {};
  }

 private:
  const Teuchos::ParameterList& list_;
  std::set<std::string> read_;
};

}  // namespace spalier::detail
