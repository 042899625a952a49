#!/bin/sh
# Makes a content-only home: clone-pi-brain.sh <dir> <org>
exec node "$(dirname "$0")/pi-brain.mjs" init "$@"
