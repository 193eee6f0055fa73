# LiteLLM's proxy with the guard in front of every chat completion: litellm --config examples/litellm-proxy.yaml
model_list:
  - model_name: gpt-4o-mini
    litellm_params:
      model: openai/gpt-4o-mini
      api_key: os.environ/OPENAI_API_KEY

guardrails:
  - guardrail_name: uncertainty
    litellm_params:
      guardrail: guard_litellm.UncertaintyGuardrail
      mode: post_call
      default_on: true
      policy: balanced
