# shellcheck shell=bash
# Provides a Kokkos: the one in Kokkos_ROOT, or one built once into .deps/ from the
# distribution's trilinos source package. Sourced from the repository root, after packages.sh.

# download_trilinos DIR: fetches the source package through a private apt state, so that the
# machine needs no deb-src entry and its own configuration stays as it is.
download_trilinos() {
  local dir=$1 file
  mkdir -p "$dir"/{sources,lists/partial,cache}
  for file in /etc/apt/sources.list /etc/apt/sources.list.d/*.{list,sources}; do
    [[ -f $file ]] || continue
    sed -E -e '/^deb-src /d' -e 's/^deb /deb-src /' -e 's/^Types:.*/Types: deb-src/' "$file" \
      >"$dir/sources/${file##*/}"
  done
  local apt=(apt-get -qq -o Dir::Etc::SourceList=/dev/null -o "Dir::Etc::SourceParts=$dir/sources"
    -o "Dir::State::Lists=$dir/lists" -o "Dir::Cache=$dir/cache" -o "APT::Sandbox::User=$(id -un)")
  # Third-party repositories often have no sources; only the download below has to succeed.
  "${apt[@]}" update || true
  (cd "$dir" && "${apt[@]}" source --download-only trilinos)
}

# install_package SOURCE BUILD PREFIX CMAKE_ARGUMENT...
install_package() {
  cmake -S "$1" -B "$2" -G Ninja -DCMAKE_INSTALL_PREFIX="$3" -DCMAKE_BUILD_TYPE=Release \
    -DCMAKE_CXX_STANDARD=17 -DCMAKE_POSITION_INDEPENDENT_CODE=ON "${@:4}" &&
    cmake --build "$2" --target install --parallel "$(nproc)"
}

# need_sources WORK: unpacks Kokkos and Kokkos Kernels into .deps/source, unless they are there.
need_sources() {
  [[ ! -d .deps/source ]] || return 0
  download_trilinos "$1" && mkdir "$1/source" &&
    tar -xf "$1"/trilinos_*.orig.tar.* -C "$1/source" --strip-components=2 --wildcards \
      --no-wildcards-match-slash '*/packages/kokkos' '*/packages/kokkos-kernels' &&
    mv "$1/source" .deps/source
}

# build_openmp WORK PREFIX
build_openmp() {
  install_package .deps/source/kokkos "$1/kokkos" "$2" -DKokkos_ENABLE_OPENMP=ON -DKokkos_ENABLE_SERIAL=ON &&
    install_package .deps/source/kokkos-kernels "$1/kernels" "$2" -DKokkos_ROOT="$2" -DKokkosKernels_ADD_DEFAULT_ETI=OFF
}

# build_hip WORK PREFIX: for the MI100, the newest GPU that Kokkos 3.4 knows. It is only linked, never run.
build_hip() {
  install_package .deps/source/kokkos "$1/kokkos" "$2" -DCMAKE_CXX_COMPILER=hipcc \
    "-DCMAKE_PROJECT_Kokkos_INCLUDE=$PWD/scripts/lib/kokkos_as_one_file.cmake" \
    "-DCMAKE_CXX_FLAGS_RELEASE=-O1 -Xarch_host -O0 -DNDEBUG" \
    -DKokkos_ENABLE_HIP=ON -DKokkos_ARCH_VEGA908=ON -DKokkos_ENABLE_SERIAL=ON
}

# need_kokkos [openmp|hip]: exports Kokkos_ROOT.
need_kokkos() {
  [[ -z ${Kokkos_ROOT:-} ]] || return 0
  local kind=${1:-openmp}
  export Kokkos_ROOT=$PWD/.deps/$kind
  [[ ! -f $Kokkos_ROOT/complete ]] || return 0
  if ! has_apt; then
    echo "Install Kokkos 3.4 or later, then set Kokkos_ROOT to its prefix." >&2
    return 1
  fi
  need_packages dpkg-dev
  local work=$PWD/.deps/work log=$PWD/.deps/build.log
  rm -rf "$work" "$Kokkos_ROOT"
  mkdir -p "$work"
  echo "Building Kokkos into .deps/$kind, once (about two minutes)" >&2
  if ! { need_sources "$work" && "build_$kind" "$work" "$Kokkos_ROOT"; } >"$log" 2>&1; then
    tail -n 30 "$log" >&2
    echo "Could not build Kokkos: see $log, or set Kokkos_ROOT to an installed one." >&2
    return 1
  fi
  rm -rf "$work"
  touch "$Kokkos_ROOT/complete"
}
