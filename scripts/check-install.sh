#!/usr/bin/env bash
# Installs the package in empty folders, from its tarball and from git, and uses it as a user would.
set -euo pipefail
project=$(cd "$(dirname "$0")/.." && pwd)
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT
export XDG_DATA_HOME="$scratch/data"

try_from() (
  cd "$(mktemp -d -p "$scratch")"
  echo '{ "type": "module" }' >package.json
  npm install --loglevel=error --no-audit --no-fund "$1"
  PATH="$PWD/node_modules/.bin:$PATH"

  modewatch learn node_modules/modewatch/recordings -o model.json >/dev/null
  modewatch alerts node_modules/modewatch/recordings/demo.csv --model model.json | grep unsafe >/dev/null
  coproc demo { exec modewatch demo --port 0 --no-open 2>&1; }
  pid=$!
  url=$(grep -m1 -o "http://.*" <&"${demo[0]}")
  node -e 'fetch(process.argv[1]).then(({ ok }) => process.exit(ok ? 0 : 1))' "${url}app.js"
  kill "$pid"
  wait "$pid"

  # The manual's examples of both libraries, type-checked and run.
  for page in library clustering; do
    sed -n '/^```js$/,/^```$/{/^```/!p}' "$project/docs/$page.md" | tee "$page.ts" >"$page.js"
    "$project/node_modules/.bin/tsc" --noEmit --strict --module nodenext --target es2025 "$page.ts"
    node "$page.js" >/dev/null
  done
  echo "It works when installed from $1"
)

try_from "$scratch/$(cd "$scratch" && npm pack --silent "$project")"

# A repository of its own holds the files as they are now, committed or not.
mkdir "$scratch/source"
git -C "$project" ls-files -z --cached --others --exclude-standard |
  tar -C "$project" --null --ignore-failed-read -T - -c | tar -C "$scratch/source" -x
git -C "$scratch/source" init -q
git -C "$scratch/source" add -A
git -C "$scratch/source" -c user.name=check -c user.email=check@localhost commit -qm "As it is now"
try_from "git+file://$scratch/source"
