DOCS ?= corpora/pump-station/rev-b
CORPORA ?= $(firstword $(wildcard benchmarks/corpora ../shared/corpora) benchmarks/corpora)
export PATH := $(PATH):$(CURDIR)/.tools/bin

.PHONY: run test lint scores bench check-install check-windows setup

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

scores: setup
	CORPORA="$(CORPORA)" uv run --locked --group bench python benchmarks/scores.py $(SETS)

# One thread for each library, as in factmine's workers.
bench: setup
	CORPORA="$(CORPORA)" OPENBLAS_NUM_THREADS=1 \
		uv run --locked --group bench python benchmarks/suites.py $(SUITES)

check-install: setup
	sh scripts/check-install.sh

check-windows: setup
	sh scripts/check-windows.sh $(TESTS)

setup:
	@sh scripts/setup.sh
