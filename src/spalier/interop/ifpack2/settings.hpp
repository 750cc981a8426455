// Translates the parameters of Ifpack2's Relaxation, Chebyshev and RILUK into one of Spalier's
// methods.
#pragma once

#include <spalier/interop/tpetra/local_matrix.hpp>
#include <spalier/interop/tpetra/parameters.hpp>
#include <spalier/portable/trilinos.hpp>
#include <spalier/preconditioner.hpp>

#include <Ifpack2_Factory.hpp>
#include <Ifpack2_Relaxation.hpp>
#include <Teuchos_StandardParameterEntryValidators.hpp>

#include <tuple>

namespace spalier::detail::ifpack2 {

inline bool is_offered(const std::string& type) {
  return type == "RELAXATION" || type == "CHEBYSHEV" || type == "RILUK";
}

/// What decides the arrays of a prepared method, and its weights but for the largest eigenvalue.
inline auto essentials_of(const smooth::Recipe& r) {
  return std::tuple(r.kind, r.steps, r.damping, r.ratio, r.forward, r.backward, r.colored, r.fill,
                    r.shift, static_cast<bool>(r.exchange));
}

/// Chebyshev's interval is [largest / ratio, boost largest].
struct Interval {
  double largest = 0;  ///< 0 asks for the power method
  double ratio = 30;
  double boost = 1.1;
  int power_steps = 10;
  bool ends_with_norm = has_newer_chebyshev;
  double least_diagonal = 0;  ///< Ifpack2 does not divide by a smaller entry

  auto members() const {
    return std::tuple(largest, ratio, boost, power_steps, ends_with_norm, least_diagonal);
  }
};

struct Settings {
  smooth::Recipe recipe;
  Interval interval;
  bool from_zero = true;
  Obstacle obstacle;

  bool is_chebyshev() const { return recipe.kind == smooth::Recipe::Kind::chebyshev; }

  /// The recipe, with the ratio of the interval's ends.
  smooth::Recipe final_recipe() const {
    smooth::Recipe result = recipe;
    if (is_chebyshev()) result.ratio = interval.ratio * interval.boost;
    return result;
  }

