# Every key, with a value other than its default. It is only ever read, so its hosts do not exist.
version: 1
extends: strict
profile: profile.json
signals: [graph_entropy, kernel_entropy, semantic_density, lexical_similarity, grounding]
mode: observe
background: true
sampling:
  max_samples: 6
  early_stop: false
  temperature: 0.9
  deadline_s: 12.5
  panel:
    - openai/second
    - {model: openai/third, api_base: "https://panel.invalid/v1", api_key_env: PANEL_KEY}
  panel_samples: 3
  retries: 1
  start: after_first_token
  use_n: true
  repeat_provider_tools: true
judge: {nli: acme/nli, llm: openai/judge, api_base: "https://judge.invalid/v1"}
probe: {enabled: false, above: 0.6, model: openai/probe, api_base: "https://probe.invalid/v1", api_key_env: PROBE_KEY}
assess_fraction: 0.75
rules:
  - name: vague
    when: {underspecified_above: 0.8}
    then: Clarify
    message: Which one do you mean?
  - when: {confidence_below: 0.3, entropy_above: 1.1, verbal_confidence_below: 0.45, kind: claim, status: degraded}
    then: abstain
  - when: {grounding_below: 0.2, field_below: {/amount: 0.9}, kind: [claim, refusal], status: [ok, unassessed]}
    then: abstain
  - when: {support_below: 0.4}
    then: forward
    sentences: remove
    message: The documents do not say.
  - when: {confidence_below: 0.7}
    then: forward
    caveat: Check this.
    sentences: mark
    sentences_below: 0.65
    marker: "[?]"
  - {then: forward, caveat: true}
on_error: raise
reveal_withheld: true
log_text: true
