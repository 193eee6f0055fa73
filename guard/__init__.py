"""A guardrail for chat models: forward the answer with its confidence, abstain, or ask to clarify.

The names listed here are the public API. The modules and subpackages beneath are internal.
"""

from guard._answer import Answer, Completion, ToolCall
from guard._assessment import Assessment, AsyncAssessment
from guard._errors import AssessmentError, GuardError, InputError, ModelError, PolicyError, ProfileError, Withheld
from guard._field import uncertainty_field, verdict_of
from guard._guard import Guard
from guard._meter import Deadline
from guard._verdict import Cost, Meaning, Reply, Span, Verdict
from guard.calibration.profile import Profile, ProfileLike, load_profile
from guard.diagnosis.explanation import Explanation, Finding, Trial
from guard.policy.loading import PolicyLike, load_policy
from guard.policy.schema import Policy
from guard.sampling.models import embedded_completion
from guard.sampling.remote import litellm_attempt
from guard.sampling.source import Source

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
