# shellcheck shell=bash
# What the scripts here share. They run from the repository's root.
set -euo pipefail
cd "$(dirname "${BASH_SOURCE[0]}")/.."

target=$(realpath -m "${CARGO_TARGET_DIR:-target}")
mkdir --parents "$target"

# With one setting everywhere, Go compiles each package once.
export CGO_ENABLED=0

if [[ -d ../shared ]]; then
  JOBCOND_SHARED=$(realpath ../shared)
  export JOBCOND_SHARED
fi

# Runs a command, and says how long it took.
step() {
  printf '\n== %s\n' "$*"
  local TIMEFORMAT='-- %0R s, with %0U + %0S s of processor time'
  time "$@"
}

# Says what went unchecked. `.ci/run` repeats it at its end.
warn() { echo "warning: $*" | tee --append "${JOBCOND_CI_WARNINGS:-/dev/null}" >&2; }

# A module proxy may refuse Katib's version of gjson. Any other failure to get it shows in the next step.
is_refused() {
  local output
  ! output=$("$@" 2>&1) && [[ $output == *'403 Forbidden'* ]]
}
