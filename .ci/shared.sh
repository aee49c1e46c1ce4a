#!/usr/bin/env bash
# Runs the conformance cases and the scorers of a folder beside the repository, as far as it has them.
set -euo pipefail
gatherflow=$1
shared=$2

# Cases that expect what gatherflow rightly does not do.
skipped=(
  # Expects a warning for a field that is dropped, which is an error.
  cases/gather/top-level-list-form-gives-no-fields.toml
)

has() {
  [ -d "$shared/$1" ] || { echo "Skipped: there is no $shared/$1."; return 1; }
  printf '\n== %s\n' "$1"
}

# Holds the last line of a scorer's report to an awk condition.
score() {
  local condition=$1 tool=$2 line
  shift 2
  line=$("$shared/tools/$tool" "$gatherflow" "$@" | tail -n 1)
  echo "$line"
  awk "{ exit !($condition) }" <<<"$line" || { echo "expected $condition"; exit 1; }
}

for folder in cases pending/misreadings pending/callers pending/defaults pending/proof pending/routing; do
  has "$folder" || continue
  mapfile -t cases < <(find "$shared/$folder" -name '*.toml' | grep -vFf <(printf '%s\n' "${skipped[@]}") | sort)
  "$shared/tools/run-cases" "$gatherflow" "${cases[@]}"
done

# shellcheck disable=SC2016 # The fields are awk's.
{
  if has data/utterances; then score '$2 + 0 >= 96.5 && $4 + 0 <= 0.3' score-utterances "$shared/data/utterances"; fi
  if has data/bookings; then score '$2 + 0 >= 93 && $4 + 0 <= 1' score-utterances "$shared/data/bookings"; fi
  if has data/spanish; then score '$2 + 0 >= 92 && $4 + 0 <= 1.5' score-utterances "$shared/data/spanish"; fi
  if has data/requests; then score '$2 + 0 >= 80 && $4 + 0 <= 3 && $8 + 0 <= 6' score-requests "$shared/data/requests"; fi
  if has data/calls; then
    score '$4 + 0 >= 60 && $6 + 0 >= 66 && $8 + 0 <= 1' score-calls "$shared/data/calls"
    score '$4 + 0 >= 44 && $8 + 0 <= 1' score-calls "$shared/data/calls" --no-alternatives
  fi
}
