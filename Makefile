DOCS ?= corpora/pump-station/rev-b
export PATH := $(PATH):$(CURDIR)/.tools/bin

.PHONY: run test lint setup

# A result with gaps (status 3) is still a result.
run: setup
	@uv run --locked --no-dev factmine requirements "$(DOCS)" || [ $$? -eq 3 ]

test: setup
	uv run --locked pytest

lint: setup
	uv run --locked ruff check
	uv run --locked ruff format --check
	uv run --locked mypy
	uv run --locked lint-imports

setup:
	@sh scripts/setup.sh
