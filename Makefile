PYTHON ?= python3
BIN := .venv/bin

.PHONY: check serve demo test test-all lint bench search-server stop-search-server

.venv/installed: pyproject.toml constraints.txt
	$(PYTHON) -m venv .venv
	$(BIN)/pip install --quiet --constraint constraints.txt --editable .
	touch $@

.venv/installed-dev: .venv/installed
	$(BIN)/pip install --quiet --constraint constraints.txt --editable '.[dev]'
	touch $@

# DOC goes through the environment, unexpanded, so that any file name is safe.
unexport DOC
check: export CHECKED_FILE := $(value DOC)
check: .venv/installed
	@test -n "$$CHECKED_FILE" || { echo 'Name the document: make check DOC=essay.docx' >&2; exit 2; }
	@$(BIN)/copytrail check -- "$$CHECKED_FILE"

serve: .venv/installed
	@$(BIN)/copytrail serve

demo: .venv/installed
	@$(BIN)/python -m examples.demo

test: .venv/installed-dev
	$(BIN)/pytest -n auto --dist worksteal -m 'not slow'

test-all: .venv/installed-dev
	$(BIN)/pytest -n auto --dist loadgroup

lint: .venv/installed-dev
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/mypy --platform win32 --cache-dir .mypy_cache/win32
	$(BIN)/lint-imports

bench: .venv/installed-dev
	$(BIN)/python -m benchmarks $(ONLY)

search-server:
	scripts/search-server start

stop-search-server:
	scripts/search-server stop
