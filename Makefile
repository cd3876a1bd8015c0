PYTHON ?= python3
BIN := .venv/bin
# The tests start many processes, which should not each compile the package.
unexport PYTHONDONTWRITEBYTECODE

.PHONY: test lint demo benchmarks servers requirements

test: lint servers
	$(BIN)/pytest -q -n auto

lint: .venv/ready
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports

demo: .venv/runs
	$(BIN)/python -m websample.offline.demo demo

benchmarks: .venv/ready servers
	$(BIN)/python -m benchmarks $(if $(DATA),--data $(DATA))

# The tests' mongod and redis-server: from PATH, else from conda-forge, else those tests skip.
servers:
	@found() { command -v $$1 >/dev/null || test -x .servers/bin/$$1; }; \
	conda=$$(command -v micromamba || command -v conda); \
	if ! { found mongod && found redis-server; } && test -n "$$conda"; then \
		"$$conda" create -q -y -p "$(CURDIR)/.servers" --override-channels -c conda-forge \
			mongodb redis-server; \
	fi

# Pins the dependencies that pyproject.toml lists.
requirements: .venv/ready
	$(BIN)/uv pip compile -q --universal --python-version 3.11 --extra dev --no-header \
		--no-annotate pyproject.toml -o requirements.txt

.venv/runs: pyproject.toml requirements.txt
	$(PYTHON) -m venv .venv
	$(BIN)/python -m pip install -q -c requirements.txt -e .
	touch $@

.venv/ready: .venv/runs
	$(BIN)/python -m pip install -q -c requirements.txt -e ".[dev]"
	touch $@
