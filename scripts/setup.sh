#!/bin/sh
# Install uv and Tesseract where they are missing.
set -eu
cd "$(dirname "$0")/.."

as_root() {
    if [ "$(id -u)" -eq 0 ]; then "$@"; else sudo "$@"; fi
}

install_uv() {
    python3 -m venv .tools/uv && .tools/uv/bin/pip install --quiet uv && mkdir -p .tools/bin &&
        ln -sf ../uv/bin/uv .tools/bin/uv
}

install_tesseract() {
    if command -v apt-get >/dev/null; then
        as_root apt-get update -qq && as_root apt-get install -y -qq tesseract-ocr
    elif command -v dnf >/dev/null; then
        as_root dnf install -y tesseract tesseract-osd
    else
        brew install tesseract
    fi
}

if ! command -v uv >/dev/null && [ ! -x .tools/bin/uv ]; then
    echo "Installing uv into .tools/" >&2
    install_uv >&2 || {
        echo "uv could not be installed with python3 and pip; install it yourself and run again." >&2
        exit 1
    }
fi

if ! command -v tesseract >/dev/null; then
    echo "Installing Tesseract" >&2
    install_tesseract >&2 ||
        echo "Tesseract could not be installed; the slower built-in OCR will read scans." >&2
fi
