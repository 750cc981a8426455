# shellcheck shell=bash
# Gets a preset configured on a fresh machine. Sourced from the repository root.

source scripts/lib/packages.sh
source scripts/lib/kokkos.sh

export OMP_PROC_BIND=${OMP_PROC_BIND:-spread} OMP_PLACES=${OMP_PLACES:-threads}
export CMAKE_BUILD_PARALLEL_LEVEL=${CMAKE_BUILD_PARALLEL_LEVEL:-$(nproc)}

need_hip_packages() {
  need_packages g++ cmake ninja-build hipcc libamdhip64-dev rocm-device-libs librocsparse-dev libgtest-dev
}

kokkos_has() { grep -qs "^#define KOKKOS_ENABLE_$1\$" "$Kokkos_ROOT/include/KokkosCore_config.h"; }

# configure PRESET [CMAKE_ARGUMENT...]: configures build/PRESET.
configure() {
  local preset=$1 arguments=() variable
  need_packages g++ cmake ninja-build libarchive-dev zlib1g-dev libbenchmark-dev libcli11-dev libeigen3-dev
  need_kokkos openmp

  # A build folder keeps its Kokkos and its compiler, so another Kokkos needs a new one.
  local stamp=build/$preset/kokkos-root
  [[ $(cat "$stamp" 2>/dev/null) == "$Kokkos_ROOT" ]] || rm -rf "build/$preset"
  if [[ ! -f $stamp ]]; then
    if command -v ninja >/dev/null; then arguments+=(-G Ninja); fi
    if [[ -z ${CXX:-} ]] && kokkos_has CUDA; then
      arguments+=("-DCMAKE_CXX_COMPILER=$(realpath "$Kokkos_ROOT/bin/nvcc_wrapper")")
    elif [[ -z ${CXX:-} ]] && kokkos_has HIP; then
      arguments+=(-DCMAKE_CXX_COMPILER=hipcc)
    fi
  fi
  for variable in SPALIER_MATRIX_DIR SPALIER_FORMAT_CASES_DIR; do
    [[ -n ${!variable:-} ]] || continue
    # Absolute, since the tests read the variable too, from another folder.
    export "$variable=$(realpath "${!variable}")"
    arguments+=("-D$variable=${!variable}")
  done
  cmake --preset "$preset" "${arguments[@]}" "${@:2}"
  echo "$Kokkos_ROOT" >"$stamp"
}
