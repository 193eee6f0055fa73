deployments:
  - name: support
    client_keys_env: SUPPORT_KEYS
    models: [gpt-4o-mini, text-embedding-*]
    upstream: https://api.openai.com/v1
    upstream_key_env: OPENAI_API_KEY
    policy: ../policies/support-bot.yaml
  - name: lab
    client_keys_env: LAB_KEYS
    upstream: https://api.openai.com/v1
    upstream_key_env: OPENAI_API_KEY
    policy: observe
