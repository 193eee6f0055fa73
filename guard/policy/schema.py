"""What a policy may say. `policies/policy.schema.json` is generated from this (`make schema`)."""

from collections.abc import Mapping
from typing import Annotated, Any, Literal, Self, TypeAlias

from pydantic import BaseModel, BeforeValidator, ConfigDict, Field, JsonValue, WithJsonSchema, model_validator

from guard.core.limits import MAX_PANEL_SAMPLES, MAX_PANELISTS, MAX_SAMPLES
from guard.core.verdict import Action, Kind, Status
from guard.policy.languages import ByLanguage, Tags, Wording


def _lower(value: Any) -> Any:
    return value.lower() if isinstance(value, str) else value


def _listed(value: Any) -> Any:
    return [_lower(item) for item in (value if isinstance(value, list | tuple) else [value])]


def _one_or_more(choices: Any) -> WithJsonSchema:
    one = {"enum": list(choices.__args__)}
    return WithJsonSchema({"anyOf": [one, {"type": "array", "items": one, "minItems": 1}]})


Estimator: TypeAlias = Literal["graph_entropy", "kernel_entropy", "semantic_density", "lexical_similarity", "grounding"]

Repair: TypeAlias = Literal["rewrite", "escalate"]

# With no user or password, since errors quote it.
_POOL_URL = r"^https?://([A-Za-z0-9._-]+|\[[0-9A-Fa-f:.]+\])(:[0-9]{1,5})?(/[A-Za-z0-9._~/-]*)?$"
_AnyCase = BeforeValidator(_lower)
_Share: TypeAlias = Annotated[float, Field(ge=0, le=1)]
_Pointer: TypeAlias = Annotated[str, Field(pattern=r"^(/.*)?$")]
_Patterns: TypeAlias = Annotated[
    tuple[Annotated[str, Field(min_length=1, max_length=200)], ...],
    BeforeValidator(_listed, json_schema_input_type=str | list[str]),
]
_Kinds: TypeAlias = Annotated[tuple[Kind, ...], Field(min_length=1), BeforeValidator(_listed), _one_or_more(Kind)]
_Statuses: TypeAlias = Annotated[
    tuple[Status, ...], Field(min_length=1), BeforeValidator(_listed), _one_or_more(Status)
]


class Section(BaseModel):
    model_config = ConfigDict(frozen=True, extra="forbid", allow_inf_nan=False, use_attribute_docstrings=True)


class When(Section):
    """Conditions that must all hold. One about a figure that is null does not hold."""

    confidence_below: _Share | None = None
    entropy_above: Annotated[float, Field(ge=0)] | None = None
    """Semantic entropy, in nats."""
    verbal_confidence_below: _Share | None = None
    underspecified_above: _Share | None = None
    """How surely the request leaves something out: by the probe, or where none can run, by its words."""
    support_below: _Share | None = None
    """The support from the context of the least supported sentence or extracted value."""
    main_support_below: _Share | None = None
    """The support from the context of the sentence that answers the question, or the median over a long answer."""
    claim_below: _Share | None = None
    """The confidence of the least likely sentence, list item, row or identifier."""
    grounding_below: _Share | None = None
    """How much likelier the answer is with its image than with a blank one. Naming it turns that signal on."""
    field_below: Annotated[Mapping[_Pointer, _Share], Field(min_length=1)] | None = None
    """Confidence by JSON Pointer into a JSON answer or a tool call's arguments."""
    invented: bool | None = None
    """A tool call needs a value that nothing in the conversation supplies."""
    tool: _Patterns | None = None
    """The answer calls a tool whose name matches one of these patterns, such as refund_*."""
    kind: _Kinds | None = None
    """A reply that is not a claim matches only rules that name its kind."""
    status: _Statuses | None = None
    """An unassessed claim matches only rules that name that status."""


class Rule(Section):
    """The first rule that matches decides."""

    name: str | None = None
    """Shown as the verdict's `rule`, in place of the rule's position and conditions."""
    when: When = When()
    then: Annotated[Action, _AnyCase]
    message: Annotated[Wording | None, ByLanguage] = None
    """What the user is told or asked in place of the answer, also when every sentence is removed.

    Like `caveat` and `marker`, it may be given by language: {en: ..., es: ..., default: ...}.
    """
    caveat: Annotated[bool | str | dict[str, str], ByLanguage] = False
    """Adds a warning to a forwarded answer: true for the usual one, or its text."""
    sentences: Annotated[Literal["mark", "remove"] | None, _AnyCase] = None
    """What a forward rule does with each doubtful sentence."""
    sentences_below: _Share = 0.5
    """A sentence is doubtful when its confidence, or its support from the context, is lower."""
    marker: Annotated[Wording, ByLanguage] = "[unverified]"
    """Follows each marked sentence."""
    repair: Annotated[tuple[Repair, ...], Field(max_length=2), BeforeValidator(_listed), _one_or_more(Repair)] = ()
    """What to try, in order, before this rule's action is taken."""

    @model_validator(mode="after")
    def _keys_suit_the_action(self) -> Self:
        if self.then != "forward" and self.sentences:
            raise ValueError("only a forward rule can mark or remove sentences")
        if self.then == "forward" and self.message and self.sentences != "remove":
            raise ValueError("a forward rule shows no message; write the text as its caveat")
        if self.then != "forward" and self.caveat:
            raise ValueError("only a forward rule can have a caveat; write the text as its message")
        if self.repair and self.then == "clarify":
            raise ValueError("a clarify rule cannot repair, since only the user can supply what is missing")
        return self


