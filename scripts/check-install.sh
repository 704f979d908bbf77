#!/bin/sh
# Install from a wheel and from a git URL, and mine a scan with each, outside the checkout.
set -eu
checkout="$(cd "$(dirname "$0")/.." && pwd)"
scratch="$(mktemp -d)"
trap 'rm -rf "$scratch"' EXIT
cd "$scratch"
export UV_TOOL_DIR="$scratch/tools" UV_TOOL_BIN_DIR="$scratch/bin" FACTMINE_CACHE="$scratch/cache"

uv build --quiet --wheel --out-dir . "$checkout"
cp "$checkout/corpora/pump-station/rev-b/site-conditions-scan.pdf" scan.pdf
for origin in ./factmine-*.whl "git+file://$checkout"; do
    uv tool install --quiet --force --reinstall-package factmine "$origin"
    bin/factmine requirements scan.pdf --no-cache -o report.html
    grep -q "shall not exceed 42 dB" report.html
    bin/factmine skill | grep -q "^name: factmine"
    echo "Installed from $origin, and read the scan."
done
