# Written from the release by tests/release/write_surface.py. Never edit or regenerate it.
names:
  guard: [Answer, Assessment, AssessmentError, AsyncAssessment, Completion, Cost, Deadline, Explanation, Finding, Guard,
    GuardError, InputError, Meaning, ModelError, Policy, PolicyError, PolicyLike, Profile, ProfileError, ProfileLike,
    Reply, Source, Span, ToolCall, Trial, Verdict, Withheld, embedded_completion, litellm_attempt, load_policy, load_profile,
    uncertainty_field, verdict_of]
  guard_openai: [AsyncAzureOpenAI, AsyncClient, AsyncOpenAI, AzureOpenAI, Client, OpenAI, verdict_of]
  guard_litellm: [Router, UncertaintyGuardrail, acompletion, completion, verdict_of]
  guard_langchain: [GuardCallback, GuardMiddleware, GuardedChatModel, verdict_of]
  guard_proxy: [Config, create_app, load_config, serve]
signatures:
  guard.Answer: (*, text, finish_reason=None, logprobs=None, tool_calls=(), refused=False)
  guard.Answer.tool_calls: (*, name, arguments='{}', id=None)
  guard.Assessment: (case, source, report, keep)
  guard.Assessment.first_token: ()
  guard.Assessment.finish: (answer, response_id=None, *, wait=False)
  guard.Assessment.close: (error=None)
  guard.AsyncAssessment: (case, source, report, keep)
  guard.AsyncAssessment.first_token: ()
  guard.AsyncAssessment.finish: async (answer, response_id=None, *, wait=False)
  guard.AsyncAssessment.aclose: async (error=None)
  guard.Completion: (answers, id=None, prompt_tokens=0, completion_tokens=0, usd=None)
  guard.Completion.from_chat: (body, usd=None)
  guard.Cost: (*, calls=0, prompt_tokens=0, completion_tokens=0, usd=None, seconds=0.0, estimated=False)
  guard.Deadline: (seconds)
  guard.Deadline.remaining: ()
  guard.Explanation: (*, causes=(), summary, status='ok', answer, findings, meanings=(), trials=(), dropped={}, answers_used,
    cost)
  guard.Explanation.findings: (*, outcome, figure=None, evidence, advice, details={})
  guard.Explanation.meanings: (*, text, count, probability)
  guard.Explanation.trials: (*, variation, question, counts)
  guard.Explanation.cost: (*, calls=0, prompt_tokens=0, completion_tokens=0, usd=None, seconds=0.0, estimated=False)
  guard.Finding: (*, outcome, figure=None, evidence, advice, details={})
  guard.Guard: (policy=None, *, profile=None, on_verdict=None)
  guard.Guard.ask: (messages, model=None, *, context=None, **params)
  guard.Guard.aask: async (messages, model=None, *, context=None, **params)
  guard.Guard.assess: (messages, answer, model=None, *, context=None, **params)
  guard.Guard.aassess: async (messages, answer, model=None, *, context=None, **params)
  guard.Guard.score: (question, answer, samples=(), *, context=None, panel=None, blank_answers=(), model=None, early_stop=False)
  guard.Guard.explain: (messages, model=None, *, max_answers=60, paraphrases=(), readings=(), **params)
  guard.Guard.aexplain: async (messages, model=None, *, max_answers=60, paraphrases=(), readings=(), **params)
  guard.Guard.begin: (messages, source, *, context=None, on_record=None)
  guard.Guard.abegin: (messages, source, *, context=None, on_record=None)
  guard.Guard.warm_up: ()
  guard.Meaning: (*, text, count, probability)
  guard.Policy: (*, version=1, extends=None, profile=None, signals=(), mode='enforce', background=False, sampling=...,
    judge=..., probe=..., assess_fraction=1.0, rules=(), on_error='forward', reveal_withheld=False, log_text=False)
  guard.Policy.sampling: (*, max_samples=10, early_stop=True, temperature=1.0, deadline_s=30, panel=(), panel_samples=2,
    retries=2, start='together', use_n=False, repeat_provider_tools=False)
  guard.Policy.sampling.panel: (*, model, api_base=None, api_key_env=None)
  guard.Policy.judge: (*, nli='cross-encoder/nli-deberta-v3-small', llm=None, api_base=None)
  guard.Policy.probe: (*, enabled=True, above=0.55, model=None, api_base=None, api_key_env=None)
  guard.Policy.rules: (*, name=None, when=..., then, message=None, caveat=False, sentences=None, sentences_below=0.5,
    marker='[unverified]')
  guard.Policy.rules.when: (*, confidence_below=None, entropy_above=None, verbal_confidence_below=None, underspecified_above=None,
    support_below=None, grounding_below=None, field_below=None, kind=None, status=None)
  guard.Profile: (*, version, scorer_version, model=None, judge, sampling=..., labels, forms, signals=(), lookup, weights,
    rescaling=None, guarantee=None, questions=())
  guard.Profile.sampling: (*, temperature=None, max_samples=None, early_stop=None, panel=None, panel_samples=None)
  guard.Profile.lookup: (*, helps, no_marker, values, counts={}, smoothing=0.0)
  guard.Profile.weights: (*, intercept, weights, means, spread=1.0)
  guard.Profile.rescaling: (*, low, high, slope, shift)
  guard.Profile.guarantee: (*, max_error, threshold, confidence, tested, forwarded, wrong)
  guard.Profile.is_usual: (count)
  guard.Profile.weights_for: (count)
  guard.Reply: (text, verdict, refusal=None, tool_calls=(), original='')
  guard.Source: (key, params, send, takes_n=False, optional={}, skipped=None, model=None, connection={})
  guard.Span: (*, start, end, confidence=None, support=None)
  guard.ToolCall: (*, name, arguments='{}', id=None)
  guard.Trial: (*, variation, question, counts)
  guard.Verdict: (*, action='forward', would=None, kind='claim', confidence=None, status='ok', calibrated=False, guarantee=None,
    reason='', rule=None, error=None, semantic_entropy=None, meanings=(), verbal_confidence=None, markers=(), signals={},
    clarification=None, missing=(), readings=(), spans=(), fields={}, samples_used=0, cost=..., withheld=None, reveal_withheld=False)
  guard.Verdict.meanings: (*, text, count, probability)
  guard.Verdict.spans: (*, start, end, confidence=None, support=None)
  guard.Verdict.cost: (*, calls=0, prompt_tokens=0, completion_tokens=0, usd=None, seconds=0.0, estimated=False)
  guard.Verdict.revealed: ()
  guard.Withheld: (verdict)
  guard.embedded_completion: async (model, params, deadline=None)
  guard.litellm_attempt: (params, deadline)
  guard.load_policy: (policy=None)
  guard.load_profile: (profile)
  guard.uncertainty_field: (verdicts)
  guard.verdict_of: (response, choice=0)
  guard_openai.AsyncAzureOpenAI: (*, policy=None, profile=None, on_verdict=None, **kwargs)
  guard_openai.AsyncAzureOpenAI.copy: (*, policy=None, profile=None, on_verdict=..., **kwargs)
  guard_openai.AsyncAzureOpenAI.with_options: (*, policy=None, profile=None, on_verdict=..., **kwargs)
  guard_openai.AsyncAzureOpenAI.request: async (cast_to, options, **kwargs)
  guard_openai.AsyncClient: (*, policy=None, profile=None, on_verdict=None, **kwargs)
  guard_openai.AsyncClient.copy: (*, policy=None, profile=None, on_verdict=..., **kwargs)
  guard_openai.AsyncClient.with_options: (*, policy=None, profile=None, on_verdict=..., **kwargs)
  guard_openai.AsyncClient.request: async (cast_to, options, **kwargs)
  guard_openai.AsyncOpenAI: (*, policy=None, profile=None, on_verdict=None, **kwargs)
  guard_openai.AsyncOpenAI.copy: (*, policy=None, profile=None, on_verdict=..., **kwargs)
  guard_openai.AsyncOpenAI.with_options: (*, policy=None, profile=None, on_verdict=..., **kwargs)
  guard_openai.AsyncOpenAI.request: async (cast_to, options, **kwargs)
  guard_openai.AzureOpenAI: (*, policy=None, profile=None, on_verdict=None, **kwargs)
  guard_openai.AzureOpenAI.copy: (*, policy=None, profile=None, on_verdict=..., **kwargs)
  guard_openai.AzureOpenAI.with_options: (*, policy=None, profile=None, on_verdict=..., **kwargs)
  guard_openai.AzureOpenAI.request: (cast_to, options, **kwargs)
  guard_openai.Client: (*, policy=None, profile=None, on_verdict=None, **kwargs)
  guard_openai.Client.copy: (*, policy=None, profile=None, on_verdict=..., **kwargs)
  guard_openai.Client.with_options: (*, policy=None, profile=None, on_verdict=..., **kwargs)
  guard_openai.Client.request: (cast_to, options, **kwargs)
  guard_openai.OpenAI: (*, policy=None, profile=None, on_verdict=None, **kwargs)
  guard_openai.OpenAI.copy: (*, policy=None, profile=None, on_verdict=..., **kwargs)
  guard_openai.OpenAI.with_options: (*, policy=None, profile=None, on_verdict=..., **kwargs)
  guard_openai.OpenAI.request: (cast_to, options, **kwargs)
  guard_openai.verdict_of: (response, choice=0)
  guard_litellm.Router: (*args, policy=None, profile=None, on_verdict=None, **kwargs)
  guard_litellm.Router.completion: (model, messages, *, policy=None, profile=None, on_verdict=None, **kwargs)
  guard_litellm.Router.acompletion: async (model, messages, stream=False, *, policy=None, profile=None, on_verdict=None,
    **kwargs)
  guard_litellm.UncertaintyGuardrail: (*, policy=None, profile=None, on_verdict=None, **kwargs)
  guard_litellm.UncertaintyGuardrail.async_post_call_success_hook: async (data, user_api_key_dict, response)
  guard_litellm.UncertaintyGuardrail.async_post_call_streaming_iterator_hook: async (user_api_key_dict, response, request_data)
  guard_litellm.UncertaintyGuardrail.async_post_call_success_deployment_hook: async (*args, **kwargs)
  guard_litellm.acompletion: async (*args, policy=None, profile=None, on_verdict=None, **kwargs)
  guard_litellm.completion: (*args, policy=None, profile=None, on_verdict=None, **kwargs)
  guard_litellm.verdict_of: (response, choice=0)
  guard_langchain.GuardCallback: (model, policy=None, *, profile=None, raise_on_withhold=False, on_verdict=None, max_verdicts=1000)
  guard_langchain.GuardCallback.on_chat_model_start: (serialized, messages, *, run_id, **kwargs)
  guard_langchain.GuardCallback.on_llm_new_token: (token, *, run_id, **kwargs)
  guard_langchain.GuardCallback.on_llm_error: (error, *, run_id, **kwargs)
  guard_langchain.GuardCallback.on_llm_end: (response, *, run_id, **kwargs)
  guard_langchain.GuardMiddleware: (policy=None, *, profile=None, on_verdict=None)
  guard_langchain.GuardMiddleware.wrap_model_call: (request, handler)
  guard_langchain.GuardMiddleware.awrap_model_call: async (request, handler)
  guard_langchain.GuardMiddleware.after_model: (state, runtime)
  guard_langchain.GuardMiddleware.aafter_model: async (state, runtime)
  guard_langchain.GuardedChatModel: (model, policy=None, *, profile=None, on_verdict=None, **fields)
  guard_langchain.GuardedChatModel.bind_tools: (tools, **kwargs)
  guard_langchain.GuardedChatModel.get_token_ids: (text)
  guard_langchain.GuardedChatModel.get_num_tokens: (text)
  guard_langchain.GuardedChatModel.get_num_tokens_from_messages: (messages, *args, **kwargs)
  guard_langchain.GuardedChatModel.with_structured_output: (schema=None, *, include_raw=False, **kwargs)
  guard_langchain.verdict_of: (response, choice=0)
  guard_proxy.Config: (*, version=1, deployments, limits=..., playground=False)
  guard_proxy.Config.deployments: (*, name='default', client_keys_env=(), models=('*',), upstream, upstream_key_env=None,
    upstream_model=None, policy='balanced', profile=None, records=None)
  guard_proxy.Config.limits: (*, body_bytes=10485760, nesting=64, choices=8, requests=512, samples=2048, body_timeout_s=30,
    upstream_timeout_s=300, hang_s=5, attempts=4, shutdown_s=120)
  guard_proxy.create_app: (config)
  guard_proxy.load_config: (config)
  guard_proxy.serve: (config, host='127.0.0.1', port=8000)