class Panelist(Section):
    """Another model, whose answers are set beside the served one. Its name alone will do."""

    model: str = Field(min_length=1)
    """A LiteLLM name, or local/<hub id or folder>."""
    api_base: str | None = None
    api_key_env: str | None = None
    """The environment variable that holds its key, if not the provider's usual one."""


def _named(value: Any) -> Any:
    return {"model": value} if isinstance(value, str) else value


def _named_or_off(value: Any) -> Any:
    return None if value is False or _lower(value) in ("none", "off") else _named(value)


_NamedPanelist: TypeAlias = Annotated[Panelist, BeforeValidator(_named, json_schema_input_type=str | Panelist)]
_TokenCap: TypeAlias = Annotated[int, Field(ge=16, le=200_000)]


class Sampling(Section):
    """How further answers are drawn."""

    max_samples: int = Field(default=10, ge=0, le=MAX_SAMPLES)
    early_stop: bool = True
    """Draw a few samples, and more only while they could change the action."""
    max_rounds: int = Field(default=2, ge=1, le=6)
    """Each round of early stopping is one more wait for the provider. With 1, all samples are drawn at once."""
    temperature: float = Field(default=1.0, gt=0, le=2)
    """Of the samples alone. At 0 they would all be the same, which would read as certainty."""
    deadline_s: float = Field(default=30, gt=0, le=3600)
    """The longest that a caller waits for the verdict once its own answer is there."""
    panel: tuple[_NamedPanelist, ...] = Field(default=(), max_length=MAX_PANELISTS)
    """Other models that answer too. Prompts go only to the caller's model and to these."""
    panel_samples: int = Field(default=2, ge=1, le=MAX_PANEL_SAMPLES)
    """Answers drawn from each of them."""
    retries: int = Field(default=2, ge=0, le=10)
    start: Annotated[Literal["together", "after_first_token"], _AnyCase] = "together"
    """after_first_token lets a provider's prompt cache serve the samples."""
    use_n: bool = False
    """Ask for a round's samples in one request, which saves prompt tokens. OpenAI and Azure are asked so anyway."""
    params: dict[str, JsonValue] = {}
    """Added to each sample of the caller's own model, such as {top_k: -1, top_p: 1} for a greedy server."""
    repeat_provider_tools: bool = False
    """Sample a request even if the provider runs tools for it, such as a web search."""
    skip_tools: _Patterns = ()
    """Draw no samples for a step that only calls tools whose names match, such as get_*. The other checks still run."""


class JudgeSettings(Section):
    """Who decides whether two answers mean the same."""

    nli: str = Field(default="cross-encoder/nli-deberta-v3-small", min_length=1)
    """An NLI model's hub id or folder. Here and below, `id@revision` pins a hub model's commit, tag or branch."""
    multilingual: str = Field(default="MoritzLaurer/mDeBERTa-v3-base-mnli-xnli", min_length=1)
    """The same, for texts that are not in English."""
    embeddings: str = Field(default="sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2", min_length=1)
    """A sentence encoder's hub id or folder, which finds passages across languages."""
    llm: str | None = None
    """A chat model, by its LiteLLM name, to use in place of the NLI model."""
    api_base: str | None = None
    """Where to reach that chat model."""
    documents: Annotated[str, Field(min_length=1)] | None = None
    """A purpose-built checker's hub id or folder, to judge English claims against English documents."""
    url: Annotated[str, Field(pattern=_POOL_URL)] | None = None
    """A pool that `guard serve-judge` runs, such as http://127.0.0.1:8100. Its models take the place of those above."""
    api_key_env: Annotated[str, Field(min_length=1)] | None = None
    """The environment variable that holds the pool's key."""


class Probe(Section):
    """Asking a model for a request's readings. It runs only if a rule reads `underspecified_above`."""

    enabled: bool = True
    """Without it, the prompt's own score decides, as it does for an embedded model."""
    above: _Share = 0.55
    """The prompt's score from which it is worth its price."""
    model: Annotated[str, Field(min_length=1)] | None = None
    """A LiteLLM name. By default, the model that gave the answer."""
    api_base: str | None = None
    api_key_env: str | None = None
    max_tokens: _TokenCap = 2000
    """The most that each of its replies may take, reasoning included."""

    @property
    def apart(self) -> Panelist | None:
        return Panelist(model=self.model, api_base=self.api_base, api_key_env=self.api_key_env) if self.model else None


