#!/bin/sh
# Serve a small chat model on loopback, for local_server.py: sh examples/local_server.sh [PORT]
# Install first, in an active environment: pip install 'transformers[serving]'
set -eu

folder="${XDG_CACHE_HOME:-$HOME/.cache}/uncertainty-guard"
mkdir -p "$folder"
cd "$folder"

# The server ignores `temperature` unless the model's generation config samples, so it gets a copy (270 MB) that does.
python - <<'PY'
from transformers import pipeline

chat = pipeline("text-generation", "HuggingFaceTB/SmolLM2-135M-Instruct", device="cpu")
chat.model.generation_config.do_sample = True
chat.save_pretrained("smollm2")
PY

exec transformers serve smollm2 --host 127.0.0.1 --port "${1:-8000}"