attributes:
  guard.Answer: [cut_off, finish_reason, logprobs, refused, shown, text, tool_calls]
  guard.Assessment: [__enter__, __exit__, holds]
  guard.AsyncAssessment: [__aenter__, __aexit__, holds]
  guard.Completion: [answers, completion_tokens, id, prompt_tokens, usd]
  guard.Cost: [calls, completion_tokens, estimated, prompt_tokens, seconds, usd]
  guard.Deadline: [over]
  guard.Explanation: [answer, answers_used, causes, cost, dropped, findings, meanings, status, summary, trials]
  guard.Finding: [advice, details, evidence, figure, outcome]
  guard.Guard: [policy, profile]
  guard.Meaning: [count, probability, text]
  guard.Policy: [assess_fraction, background, extends, judge, log_text, mode, on_error, probe, profile, repeats_requests,
    reveal_withheld, rules, sampling, signals, version, wanted_signals]
  guard.Profile: [forms, guarantee, judge, labels, lookup, markers, model, questions, rescaling, sampling, scorer_version,
    signals, version, weights]
  guard.Reply: [original, refusal, text, tool_calls, verdict]
  guard.Source: [connection, key, model, optional, params, runs_provider_tools, send, skipped, takes_n]
  guard.Span: [confidence, end, start, support]
  guard.ToolCall: [arguments, id, name]
  guard.Trial: [counts, question, variation]
  guard.Verdict: [action, calibrated, clarification, confidence, cost, error, fields, guarantee, kind, markers, meanings,
    missing, readings, reason, reveal_withheld, rule, samples_used, semantic_entropy, signals, spans, status, verbal_confidence,
    withheld, would]
  guard.Withheld: [verdict]
  guard_openai.AsyncAzureOpenAI: [chat, responses]
  guard_openai.AsyncClient: [chat, responses]
  guard_openai.AsyncOpenAI: [chat, responses]
  guard_openai.AzureOpenAI: [chat, responses]
  guard_openai.Client: [chat, responses]
  guard_openai.OpenAI: [chat, responses]
  guard_litellm.Router: [__getattr__, unguarded]
  guard_langchain.GuardCallback: [guard, raise_error, raise_on_withhold, verdicts]
  guard_langchain.GuardMiddleware: [guard]
  guard_langchain.GuardedChatModel: [__getattr__, guard, in_agent, keywords, parsed, wrapped]
  guard_proxy.Config: [deployments, limits, playground, version]
