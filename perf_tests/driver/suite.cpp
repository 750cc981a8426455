#include "driver/suite.hpp"

#include "driver/generators.hpp"
#include "driver/hierarchy.hpp"

#include <spalier/io/entries.hpp>

#include <algorithm>
#include <cmath>
#include <filesystem>
#include <iostream>
#include <limits>
#include <map>
#include <numeric>
#include <optional>
#include <set>
#include <stdexcept>

namespace spalier::bench {
namespace {

namespace fs = std::filesystem;

constexpr std::int64_t repeated_entries = 20'000'000;

Pattern read_pattern(const std::string& path, bool keeps_values) {
  std::ifstream stream = detail::open_for_reading(path);
  const auto file = detail::read_entries<double, 2, int>(stream, path, sizeof(int));
  if (file.entries.empty())
    throw std::invalid_argument(path + " has no entries, so there is nothing to time");
  Pattern a{static_cast<int>(file.rows),
            static_cast<int>(file.cols),
            std::vector<int>(file.rows + 1, 0),
            {},
            file.is_complex};
  a.indices.reserve(file.entries.size());
  for (const auto& entry : file.entries) {
    ++a.offsets[entry.row + 1];
    a.indices.push_back(entry.column);
    if (keeps_values) a.values.emplace_back(entry.value[0], entry.value[1]);
  }
  std::partial_sum(a.offsets.begin(), a.offsets.end(), a.offsets.begin());
  return a;
}

Problem from_file(const std::string& path, const std::string& set, const SuiteSettings& settings) {
  const std::string name = matrix_name(path);
  return {printable(name.empty() ? fs::path(path).filename().string() : name), set,
          [=] { return read_pattern(path, settings.keeps_values); }, path};
}

bool is_utf8(const std::string& text) {
  try {
    return fs::path(text).u32string().size() <= text.size();
  } catch (const std::system_error&) {
    return false;
  }
}

std::vector<fs::path> matrix_files(const SuiteSettings& settings) {
  if (!fs::is_directory(settings.matrix_dir)) {
    throw std::invalid_argument(
        "the real matrices are needed, but \"" + settings.matrix_dir +
        "\" is no folder; give --matrices=DIR, or ask for the set \"generated\"");
  }
  std::vector<fs::path> files;
  for (const auto& entry : fs::directory_iterator(settings.matrix_dir)) {
    if (!matrix_name(entry.path()).empty()) files.push_back(entry.path());
  }
  std::sort(files.begin(), files.end());
  return files;
}

/// `factor` is the size of a stencil's blocks, or the percentage of a random matrix; 0 for none.
Problem generated(const std::string& family, int size, int factor = 0) {
  const std::string name =
      family + "-" + std::to_string(size) + (factor > 0 ? "x" + std::to_string(factor) : "");
  const bool is_graph = family == "rmat" || family == "uniform";
  const int points = family == "7pt" ? 7 : 27;
  const int unknowns = family == "elasticity" ? 3 : std::max(factor, 1);
  const double entries = is_graph             ? 17 * std::pow(2.0, size)
                         : family == "random" ? std::pow(size, 2.0)
                                              : std::pow(size, 3.0) * points * unknowns * unknowns;
  if (size < 1 || entries > std::numeric_limits<int>::max()) {
    throw std::invalid_argument(name + " must have from 1 to 2^31 - 1 entries");
  }
  if (family == "random" && (factor < 1 || factor > 100))
    throw std::invalid_argument(name + " needs a percentage from 1 to 100");
  return {name, "", [=] {
            if (family == "random") return random_square(size, factor);
            if (is_graph) return family == "rmat" ? rmat(size) : uniform(size);
            return stencil(size, points, unknowns);
          }};
}

std::string real_matrix_file(const std::string& name, const SuiteSettings& settings) {
  for (const fs::path& path : matrix_files(settings)) {
    if (matrix_name(path) == name) return path;
  }
  throw std::invalid_argument("there is no matrix " + name + " in " + settings.matrix_dir);
}

Problem repeated_file(const std::string& name, const SuiteSettings& settings) {
  const std::string path = real_matrix_file(name, settings);
  const int copies = !settings.squared        ? 0
                     : name == "rajat01"      ? 40
                     : name == "musae_github" ? 1
                                              : 0;
  const std::int64_t entries =
      settings.squared && settings.shrink ? repeated_entries / 4 : repeated_entries;
  return {name + "-repeated", "repeated",
          [=] {
            const Pattern block = read_pattern(path, settings.keeps_values);
            Pattern whole = repeated(block, copies > 0 ? copies * block.nnz() : entries);
            whole.is_complex = block.is_complex;
            return whole;
          },
          path};
}

std::vector<Problem> generated_set(const SuiteSettings& settings) {
  const bool shrink = settings.shrink;
  if (settings.squared && shrink) {
    return {generated("7pt", 90), generated("27pt", 58), generated("elasticity", 28),
            generated("rmat", 16), generated("uniform", 19)};
  }
  const int scale = settings.squared ? 16 : 21;
  return {generated("7pt", shrink ? 144 : 192), generated("27pt", 96),
          generated("elasticity", shrink ? 45 : 56), generated("rmat", shrink ? 20 : scale),
          generated("uniform", 21)};
}

/// A stencil of one unknown a node, which with --values=file is Poisson's equation.
Problem poisson(const std::string& family, int size, const SuiteSettings& settings) {
  Problem problem = generated(family, size);
  problem.has_values = true;
  if (settings.keeps_values)
    problem.make = [make = problem.make, points = family == "7pt" ? 7 : 27] {
      return with_poisson_values(make(), points);
    };
  return problem;
}

std::vector<Problem> meshes_named(const std::string& set, const std::vector<const char*>& names,
                                  const SuiteSettings& settings) {
  if (settings.mesh_dir.empty())
    throw std::invalid_argument("the set " + set +
                                " needs --meshes=DIR; scripts/make-mesh-matrices writes its files");
  std::vector<Problem> problems;
  for (const char* name : names) {
    const std::string path = settings.mesh_dir + "/" + name + ".mtx";
    if (!fs::exists(path))
      throw std::invalid_argument("there is no " + path + "; scripts/make-mesh-matrices writes it");
    problems.push_back(from_file(path, set, settings));
  }
  return problems;
}

std::vector<Problem> problem_set(const SuiteSettings& settings) {
  std::vector<Problem> problems = meshes_named("problems", {"valve", "valve3"}, settings);
  problems.insert(problems.begin(), {poisson("7pt", settings.shrink ? 144 : 160, settings),
                                     poisson("27pt", settings.shrink ? 90 : 104, settings)});
  problems.push_back(from_file(real_matrix_file("bcsstk16", settings), "", settings));
  for (Problem& problem : problems) problem.set = "problems";
  return problems;
}

std::vector<Problem> hierarchy_set(const SuiteSettings& settings) {
  const std::vector<Problem> meshes = meshes_named("hierarchy", {"valve", "valve3"}, settings);
  std::vector<Problem> problems =
      hierarchy_of(generated("7pt", settings.shrink ? 144 : 160), 1, 1, settings.squared);
  // Elasticity has six rigid motions.
  for (const auto& levels : {hierarchy_of(meshes[0], 1, 1, settings.squared),
                             hierarchy_of(meshes[1], 3, 6, settings.squared)})
    problems.insert(problems.end(), levels.begin(), levels.end());
  return problems;
}

std::vector<Problem> set_named(const std::string& set, const SuiteSettings& settings) {
  if (set == "meshes") {
    return meshes_named(
        set, {"valve", "valve-rcm", "valve-shuffled", "valve3", "valve3-rcm", "valve-small"},
        settings);
  }
  if (set == "problems") return problem_set(settings);
  if (set == "hierarchy") return hierarchy_set(settings);
  std::vector<Problem> problems;
  const bool large = set == "suite" || set == "large";
  if (large || set == "generated") {
    problems = generated_set(settings);
    for (Problem& problem : problems) problem.set = "generated";
  }
  if (set == "blocked") {
    constexpr double entries = 25e6;
    for (const int points : {27, 7}) {
      for (int block = 2; block <= 8; ++block) {
        const int size = static_cast<int>(std::cbrt(entries / (points * block * block)));
        problems.push_back(generated(std::to_string(points) + "pt", size, block));
      }
    }
  }
  if (set == "random")
    problems = {generated(set, 8192, 1), generated(set, 8192, 10), generated(set, 8192, 50)};
  if (set == "blocked" || set == "random") {
    for (Problem& problem : problems) problem.set = set;
  }
  if (large || set == "repeated") {
    for (const char* name : {"bcsstk25", "cage11", "ct2010", "rajat01", "musae_github"}) {
      problems.push_back(repeated_file(name, settings));
    }
  }
  if (set == "suite" || set == "real") {
    for (const fs::path& path : matrix_files(settings)) {
      std::ifstream stream = detail::open_for_reading(path);
      if (detail::read_info(stream, path).is_complex) {
        std::cerr << "The set real leaves out " << printable(path) << ", which is complex\n";
      } else {
        problems.push_back(from_file(path, "real", settings));
      }
    }
  }
  if (set == "learning") {
    for (const fs::path& path : matrix_files(settings)) {
      const std::string name = matrix_name(path);
      if (name.rfind("dlmc_", 0) == 0 || name == "ct2010" || name == "musae_github" ||
          name == "pubmed")
        problems.push_back(from_file(path, set, settings));
    }
    if (problems.empty())
      throw std::invalid_argument("no matrix of the set learning is in " + settings.matrix_dir);
  }
  return problems;
}

bool is_number(const std::string& text, std::size_t most_digits) {
  return !text.empty() && text.size() <= most_digits &&
         text.find_first_not_of("0123456789") == std::string::npos;
}

/// The matrix FAMILY-N or FAMILY-NxF, if `sizes` has a form that the family takes.
std::optional<Problem> generated_if_named(const std::string& family, const std::string& sizes,
                                          const SuiteSettings& settings) {
  const bool is_stencil = family == "7pt" || family == "27pt";
  if (is_number(sizes, 6) && is_stencil) return poisson(family, std::stoi(sizes), settings);
  if (is_number(sizes, 6) && (family == "elasticity" || family == "rmat" || family == "uniform"))
    return generated(family, std::stoi(sizes));
  const std::size_t times = sizes.find('x');
  if (times == std::string::npos || (!is_stencil && family != "random")) return {};
  const std::string size = sizes.substr(0, times);
  const std::string factor = sizes.substr(times + 1);
  if (!is_number(size, 6) || !is_number(factor, 3) || factor[0] == '0') return {};
  return generated(family, std::stoi(size), std::stoi(factor));
}

}  // namespace

std::vector<Problem> problems_named(const std::string& word, const SuiteSettings& settings) {
  if (std::vector<Problem> set = set_named(word, settings); !set.empty()) return set;
  if (const std::size_t dash = word.find('-'); dash != std::string::npos) {
    const std::string head = word.substr(0, dash);
    const std::string tail = word.substr(dash + 1);
    if (const std::optional<Problem> problem = generated_if_named(head, tail, settings))
      return {*problem};
    if (tail == "repeated" && head.find_first_of("/.") == std::string::npos)
      return {repeated_file(head, settings)};
  }
  if (!fs::exists(word))
    throw std::invalid_argument("\"" + word + "\" is no file, generated matrix or set");
  return {from_file(word, "", settings)};
}

void tell_apart(std::vector<Problem>& problems) {
  std::map<std::string, std::set<std::string>> files_named;
  for (const Problem& problem : problems) files_named[problem.name].insert(problem.file);
  for (Problem& problem : problems) {
    if (files_named[problem.name].size() > 1 && !problem.file.empty())
      problem.name = printable(problem.file);
  }
}

std::string matrix_name(const std::string& path) {
  std::string file = fs::path(path).filename().string();
  const auto drop = [&](const std::string& ending) {
    const std::size_t rest = file.size() - ending.size();
    if (file.size() <= ending.size() || file.compare(rest, ending.size(), ending) != 0)
      return false;
    file.resize(rest);
    return true;
  };
  if (drop(".tgz")) return file;
  const bool is_zip = drop(".zip");
  for (const char* packing : {".gz", ".xz", ".bz2", ".zst"}) {
    if (is_zip || drop(packing)) break;
  }
  return drop(".mtx") || drop(".tar") || is_zip ? file : "";
}

std::string printable(const std::string& text) {
  const bool keeps_other_letters = is_utf8(text);
  constexpr const char* digits = "0123456789abcdef";
  std::string shown;
  for (const unsigned char byte : text) {
    if (byte >= ' ' && (byte < 0x7F || (byte > 0x7F && keeps_other_letters))) {
      shown += static_cast<char>(byte);
    } else {
      shown += {'\\', 'x', digits[byte / 16], digits[byte % 16]};
    }
  }
  return shown;
}

Pattern transpose_of(const Pattern& a, std::vector<int>& origins) {
  Pattern t{a.cols, a.rows, std::vector<int>(a.cols + 1, 0), std::vector<int>(a.indices.size())};
  for (const int column : a.indices) ++t.offsets[column + 1];
  std::partial_sum(t.offsets.begin(), t.offsets.end(), t.offsets.begin());
  std::vector<int> next = t.offsets;
  origins.resize(a.indices.size());
  for (int row = 0; row < a.rows; ++row) {
    for (int k = a.offsets[row]; k < a.offsets[row + 1]; ++k) {
      const int place = next[a.indices[k]]++;
      t.indices[place] = row;
      origins[place] = k;
    }
  }
  return t;
}

}  // namespace spalier::bench
