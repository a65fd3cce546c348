BIN := .venv/bin
INSTALLED := .venv/.installed
UV := $(or $(shell command -v uv),.uv/bin/uv)

.PHONY: demo test lint docs constraints

demo: $(INSTALLED)
	PATH="$(BIN):$$PATH" polar demo
	@echo "To use the polar command in this shell: source .venv/bin/activate"

# The tests start many processes, and without bytecode each would compile its imports again.
test: $(INSTALLED)
	OMP_NUM_THREADS=1 PYTHONDONTWRITEBYTECODE= \
		$(BIN)/pytest -n 2 --dist loadfile --no-loadscope-reorder --durations 15

lint: $(INSTALLED)
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy

docs: $(INSTALLED)
	$(BIN)/python -m polar_assets.reference docs

constraints: | $(UV)
	$(UV) pip compile pyproject.toml --extra dev --upgrade --no-annotate --quiet \
		--custom-compile-command "make constraints" --output-file constraints.txt

# uv finds the Python that .python-version names, or downloads it.
$(INSTALLED): pyproject.toml constraints.txt .python-version | $(UV)
	$(UV) venv --clear .venv
	$(UV) pip install --python .venv --constraints constraints.txt --editable ".[dev]"
	touch $@

# From another directory, since under pyenv .python-version disables python3 until 3.14 is there.
.uv/bin/uv:
	cd / && python3 -m venv "$(CURDIR)/.uv"
	.uv/bin/pip install --quiet uv