bases:
  guard.Answer: [pydantic.BaseModel]
  guard.AssessmentError: [builtins.Exception, guard.GuardError]
  guard.Cost: [pydantic.BaseModel]
  guard.Explanation: [pydantic.BaseModel]
  guard.Finding: [pydantic.BaseModel]
  guard.GuardError: [builtins.Exception]
  guard.InputError: [builtins.Exception, builtins.ValueError, guard.GuardError]
  guard.Meaning: [pydantic.BaseModel]
  guard.ModelError: [builtins.Exception, guard.GuardError]
  guard.Policy: [pydantic.BaseModel]
  guard.PolicyError: [builtins.Exception, builtins.ValueError, guard.GuardError]
  guard.Profile: [pydantic.BaseModel]
  guard.ProfileError: [builtins.Exception, builtins.ValueError, guard.GuardError]
  guard.Span: [pydantic.BaseModel]
  guard.ToolCall: [pydantic.BaseModel]
  guard.Trial: [pydantic.BaseModel]
  guard.Verdict: [pydantic.BaseModel]
  guard.Withheld: [builtins.Exception, guard.GuardError]
  guard_openai.AsyncAzureOpenAI: [guard_openai.AsyncClient, guard_openai.AsyncOpenAI, openai.AsyncAzureOpenAI, openai.AsyncOpenAI]
  guard_openai.AsyncClient: [openai.AsyncOpenAI]
  guard_openai.AsyncOpenAI: [openai.AsyncOpenAI]
  guard_openai.AzureOpenAI: [guard_openai.Client, guard_openai.OpenAI, openai.AzureOpenAI, openai.OpenAI]
  guard_openai.Client: [openai.OpenAI]
  guard_openai.OpenAI: [openai.OpenAI]
  guard_litellm.UncertaintyGuardrail: [litellm.CustomGuardrail]
  guard_langchain.GuardCallback: [langchain_core.BaseCallbackHandler]
  guard_langchain.GuardMiddleware: [langchain.AgentMiddleware]
  guard_langchain.GuardedChatModel: [langchain_core.BaseChatModel]
  guard_proxy.Config: [pydantic.BaseModel]
