"""From a policy's `judge` section to the judge."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import TYPE_CHECKING, Any

from guard.core.meter import Meter
from guard.judges.llm import LlmJudge
from guard.judges.nli import NliJudge, nli_judge
from guard.judges.protocol import Entailment, Pair
from guard.models.embedding import encoder
from guard.models.loading import commit_of, split_revision
from guard.policy.schema import JudgeSettings

if TYPE_CHECKING:
    from guard.judges.pool.remote import RemoteJudge


@dataclass(frozen=True)
class PolicyJudge:
    """The judge of samples, which leads to the others that the policy names. Each is loaded on first need."""

    settings: JudgeSettings
    multilingual: bool = False

    @property
    def name(self) -> str:
        """Without the revision, which a profile compares apart."""
        return self.settings.llm or split_revision(self._judge.name)[0]

    @property
    def encoder(self) -> str:
        return split_revision(self.settings.embeddings)[0]

    @property
    def runs_in_parallel(self) -> bool:
        return bool(self.settings.llm)

    def __call__(self, pairs: Sequence[Pair], meter: Meter) -> list[Entailment]:
        return self._judge(pairs, meter)

    def load(self) -> None:
        self._judge.load()

    def revisions(self, loaded_only: bool = False) -> dict[str, str]:
        settings, found = self.settings, {}
        for key in ("embeddings", "documents", *(["llm"] if settings.llm else ["nli", "multilingual"])):
            # Of chat models, only an embedded one comes from the hub.
            written, prefix = getattr(settings, key), "local/" if key == "llm" else ""
            if written and written.startswith(prefix):
                name = written.removeprefix(prefix)
                if commit := commit_of(name, loaded_only):
                    found[key] = f"{prefix}{split_revision(name)[0]}@{commit}"
        return found

    def likeness(self, first: str, second: str) -> float:
        return self._judge.likeness(first, second) if isinstance(self._judge, NliJudge) else 1.0

    def inner_states(self, text: str) -> list[float] | None:
        return self._judge.inner_states(text) if isinstance(self._judge, NliJudge) else None

    def embeddings(self, texts: Sequence[str], meter: Meter) -> Any:
        with meter.paused():
            encoder(self.settings.embeddings).load()
        return encoder(self.settings.embeddings)(texts, meter.deadline)

    def for_documents(self) -> LlmJudge | NliJudge:
        if self.settings.documents and not self.multilingual:
            return nli_judge(self.settings.documents, "checker")
        return self._judge.for_documents() if isinstance(self._judge, NliJudge) else self._judge

    def for_other_languages(self) -> "PolicyJudge":
        return replace(self, multilingual=True)

    @property
    def _judge(self) -> LlmJudge | NliJudge:
        if self.settings.llm:
            return LlmJudge(self.settings.llm, self.settings.api_base)
        return nli_judge(self.settings.multilingual, "answers") if self.multilingual else nli_judge(self.settings.nli)


def judge_for(settings: JudgeSettings) -> "PolicyJudge | RemoteJudge":
    if settings.url:
        from guard.judges.pool.remote import RemoteJudge

        return RemoteJudge(settings.url, settings.api_key_env)
    return PolicyJudge(settings)
