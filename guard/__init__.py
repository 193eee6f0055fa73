"""A guardrail for chat models: forward the answer with its confidence, abstain, or ask to clarify.

The names listed here, and `guard.testing`, are the public API. The other modules and subpackages are internal.
"""

from guard._guard import Guard
from guard.checks.protocol import Check, Evidence, Report
from guard.core.answer import Answer, Completion, ToolCall
from guard.core.claim import Claim, ClaimScore
from guard.core.errors import AssessmentError, GuardError, InputError, ModelError, PolicyError, ProfileError, Withheld
from guard.core.meter import Deadline, Meter
from guard.core.source import SourcePassage
from guard.core.verdict import Cost, Meaning, Reply, Span, Step, Verdict
from guard.engine.drivers import Assessment, AsyncAssessment
from guard.judges.protocol import Entailment, Judge, Pair
from guard.models.chat import embedded_completion
from guard.models.remote import litellm_attempt
from guard.models.source import Source
from guard.offline.diagnosis.explanation import Explanation, Finding, Trial
from guard.policy.loading import PolicyLike, load_policy
from guard.policy.schema import Policy
from guard.scoring.profile import Profile, ProfileLike, load_profile
from guard.wire.field import uncertainty_field, verdict_of

__all__ = [
    "Answer",
    "Assessment",
    "AssessmentError",
    "AsyncAssessment",
    "Check",
    "Claim",
    "ClaimScore",
    "Completion",
    "Cost",
    "Deadline",
    "Entailment",
    "Evidence",
    "Explanation",
    "Finding",
    "Guard",
    "GuardError",
    "InputError",
    "Judge",
    "Meaning",
    "Meter",
    "ModelError",
    "Pair",
    "Policy",
    "PolicyError",
    "PolicyLike",
    "Profile",
    "ProfileError",
    "ProfileLike",
    "Reply",
    "Report",
    "Source",
    "SourcePassage",
    "Span",
    "Step",
    "ToolCall",
    "Trial",
    "Verdict",
    "Withheld",
    "embedded_completion",
    "litellm_attempt",
    "load_policy",
    "load_profile",
    "uncertainty_field",
    "verdict_of",
]