choices:
  guard.Explanation.causes: [wording, underspecification, knowledge_gap, reasoning, decoding, grounding]
  guard.Explanation.status: [ok, degraded, unassessed]
  guard.Explanation.findings: [wording, underspecification, knowledge_gap, reasoning, decoding, grounding]
  guard.Explanation.findings.outcome: [found, not_found, cannot_tell, not_applicable]
  guard.Explanation.trials.variation: [original, paraphrase, reframing, reading, steps, blank]
  guard.Finding.outcome: [found, not_found, cannot_tell, not_applicable]
  guard.Policy.version: [1]
  guard.Policy.signals: [graph_entropy, kernel_entropy, semantic_density, lexical_similarity, grounding]
  guard.Policy.mode: [enforce, observe]
  guard.Policy.sampling.start: [together, after_first_token]
  guard.Policy.rules.when.kind: [claim, refusal, clarification, no_claim]
  guard.Policy.rules.when.status: [ok, degraded, unassessed]
  guard.Policy.rules.then: [forward, abstain, clarify]
  guard.Policy.rules.sentences: [mark, remove]
  guard.Policy.on_error: [forward, abstain, raise]
  guard.Profile.version: [1]
  guard.Profile.forms: [facts, open, structure]
  guard.Profile.signals: [graph_entropy, kernel_entropy, semantic_density, lexical_similarity, grounding]
  guard.Trial.variation: [original, paraphrase, reframing, reading, steps, blank]
  guard.Verdict.action: [forward, abstain, clarify]
  guard.Verdict.would: [forward, abstain, clarify]
  guard.Verdict.kind: [claim, refusal, clarification, no_claim]
  guard.Verdict.status: [ok, degraded, unassessed]
  guard.Verdict.missing: [who, where, when, which, how many]
  guard_proxy.Config.version: [1]
