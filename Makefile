PYTHON ?= python3
BIN := .venv/bin
INSTALL := $(BIN)/uv pip install --quiet --compile-bytecode --python $(BIN)/python --editable .

.PHONY: run test lint browser

run: .venv/installed
	$(BIN)/tierwise serve --demo

test: .venv/installed-test browser
	$(BIN)/pytest --numprocesses auto --dist loadfile

lint: .venv/installed-test .venv/installed-lint node_modules
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports
	npm run --silent lint

# The tests take the chromium on PATH, or else Playwright's own.
browser: .venv/installed-test
	@command -v chromium >/dev/null \
		|| { [ "$$(id -u)" = 0 ] && apt-get update -qq && apt-get install -y -qq chromium >/dev/null && command -v chromium; } \
		|| $(BIN)/playwright install --with-deps chromium

$(BIN)/uv:
	$(PYTHON) -m venv .venv
	$(BIN)/python -m pip install --quiet uv

.venv/installed: pyproject.toml | $(BIN)/uv
	$(INSTALL)
	@touch $@

.venv/installed-%: pyproject.toml | $(BIN)/uv
	$(INSTALL) --group $*
	@touch $@

node_modules: package.json
	npm install --silent --no-audit --no-fund
	@touch $@
