PYTHON ?= python3
BIN := .venv/bin

.PHONY: run lab site test test-browser test-slow test-platforms lint

run: .venv/ready
	$(BIN)/kb-agent run aima --trace out/aima.json
	$(BIN)/kb-agent replay out/aima.json --out out/aima.html

lab: .venv/ready
	$(BIN)/jupyter lab --ServerApp.root_dir=notebooks --LabApp.default_url=/lab/tree/tour.ipynb

site: .venv/site-ready
	rm -rf out/site-course
	$(BIN)/kb-agent course init out/site-course --id kb-agent >/dev/null
	$(BIN)/kb-agent course site --course out/site-course --out out/site $(if $(SITE_URL),--url "$(SITE_URL)")

test: .venv/dev-ready
	$(BIN)/python -m pytest -n auto --maxprocesses 4 --dist loadfile -m "not (slow or browser or platform)"

test-browser: .venv/dev-ready node_modules/ready
	$(BIN)/python -m pytest -n auto --maxprocesses 4 --dist loadfile -m "browser and not (slow or platform)"

test-slow: .venv/dev-ready
	$(BIN)/python -m pytest -n auto --maxprocesses 4 --dist loadfile -m slow

test-platforms: .venv/dev-ready
	$(BIN)/python -m pytest -n 2 --dist loadfile -m platform tests/platforms

lint: .venv/dev-ready node_modules/ready
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports
	npm run --silent lint

.venv/ready: pyproject.toml
	@$(PYTHON) -c 'import sys; sys.exit("kb-agent needs Python 3.11 or later: try make PYTHON=python3.11" if sys.version_info < (3, 11) else 0)'
	$(PYTHON) -m venv .venv
	$(BIN)/python -m pip install --quiet --editable .
	touch $@

# Apart, so that a first `make run` does not wait for the tools that only developers need.
.venv/dev-ready: .venv/ready
	$(BIN)/python -m pip install --quiet --editable ".[dev]"
	touch $@

node_modules/ready: package.json
	npm install --silent --no-package-lock --no-audit --no-fund
	touch $@

.venv/site-ready: .venv/ready
	$(BIN)/python -m pip install --quiet --editable ".[site]"
	touch $@