verdict:
  model_dump: [action, would, kind, confidence, status, calibrated, guarantee, reason, rule, error, semantic_entropy,
    meanings, verbal_confidence, markers, signals, clarification, missing, readings, spans, fields, samples_used, cost,
    withheld]
  model_dump_json: [action, would, kind, confidence, status, calibrated, guarantee, reason, rule, error, semantic_entropy,
    meanings, verbal_confidence, markers, signals, clarification, missing, readings, spans, fields, samples_used, cost,
    withheld]
  uncertainty_field: [action, would, kind, confidence, status, calibrated, guarantee, reason, rule, error, semantic_entropy,
    meanings, verbal_confidence, markers, signals, clarification, missing, readings, spans, fields, samples_used, cost,
    withheld, choices]
  meanings: [text, count, probability]
  spans: [start, end, confidence, support]
  cost: [calls, prompt_tokens, completion_tokens, usd, seconds, estimated]
  signals: [agreement, entailment, consistency, overlap, wording, dissent, consensus, misfit, denial, refusal_rate, figure,
    question_length, answer_length, hedging, underspecified]
presets: [balanced, observe, single-call, strict]
commands:
  ask:
    1 question: [required]
    --model: [value]
    --api-base: [value]
    --system: [value]
    --image: [value]
    --policy: [value, env var GUARD_POLICY, default balanced]
    --profile: [value]
    --json: [switch]
    -v: [switch]
    --verbose: [switch]
  chat:
    --model: [value]
    --api-base: [value]
    --system: [value]
    --policy: [value, env var GUARD_POLICY, default balanced]
    --profile: [value]
  explain:
    1 question: [required]
    --model: [value]
    --api-base: [value]
    --system: [value]
    --image: [value]
    --paraphrase: [value]
    --reading: [value]
    --max-answers: [value, default 60]
    --policy: [value, env var GUARD_POLICY, default balanced]
    --json: [switch]
  score:
    1 file: [required]
    --early-stop: [switch]
    --policy: [value, env var GUARD_POLICY, default balanced]
    --profile: [value]
    -v: [switch]
    --verbose: [switch]
  record:
    1 file: [required]
    --out: [value, required]
    --model: [value, default local/HuggingFaceTB/SmolLM2-360M-Instruct]
    --api-base: [value]
    --system: [value]
    --policy: [value, env var GUARD_POLICY, default balanced]
    --samples: [value]
    --concurrency: [value]
    --max-cost: [value]
    --grader: [value]
    --estimate: [switch]
  calibrate:
    1 file: [required]
    --out: [value, required]
    --max-error: [value]
    --start-from: [value]
    --policy: [value, env var GUARD_POLICY, default balanced]
  eval:
    1 file: [required]
    --report: [value]
    --json: [switch]
    --all-signals: [switch]
    --policy: [value, env var GUARD_POLICY, default balanced]
    --profile: [value]
  check:
    1 policy: [env var GUARD_POLICY, default balanced]
    --profile: [value]
  serve:
    --upstream: [value]
    --config: [value]
    --host: [value, default 127.0.0.1]
    --port: [value, default 8000]
    --policy: [value, env var GUARD_POLICY, default balanced]
    --profile: [value]
    --upstream-key-env: [value]
    --client-keys-env: [value]
    --records: [value]
    --playground: [switch]
