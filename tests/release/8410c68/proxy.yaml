# Every key, with a value other than its default. It is never served, so its hosts do not exist.
version: 1
deployments:
  - name: support
    client_keys_env: [SUPPORT_KEYS, STAFF_KEYS]
    models: [scripted, text-embedding-*]
    upstream: https://upstream.invalid/v1/
    upstream_key_env: UPSTREAM_KEY
    upstream_model: scripted-2
    policy: recording-policy.yaml
    profile: profile.json
    records: logs/support.jsonl
  - name: staff
    client_keys_env: STAFF_KEYS
    models: other
    upstream: https://other.invalid/v1
    policy: strict
limits:
  body_bytes: 65536
  nesting: 32
  choices: 2
  requests: 16
  samples: 64
  body_timeout_s: 7.5
  upstream_timeout_s: 45
  hang_s: 2.5
  attempts: 3
  shutdown_s: 20
playground: true