  bool prepares_like(const Settings& other) const {
    return essentials_of(recipe) == essentials_of(other.recipe) &&
           interval.members() == other.interval.members() && obstacle == other.obstacle;
  }
};

inline Settings read_relaxation(const Teuchos::ParameterList& list, ParameterReader& reader) {
  using namespace Ifpack2::Details;  // NOLINT(google-build-using-namespace)
  const auto type = Teuchos::getIntegralValue<RelaxationType>(list, "relaxation: type");
  const int sweeps = reader.get("relaxation: sweeps", 1);
  const double damping = reader.number("relaxation: damping factor", 1);
  const Sweep one_way =
      reader.get("relaxation: backward mode", false) ? Sweep::backward : Sweep::forward;
  Settings settings;
  settings.from_zero = reader.get("relaxation: zero starting solution", true);
  reader.accept(
      "relaxation: symmetric matrix structure");  // a promise that graph_color does not need
  if (type == JACOBI) {
    settings.recipe = recipe_of(Jacobi{sweeps, damping});
  } else if (type == GS || type == SGS || type == MTGS || type == MTSGS) {
    settings.recipe = recipe_of(
        GaussSeidel{sweeps, type == SGS || type == MTSGS ? Sweep::symmetric : one_way, damping,
                    type == GS || type == SGS ? Ordering::natural : Ordering::colored});
  } else {
    return settings;
  }
  reader.accept("relaxation: type");
  return settings;
}

inline Settings read_chebyshev(ParameterReader& reader, double epsilon) {
  Settings settings;
  Interval& interval = settings.interval;
  // Each of Ifpack2's names overrides the older ones.
  const int degree = reader.get(
      "chebyshev: degree", reader.get("relaxation: sweeps", reader.get("smoother: sweeps", 1)));
  interval.ratio = reader.number("chebyshev: ratio eigenvalue",
                                 reader.number("smoother: Chebyshev alpha", interval.ratio));
  interval.power_steps = std::max(1, reader.get("chebyshev: eigenvalue max iterations",
                                                reader.get("eigen-analysis: iterations", 10)));
  interval.boost = reader.number("chebyshev: boost factor", interval.boost);
  interval.least_diagonal = std::abs(reader.number("chebyshev: min diagonal value", epsilon));
  interval.ends_with_norm =
      has_newer_chebyshev && reader.get("chebyshev: compute spectral radius", true);
  const double given = reader.number("chebyshev: max eigenvalue", std::nan(""));
  interval.largest = std::isnan(given) ? 0 : given;
  if (given <= 0) settings.obstacle = "the given eigenvalue is not above 0";
  settings.from_zero = reader.get("chebyshev: zero starting solution", true);
  reader.accept("chebyshev: min eigenvalue");  // Ifpack2 takes it from the ratio
  reader.accept("chebyshev: use native spmv");
  reader.accept_only("chebyshev: assume matrix does not change", false);
  reader.accept_only("chebyshev: textbook algorithm", false);
  reader.accept_only("chebyshev: compute max residual norm", false);
  reader.accept_only("chebyshev: algorithm", std::string("first"));
  reader.accept_only("eigen-analysis: type", std::string("power-method"));
  reader.accept_only("eigen-analysis: type", std::string("power method"));
  reader.accept_only("debug", false);
  settings.recipe = recipe_of(Chebyshev{degree, /*ratio=*/1, /*largest=*/1});
  return settings;
}

inline Settings read_riluk(const Teuchos::ParameterList& list, ParameterReader& reader) {
  const auto fill = static_cast<int>(reader.number("fact: iluk level-of-fill", 0));
  // The mode KSPILUK finds the same factors, but does not scale the diagonal. -1 means "as before".
  const bool is_kspiluk =
      list.isType<std::string>("fact: type") && list.get<std::string>("fact: type") != "Serial";
  const double scale = reader.number("fact: relative threshold", 1);
  Settings settings;
  if (scale != 1 && (is_kspiluk || scale == -1))
    settings.obstacle = "Spalier does not implement this value of \"fact: relative threshold\"";
  reader.accept_only("fact: absolute threshold", 0.0);
  reader.accept_only("fact: relax value", 0.0);
  for (const char* name : {"fact: type", "fact: iluk overalloc", "trisolver: type"})
    reader.accept(name);
  settings.recipe = recipe_of(Ilu{fill, Ordering::natural, scale - 1});
  return settings;
}

/// `type` is offered, and Ifpack2 has validated the list and filled in its defaults.
template <class Crs>
Settings settings_of(const std::string& type, const Teuchos::ParameterList& list) {
  using Types = TpetraTypes<Crs>;
  using Rows = typename Types::Rows;
  ParameterReader reader(list);
  Settings settings =
      type == "RELAXATION" ? read_relaxation(list, reader)
      : type == "RILUK"
          ? read_riluk(list, reader)
          : read_chebyshev(reader, Teuchos::ScalarTraits<typename Types::Scalar>::eps());
  const auto is_read = [&](const std::string& name) {
    const auto has = [&](const char* prefix) { return name.rfind(prefix, 0) == 0; };
    if (type == "RILUK") return has("fact: ") || has("trisolver: ");
    return type == "RELAXATION" || has("chebyshev: ") || has("eigen-analysis: ") || name == "debug";
  };
  Teuchos::ParameterList defaults;
  Ifpack2::Factory::create(type, Teuchos::RCP<const Rows>())->setParameters(defaults);
  if (settings.obstacle.empty()) settings.obstacle = reader.obstacle(defaults, is_read);
  if (settings.is_chebyshev() && is_complex<typename Types::Value>)
    settings.obstacle = "its eigenvalues are complex";
  try {
    if (settings.obstacle.empty()) settings.final_recipe().check(Call("ifpack2_preconditioner"));
  } catch (const Error& error) {
    settings.obstacle = error.what();
  }
  return settings;
}

}  // namespace spalier::detail::ifpack2