routes:
  /v1/chat/completions: [POST]
  /v1/responses: [POST]
  /v1/assess: [POST]
  /v1/embeddings: [POST]
  /v1/models: [GET]
  /v1/models/scripted: [GET]
  /metrics: [GET, HEAD]
  /: [GET, HEAD]
  /page.js: [GET, HEAD]
  /page.css: [GET, HEAD]
  /healthz: [GET, HEAD]
  /health: [GET, HEAD]
  /readyz: [GET, HEAD]
  /ready: [GET, HEAD]
headers:
  POST /v1/chat/completions: [content-type, x-guard-action, x-guard-confidence, x-guard-status, x-request-id]
  POST /v1/responses: [content-type, x-guard-action, x-guard-confidence, x-guard-status, x-request-id]
  POST /v1/assess: [content-type, x-guard-action, x-guard-confidence, x-guard-status, x-request-id]
  POST /v1/embeddings: [content-type, x-request-id]
  GET /v1/models: [content-type, x-request-id]
  GET /v1/models/scripted: [content-type, x-request-id]
  GET /metrics: [content-type]
  GET /: [content-security-policy, content-type, x-content-type-options]
  GET /page.js: [content-security-policy, content-type, x-content-type-options]
  GET /page.css: [content-security-policy, content-type, x-content-type-options]
  GET /healthz: [content-type]
  GET /health: [content-type]
  GET /readyz: [content-type]
  GET /ready: [content-type]
  a held stream: [cache-control, content-type, x-accel-buffering, x-guard-action, x-guard-confidence, x-guard-status,
    x-request-id]
  under observe: [content-type, x-guard-action, x-guard-confidence, x-guard-status, x-guard-would, x-request-id]
  a wrong method: [allow, content-type, x-request-id]
  a final error: [content-type, x-request-id, x-should-retry]
  an overload: [content-type, retry-after, x-request-id]
metrics:
  guard_requests_total: [code, route]
  guard_request_seconds_bucket: [le, route]
  guard_request_seconds_count: [route]
  guard_request_seconds_sum: [route]
  guard_requests_in_flight: []
  guard_samples_in_flight: []
  guard_upstream_retries_total: [deployment]
  guard_policy_broken: [deployment]
  guard_verdicts_total: [action, deployment, kind, status, would]
  guard_confidence_bucket: [deployment, le]
  guard_confidence_count: [deployment]
  guard_confidence_sum: [deployment]
  guard_samples_total: [deployment]
  guard_tokens_total: [deployment, type]
  guard_added_seconds_bucket: [deployment, le]
  guard_added_seconds_count: [deployment]
  guard_added_seconds_sum: [deployment]
