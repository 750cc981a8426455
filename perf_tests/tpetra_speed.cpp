// Times `apply` of a Tpetra matrix before and after `accelerate`, on any number of ranks.
#include "example/distributed.hpp"
#include "suite.hpp"

#include <algorithm>
#include <cmath>
#include <cstdio>
#include <numeric>
#include <random>

namespace spalier::bench {
namespace {

constexpr const char* usage =
    "Usage: [mpirun -n RANKS] spalier-tpetra-speed [--shrink] [--matrices=DIR] MATRIX...\n"
    "The matrices, sets and options are those of spalier-bench.\n";

constexpr int repeats = 11;

struct Form {
  const char* name;
  int columns;
  Teuchos::ETransp mode;
};

constexpr Form forms[] = {{"1 column", 1, Teuchos::NO_TRANS},
                          {"8 columns", 8, Teuchos::NO_TRANS},
                          {"transposed", 1, Teuchos::TRANS}};

Teuchos::RCP<Tpetra::CrsMatrix<>> with_random_values(const Pattern& a) {
  using Integers = Kokkos::View<const int*, Kokkos::HostSpace>;
  const Kokkos::View<double*, Kokkos::HostSpace> values("values", a.nnz());
  std::generate_n(values.data(), a.nnz(), [dice = std::mt19937_64(1)]() mutable {
    return std::uniform_real_distribution(-1.0, 1.0)(dice);
  });
  return distribute({a.rows, a.cols, Integers(a.offsets.data(), a.offsets.size()),
                     Integers(a.indices.data(), a.indices.size()), values});
}

double median(std::vector<double> samples) {
  std::sort(samples.begin(), samples.end());
  return samples[samples.size() / 2];
}

/// Tpetra's seconds, and the speed-up as the median of paired repeats.
std::pair<double, double> race(const Teuchos::RCP<Tpetra::CrsMatrix<>>& plain, const Form& form) {
  Options options;
  options.columns = form.columns;
  options.with_transpose = form.mode != Teuchos::NO_TRANS;
  const auto fast = accelerate(plain, options);
  const bool flip = options.with_transpose;
  Tpetra::MultiVector<> x(flip ? plain->getRangeMap() : plain->getDomainMap(), form.columns);
  Tpetra::MultiVector<> y(flip ? plain->getDomainMap() : plain->getRangeMap(), form.columns);
  x.randomize();
  const auto norm = [&] {
    std::vector<double> norms(form.columns);
    y.normInf(Teuchos::arrayViewFromVector(norms));
    return std::accumulate(norms.begin(), norms.end(), 0.0);
  };
  plain->apply(x, y, form.mode);
  const double size = norm();
  fast->apply(x, y, form.mode, -1, 1);
  if (!(norm() <= 1e-12 * size)) throw std::runtime_error("the result differs from Tpetra's");

  std::vector<double> seconds;
  std::vector<double> ratios;
  for (int repeat = 0; repeat < repeats; ++repeat) {
    seconds.push_back(seconds_of([&] { plain->apply(x, y, form.mode); }));
    ratios.push_back(seconds.back() / seconds_of([&] { fast->apply(x, y, form.mode); }));
  }
  return {median(seconds), median(ratios)};
}

void print_table(const std::vector<Problem>& problems) {
  const auto print = [](const auto&... parts) {
    if (Tpetra::getDefaultComm()->getRank() == 0)
      std::fputs(detail::join(parts...).c_str(), stdout);
  };
  const auto rounded = [](double number) {
    char text[32];
    std::snprintf(text, sizeof(text), "%.2f", number);
    return std::string(text);
  };
  print("| Matrix |");
  for (const Form& form : forms) print(" ", form.name, ": Tpetra, ms | Speed-up |");
  print("\n| --- |");
  for (std::size_t k = 0; k < std::size(forms); ++k) print(" --: | --: |");
  double logs[std::size(forms)] = {};
  for (const Problem& problem : problems) {
    const auto matrix = with_random_values(problem.make());
    print("\n| ", problem.name, " |");
    for (std::size_t k = 0; k < std::size(forms); ++k) {
      const auto [seconds, ratio] = race(matrix, forms[k]);
      print(" ", rounded(1e3 * seconds), " | ", rounded(ratio), " |");
      logs[k] += std::log(ratio) / static_cast<double>(problems.size());
    }
  }
  print("\n| Geometric mean |");
  for (const double mean : logs) print(" | ", rounded(std::exp(mean)), " |");
  print("\n");
}

std::vector<Problem> problems_of(const std::vector<std::string>& words) {
  const std::string folder = "--matrices=";
  SuiteSettings settings;
  std::vector<std::string> names;
  for (const std::string& word : words) {
    if (word == "--shrink") {
      settings.shrink = true;
    } else if (word.rfind(folder, 0) == 0) {
      settings.matrix_dir = word.substr(folder.size());
    } else if (word.rfind('-', 0) == 0) {
      return {};
    } else {
      names.push_back(word);
    }
  }
  std::vector<Problem> problems;
  for (const std::string& name : names) {
    const std::vector<Problem> named = problems_named(name, settings);
    problems.insert(problems.end(), named.begin(), named.end());
  }
  return problems;
}

}  // namespace
}  // namespace spalier::bench

int main(int argc, char** argv) {
  const Tpetra::ScopeGuard tpetra(&argc, &argv);
  try {
    const auto problems = spalier::bench::problems_of({argv + 1, argv + argc});
    if (problems.empty()) {
      std::fputs(spalier::bench::usage, stderr);
      return 2;
    }
    spalier::bench::print_table(problems);
  } catch (const std::exception& error) {
    std::fprintf(stderr, "spalier-tpetra-speed: %s\n", error.what());
    std::_Exit(1);  // finalising would wait for ranks that have not failed
  }
}
