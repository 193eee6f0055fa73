"""A guardrail for chat models: forward the answer with its confidence, abstain, or ask to clarify.

The names listed here are the public API. The modules and subpackages beneath are internal.
"""

from guard._guard import Guard
from guard.core.answer import Answer, Completion, ToolCall
from guard.core.errors import AssessmentError, GuardError, InputError, ModelError, PolicyError, ProfileError, Withheld
from guard.core.meter import Deadline
from guard.core.verdict import Cost, Meaning, Reply, Span, Verdict
from guard.engine.drivers import Assessment, AsyncAssessment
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
    "Completion",
    "Cost",
    "Deadline",
    "Explanation",
    "Finding",
    "Guard",
    "GuardError",
    "InputError",
    "Meaning",
    "ModelError",
    "Policy",
    "PolicyError",
    "PolicyLike",
    "Profile",
    "ProfileError",
    "ProfileLike",
    "Reply",
    "Source",
    "Span",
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
