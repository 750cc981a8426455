// The `main` of an example that takes one file.
#pragma once

#include <Kokkos_Core.hpp>

#include <cstdio>
#include <string>

/// Calls run(path) while Kokkos is initialised, and returns the exit status.
inline int run_on_file(int argc, char** argv, const char* name, const char* purpose,
                       void (*run)(const char* path)) try {
  const std::string first = argc > 1 ? argv[1] : "";
  const auto print_usage = [&](std::FILE* out) {
    std::fprintf(out, "Usage: %s FILE\n%s\n", name, purpose);
  };
  if (first == "--help" || first == "-h") {
    print_usage(stdout);
    return 0;
  }
  const Kokkos::ScopeGuard kokkos(argc, argv);
  if (argc != 2) {
    print_usage(stderr);
    return 2;
  }
  run(argv[1]);
  return 0;
} catch (const std::exception& error) {
  std::fprintf(stderr, "%s: %s\n", name, error.what());
  return 1;
}
