#!/usr/bin/env bash
# Installs whichever of the tests' programs are missing, from Debian's packages or conda-forge.
set -euo pipefail

tools="$PWD/.venv/programs"
PATH="$PATH:/usr/sbin:$tools/bin:$(printf '%s:' /usr/lib/postgresql/*/bin)"
from_debian=() from_conda=()

# need PROGRAM DEBIAN_PACKAGE [CONDA_PACKAGE]
need() {
  if command -v "$1" >/dev/null; then
    return
  elif command -v apt-get >/dev/null; then
    from_debian+=("$2")
  elif [[ -n ${3:-} ]] && command -v micromamba >/dev/null; then
    from_conda+=("$3")
  else
    echo "The tests need $1. Install it and put it on PATH." >&2
    exit 1
  fi
}

# The fault tests kill and restart local servers, even where Docker runs the others'.
need nats-server nats-server nats-server
need redis-server redis-server redis-server
need initdb postgresql postgresql
need chromium chromium
need curl curl
need mpg123 mpg123
if [[ $(uname) == Linux ]]; then
  need WebKitWebDriver webkit2gtk-driver
  need xvfb-run xvfb
  need xauth xauth
fi

if ((${#from_debian[@]})); then
  as_root=(env DEBIAN_FRONTEND=noninteractive)
  ((EUID == 0)) || as_root=(sudo "${as_root[@]}")
  "${as_root[@]}" apt-get update -qq
  "${as_root[@]}" apt-get install -y -qq --no-install-recommends "${from_debian[@]}" >/dev/null
fi
if ((${#from_conda[@]})); then
  [[ -d $tools ]] && verb=install || verb=create
  micromamba "$verb" -y -q -p "$tools" -c conda-forge "${from_conda[@]}"
fi