class Verifier(Section):
    """A chat model that reads the claims which the cheaper checks leave open, in one call. Its name alone will do."""

    model: str = Field(default="same", min_length=1)
    """A LiteLLM name, or same for the caller's own model."""
    api_base: str | None = None
    api_key_env: str | None = None
    when: Annotated[Literal["doubtful", "always"], _AnyCase] = "doubtful"
    """always gives it every claim of every answer."""
    max_tokens: _TokenCap = 4000
    """The most that its reply may take, reasoning included."""

    @property
    def apart(self) -> Panelist | None:
        if self.model.lower() == "same":
            return None
        return Panelist(model=self.model, api_base=self.api_base, api_key_env=self.api_key_env)


class Records(Section):
    """A file of live requests, each with its samples and its verdict. Its name alone will do."""

    path: str = Field(min_length=1)
    """Relative to this file. It holds your users' prompts."""
    fraction: _Share = 1.0
    """The share of the assessed requests that is recorded. Each of them draws all of max_samples."""


def _file_or_off(value: Any) -> Any:
    return None if value is False else {"path": value} if isinstance(value, str) else value


class Policy(Section):
    """What the guard does with an answer."""

    version: Annotated[Literal[1], BeforeValidator(lambda value: 1 if value == "1" else value)] = 1
    extends: str | None = None
    """A preset's name or a file. Mappings merge; a list, such as rules, replaces."""
    profile: Annotated[str, Field(min_length=1)] | None = None
    """A file that `guard calibrate` wrote, relative to this one."""
    signals: tuple[Annotated[Estimator, _AnyCase], ...] = ()
    """Further figures to work out for each verdict. They cost more judged pairs, or for grounding more answers."""
    languages: Tags = ()
    """Those to expect. They win a close call, the first is taken where nothing tells, and `warm_up` loads for them."""
    mode: Annotated[Literal["enforce", "observe"], _AnyCase] = "enforce"
    """observe never changes a reply, and reports in `would` what the rules would have done."""
    stream: Annotated[Literal["hold", "sentences", "live"], _AnyCase] = "hold"
    """When a stream's text goes out: after the verdict; each sentence once its checks pass; or at once."""
    background: bool = False
    """With mode observe: return at once, and give the verdict only to `on_verdict` and the log."""
    sampling: Sampling = Sampling()
    judge: JudgeSettings = JudgeSettings()
    probe: Probe = Probe()
    verifier: Annotated[
        Verifier | None, BeforeValidator(_named_or_off, json_schema_input_type=str | Verifier | None)
    ] = None
    escalation: _NamedPanelist | None = None
    """The stronger model that the repair `escalate` puts the request to."""
    assess_fraction: _Share = 1.0
    """The share of requests that is assessed. The rest is forwarded, marked unassessed."""
    rules: tuple[Rule, ...] = ()
    rules_first: tuple[Rule, ...] = ()
    """Rules that go in front of `rules`, and keep those that are inherited. Loading moves them there."""
    on_error: Annotated[Literal["forward", "abstain", "raise"], _AnyCase] = "forward"
    """Decides for a claim about which all evidence failed."""
    reveal_withheld: bool = False
    """Keep a withheld answer and its samples in the serialised verdict."""
    log_text: bool = False
    """Put the question and the answer in the log."""
    records: Annotated[Records | None, BeforeValidator(_file_or_off, json_schema_input_type=str | Records | None)] = (
        None
    )

    @property
    def wanted_signals(self) -> tuple[Estimator, ...]:
        """Those of `signals`, and any that a rule reads."""
        read = any(rule.when.grounding_below is not None for rule in self.rules)
        return (*self.signals, "grounding") if read and "grounding" not in self.signals else self.signals

    @property
    def repeats_requests(self) -> bool:
        """The caller's model is asked again."""
        return bool(self.sampling.max_samples) or "grounding" in self.wanted_signals

    @property
    def needs_whole_answers(self) -> bool:
        """It wants evidence that a sentence cannot have before the answer has ended."""
        reads_every_claim = self.verifier is not None and self.verifier.when == "always"
        return bool(self.sampling.panel) or "grounding" in self.wanted_signals or reads_every_claim

    @property
    def may_repeat_provider_tools(self) -> bool:
        """Or it never would."""
        return self.sampling.repeat_provider_tools or not self.repeats_requests

    @model_validator(mode="after")
    def _background_changes_nothing(self) -> Self:
        if self.background and self.mode != "observe" and self.extends is None:
            raise ValueError("background: true cannot withhold a reply; add extends: observe, or mode: observe")
        return self
