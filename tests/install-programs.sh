#!/usr/bin/env bash
# Installs whichever of the tests' programs are missing, from Debian's packages or conda-forge.
set -euo pipefail

# The fault tests kill and restart local servers, even where Docker runs the others'.
declare -A conda=([nats-server]=nats-server [redis-server]=redis-server [initdb]=postgresql)
declare -A debian=([chromium]=chromium)
for program in "${!conda[@]}"; do debian[$program]=${conda[$program]}; done

tools="$PWD/.venv/programs"
PATH="$PATH:/usr/sbin:$tools/bin:$(printf '%s:' /usr/lib/postgresql/*/bin)"
from_debian=() from_conda=()
for program in "${!debian[@]}"; do
  command -v "$program" >/dev/null && continue
  if command -v apt-get >/dev/null; then
    from_debian+=("${debian[$program]}")
  elif [[ -v conda[$program] ]] && command -v micromamba >/dev/null; then
    from_conda+=("${conda[$program]}")
  else
    echo "The tests need $program. Install it and put it on PATH." >&2
    exit 1
  fi
done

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
