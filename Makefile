PYTHON ?= python3
BIN := .venv/bin
# PyPI's Linux build of torch brings gigabytes of CUDA libraries. PyTorch's own index has the CPU build.
TORCH_INDEX ?= https://download.pytorch.org/whl/cpu
PIP := $(BIN)/python -m pip --quiet install --constraint constraints.txt
DATA ?= ../shared/data
LOWEST ?= .cache/lowest
# The tests left out need more than the package does: LiteLLM's own proxy, or a newer langchain-core.
LOWEST_TESTS ?= tests/judges tests/policy tests/wire tests/adapters/[a-z]*/ tests/proxy/test_protocol.py \
	tests/proxy/test_retries.py --ignore tests/adapters/litellm/test_guardrail.py \
	--ignore tests/adapters/langchain/test_model.py -k 'not built_on_another'
# After the first three comes what LiteLLM's cache imports by way of its proxy.
LOWEST_TOOLS := pytest hypothesis langchain-openai apscheduler backoff cryptography expression fastapi fastapi-sso \
	meteorjson orjson pyjwt python-multipart redis semver websockets

.PHONY: demo test test-fast test-lowest lint schema judge fit benchmark

demo: .venv/ready
	$(BIN)/python examples/demo.py

test: .venv/ready
	$(BIN)/python -m pytest -q

test-fast: .venv/ready
	$(BIN)/python -m pytest -q -m "not slow"

# The last commit, under the lowest release that pyproject.toml allows of each direct dependency.
test-lowest: BIN := $(abspath $(LOWEST))/env/bin
test-lowest: PIP := $(abspath $(LOWEST))/env/bin/python -m pip --quiet install --constraint constraints.txt
test-lowest: UV = $(BIN)/uv --quiet pip install --python $(BIN)/python
test-lowest:
	rm -rf $(LOWEST)/source && mkdir -p $(LOWEST)/source && git archive HEAD | tar -x -C $(LOWEST)/source
	$(PYTHON) -m venv --clear $(LOWEST)/env
	$(PIP) uv
	$(PIP) --no-deps torch 2>/dev/null || $(PIP) --no-deps --index-url $(TORCH_INDEX) torch
	$(UV) --resolution lowest-direct --constraint constraints.txt --editable '$(LOWEST)/source[all]'
	$(BIN)/python -m pip freeze --exclude-editable > $(LOWEST)/versions.txt
	$(UV) --constraint $(LOWEST)/versions.txt $(LOWEST_TOOLS)
	cd $(LOWEST)/source && $(BIN)/python -m pytest -q $(LOWEST_TESTS)

lint: .venv/ready
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/lint-imports
	$(BIN)/mypy

schema: .venv/ready
	$(BIN)/python -c 'import json, guard; print(json.dumps(guard.Policy.model_json_schema(), indent=2))' > policies/policy.schema.json

judge: .venv/ready
	$(BIN)/python -m benchmarks.train_judge $(DATA)
	$(BIN)/python -m benchmarks.train_judge $(DATA) --job multilingual-documents
	$(BIN)/python -m benchmarks.train_judge $(DATA) --job multilingual-answers
	$(BIN)/python -m benchmarks.fit_documents $(DATA)

fit: .venv/ready
	$(BIN)/python -m benchmarks.fit_purpose $(DATA)
	$(BIN)/python -m benchmarks.fit $(DATA)
	$(BIN)/python -m benchmarks.fit_sentences $(DATA)
	$(BIN)/python -m benchmarks.fit_documents $(DATA)
	$(BIN)/python -m benchmarks.fit_vagueness $(DATA)
	$(BIN)/python -m benchmarks.fit_verifier $(DATA)
	$(BIN)/python -m benchmarks.fit_meaning $(DATA)

benchmark: .venv/ready .venv-uqlm/ready
	$(BIN)/python -m benchmarks.ranking $(DATA)
	$(BIN)/python -m benchmarks.profiles $(DATA)
	$(BIN)/python -m benchmarks.grading $(DATA)
	$(BIN)/python -m benchmarks.short_answers $(DATA)
	$(BIN)/python -m benchmarks.long_answers $(DATA)
	$(BIN)/python -m benchmarks.everyday $(DATA)
	$(BIN)/python -m benchmarks.documents $(DATA)
	$(BIN)/python -m benchmarks.languages $(DATA)
	$(BIN)/python -m benchmarks.language_cost $(DATA)
	$(BIN)/python -m benchmarks.agents $(DATA)
	$(BIN)/python -m benchmarks.verifier $(DATA)
	$(BIN)/python -m benchmarks.repair $(DATA)
	$(BIN)/python -m benchmarks.presets $(DATA)
	$(BIN)/python -m benchmarks.vagueness $(DATA)
	$(BIN)/python -m benchmarks.causes
	$(BIN)/python -m benchmarks.images
	$(BIN)/guard eval $(DATA)/samples/nq-gpt3.5-sentences.jsonl
	$(BIN)/python -m benchmarks.cost $(DATA)
	$(BIN)/python -m benchmarks.paragraphs $(DATA)
	$(BIN)/python -m benchmarks.streams $(DATA)
	$(BIN)/python -m benchmarks.proxy
	$(BIN)/python -m benchmarks.overload
	$(BIN)/python -m benchmarks.cluster $(DATA)
	$(BIN)/python -m benchmarks.cluster $(DATA)

.venv/ready: pyproject.toml constraints.txt
	@$(PYTHON) -c 'import sys; sys.exit(sys.version_info < (3, 11) and "Python 3.11 or later is needed: make PYTHON=python3.11")'
	test -x $(BIN)/python || $(PYTHON) -m venv .venv
	$(PIP) torch 2>/dev/null || $(PIP) --index-url $(TORCH_INDEX) torch
	$(PIP) --editable '.[dev]'
	touch $@

# The peer needs older versions of what we use.
.venv-uqlm/ready:
	$(PYTHON) -m venv .venv-uqlm
	$(subst $(BIN),.venv-uqlm/bin,$(PIP) torch 2>/dev/null || $(PIP) --index-url $(TORCH_INDEX) torch)
	$(subst $(BIN),.venv-uqlm/bin,$(PIP)) uqlm==0.6.7 'transformers<5' 'numpy<2' pyarrow==21.0.0
	touch $@
