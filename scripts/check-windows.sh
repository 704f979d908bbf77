#!/bin/sh
# Install the wheel into Python for Windows under Wine, and run the jobs and the tests with it.
# Needs wine, wine64, gcc-mingw-w64-x86-64-win32 and micromamba. Arguments go to pytest.
set -eu
checkout="$(cd "$(dirname "$0")/.." && pwd)"
home="$checkout/.tools/windows"
python="$home/python"
export WINEPREFIX="$home/prefix" WINEDEBUG=-all WINEDLLOVERRIDES="mscoree,mshtml=;ucrtbase=n,b"
export LC_ALL=C.UTF-8
# A socket on Windows takes no time-out of more than 24 days.
export HF_HUB_ETAG_TIMEOUT=60
# Wine 8 says that it has made a link, and makes none.
export HF_HUB_DISABLE_SYMLINKS=1
work="$WINEPREFIX/drive_c/work"

if [ ! -e "$python/bcryptprimitives.dll" ]; then
    micromamba create -y -q -p "$python" --platform win-64 -c conda-forge python=3.11
    x86_64-w64-mingw32-gcc -shared -o "$python/bcryptprimitives.dll" \
        "$checkout/scripts/wine_random.c" -ladvapi32
fi
wineboot --init
trap 'wineserver --kill || true' EXIT

rm -rf "$work"
mkdir -p "$work"
cd "$checkout"
uv build --quiet --wheel --out-dir "$work"
uv export --quiet --locked --no-hashes --no-emit-project --output-file "$work/packages.txt"
uv pip install --quiet --python-platform windows --python-version 3.11 --reinstall-package factmine \
    --target "$python/Lib/site-packages" --requirement "$work/packages.txt" "$work"/factmine-*.whl

# Not the source, so that the wheel is what runs. The tests that read the source stay behind too.
cp -R tests support corpora docs skills .claude-plugin .codex-plugin ./*.md pyproject.toml "$work"
mkdir "$work/benchmarks" && cp benchmarks/README.md "$work/benchmarks"
cd "$work"
rm tests/test_layout.py tests/test_words.py
# With CI set, a test whose program is missing would fail.
# Python under Wine takes only pipes for its streams, and not files.
: | { env -u CI wine "$python/python.exe" -m pytest "$@" && touch passed; } 2>&1 | cat
[ -e passed ]
