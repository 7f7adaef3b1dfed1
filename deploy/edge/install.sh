#!/bin/sh
# Installs the bridge, with none of the game's heavy dependencies, into a new environment.
# Usage: deploy/edge/install.sh FOLDER
set -eu
target=${1:?Give the folder to install into.}
project=$(cd "$(dirname "$0")/../.." && pwd)

"${PYTHON:-python3}" -m venv "$target"
"$target/bin/python" -m pip install --quiet --disable-pip-version-check --no-deps \
  -r "$project/requirements/bridge.txt" "$project"
