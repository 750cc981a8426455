# shellcheck shell=bash
# Installs missing Debian packages. Sourced by the scripts.

has_apt() { command -v apt-get >/dev/null && command -v dpkg-query >/dev/null; }

# need_packages NAME...: installs those that are missing. Without apt it only lists them, and
# leaves it to CMake to stop on what is absent.
need_packages() {
  if ! has_apt; then
    echo "This system has no apt. Install its equivalents of these Debian packages: $*" >&2
    return
  fi
  local name missing=() as_root=()
  for name in "$@"; do
    [[ $(dpkg-query -W -f '${db:Status-Status}' "$name" 2>/dev/null) == installed ]] || missing+=("$name")
  done
  ((${#missing[@]})) || return 0
  if ((EUID != 0)); then
    if ! command -v sudo >/dev/null; then
      echo "Packages are missing. As root, run: apt-get install ${missing[*]}" >&2
      return 1
    fi
    as_root=(sudo)
  fi
  echo "Installing ${missing[*]}" >&2
  # One unreachable third-party source must not stop the install.
  "${as_root[@]}" apt-get update -qq >&2 || true
  "${as_root[@]}" env DEBIAN_FRONTEND=noninteractive \
    apt-get install -y -qq --no-install-recommends "${missing[@]}" >&2
}
