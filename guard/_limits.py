"""Sizes past which input is refused. Each is well above what real use brings; docs/policies.md lists them."""

MAX_SAMPLES = 200
MAX_ANSWER_CHARS = 100_000
MAX_RECORD_BYTES = 32 * 1024 * 1024
MAX_POLICY_BYTES = 256 * 1024
MAX_POLICY_DEPTH = 16
MAX_POLICY_VALUES = 20_000
MAX_EXTENDS = 16
