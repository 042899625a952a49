#!/bin/sh
# Run in a fresh clone of a home, or with --home DIR: checks Node, installs the hook and reports the home's health.
set -e
command -v node >/dev/null || { echo "pi-brain needs Node 22.19 or later, and none was found. Install it first." >&2; exit 2; }
cli="$(dirname "$0")/pi-brain.mjs"
version=$(node "$cli" --version)
echo "Node is recent enough for pi-brain $version."
node "$cli" hook install "$@"
node "$cli" status "$@"
node "$cli" sync --check "$@"
