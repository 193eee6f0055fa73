"""The preset policies, as YAML, and the JSON Schema of a policy file."""
