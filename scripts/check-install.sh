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
# A repository of its own, since the checkout may be shallow or hold uncommitted work.
git init --quiet --bare repository
git --git-dir=repository --work-tree="$checkout" add --all
git --git-dir=repository --work-tree="$checkout" -c user.name=check -c user.email=check@localhost \
    commit --quiet --message "Working tree"
for origin in ./factmine-*.whl "git+file://$scratch/repository"; do
    uv tool install --quiet --force --reinstall-package factmine "$origin"
    bin/factmine requirements scan.pdf --no-cache -o report.html
    grep -q "shall not exceed 42 dB" report.html
    bin/factmine skill | grep -q "^name: factmine"
    echo "Installed from $origin, and read the scan."
done
