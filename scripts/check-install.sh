#!/usr/bin/env bash
# Installs the packed package in an empty folder, and uses it as a user would.
set -euo pipefail
project=$(cd "$(dirname "$0")/.." && pwd)
folder=$(mktemp -d)
trap 'rm -rf "$folder"' EXIT
cd "$folder"

npm pack --silent "$project" >/dev/null
echo '{ "type": "module" }' >package.json
npm install --silent --no-audit --no-fund ./modewatch-*.tgz
PATH="$PWD/node_modules/.bin:$PATH"
export XDG_DATA_HOME="$folder/data"

modewatch learn node_modules/modewatch/recordings -o model.json >/dev/null
modewatch alerts node_modules/modewatch/recordings/demo.csv --model model.json | grep unsafe >/dev/null
timeout --preserve-status 6 modewatch demo --port 0 --no-open 2>&1 | grep "^Dashboard: http"

# The manual's examples, type-checked and run.
for page in library clustering; do
  sed -n '/^```js$/,/^```$/{/^```/!p}' "$project/docs/$page.md" | tee "$page.ts" >"$page.js"
  "$project/node_modules/.bin/tsc" --noEmit --strict --module nodenext --target es2023 "$page.ts"
  node "$page.js" >/dev/null
done
echo "The installed package works"
