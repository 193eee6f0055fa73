"""A policy in words."""

import os

from guard.language.locales.current import ENGLISH
from guard.language.locales.lexicon import SHIPPED, Message, name_of
from guard.models.providers import provider_of
from guard.policy.conditions import in_words, needs_no_confidence
from guard.policy.languages import Wording
from guard.policy.messages import worded
from guard.policy.schema import Policy, Rule, When
from guard.scoring.profile import Profile
from guard.scoring.scorer import Scorer

_ON_ERROR = {
    "forward": "it is forwarded, marked unassessed",
    "abstain": "the guard abstains",
    "raise": "the guard raises AssessmentError",
}
_STREAMS = {
    "hold": "Holds a stream until the verdict.",
    "sentences": "Streams each sentence once its checks pass.",
    "live": "Streams every token at once, and then adds a caveat or a retraction.",
}


def describe(policy: Policy) -> list[str]:
    sampling = policy.sampling
    if sampling.max_samples:
        lines = [
            f"Draws up to {sampling.max_samples} samples at temperature {sampling.temperature:g}, "
            f"and waits at most {sampling.deadline_s:g} s for the verdict.",
            f"Draws them in at most {sampling.max_rounds} rounds, and stops once more could not change the action."
            if sampling.early_stop and sampling.max_rounds > 1
            else "Draws them all at once.",
            f"Compares meanings in the pool at {policy.judge.url}."
            if policy.judge.url
            else f"Compares meanings with {policy.judge.llm or policy.judge.nli}.",
        ]
    else:
        lines = ["Draws no samples: it reads only the answer's hedges, token probabilities and context."]
    if sampling.max_samples and sampling.skip_tools:
        lines.append(f"Draws none for a step that only calls {' or '.join(sampling.skip_tools)}.")
    if sampling.panel:
        names = ", ".join(panelist.model for panelist in sampling.panel)
        lines.append(f"Also sends each prompt to {names}, for {sampling.panel_samples} answers from each.")
    if policy.probe.enabled and any(rule.when.underspecified_above is not None for rule in policy.rules):
        lines.append(f"Asks {policy.probe.model or 'the model'} for the readings of a request that looks vague.")
    if verifier := policy.verifier:
        which = "every claim" if verifier.when == "always" else "the claims that are in doubt"
        lines.append(f"Asks {verifier.model if verifier.apart else 'the model'} to verify {which}, in one call.")
    if "grounding" in policy.wanted_signals:
        lines.append("Asks a question about an image again with the image blanked, to see whether the answer changes.")
    if policy.languages:
        lines.append(f"Expects {', '.join(map(name_of, policy.languages))}, and reads any other language too.")
    if policy.assess_fraction < 1:
        lines.append(f"Assesses {policy.assess_fraction:.0%} of requests, and forwards the rest unassessed.")
    if records := policy.records:
        lines.append(
            f"Records {100 * records.fraction:g}% of the assessed requests in {records.path}, with all samples."
        )
    if policy.mode == "observe":
        lines.append("Never changes a reply: the verdict only reports what the rules would do.")
    if policy.mode == "enforce":
        lines.append(_STREAMS["hold" if policy.stream == "sentences" and policy.needs_whole_answers else policy.stream])
    if policy.background:
        lines.append("Never delays a reply: the verdict goes only to on_verdict and the log.")
    lines += [f"  {number}. {_rule(rule, policy)}" for number, rule in enumerate(policy.rules, 1)]
    lines.append("A reply that no rule matches, such as a greeting, is forwarded.")
    if policy.mode == "enforce":
        lines.append(f"When all evidence about a claim fails, {_ON_ERROR[policy.on_error]}.")
    return lines


def warnings(policy: Policy) -> list[str]:
    """What is valid and probably not meant."""
    found = [] if policy.rules else ["There are no rules, so nothing is withheld. Add some, or 'extends: balanced'."]
    if policy.escalation and not any("escalate" in rule.repair for rule in policy.rules):
        found.append("No rule says repair: escalate, so the escalation model is never asked.")
    for named in filter(
        None, (*policy.sampling.panel, policy.probe.apart, policy.verifier and policy.verifier.apart, policy.escalation)
    ):
        if named.api_key_env and not os.environ.get(named.api_key_env):
            found.append(f"{named.api_key_env} is not set here, so {named.model} would be sent no key.")
        if named.api_base and "/" not in named.model and provider_of(named.model) == named.model:
            found.append(
                f"{named.model} names no provider. For an OpenAI-compatible server, write openai/{named.model}."
            )
    found += _language_warnings(policy)
    only_warns = all(rule.then == "forward" and not (rule.sentences or rule.repair) for rule in policy.rules)
    holds_needlessly = policy.mode == "enforce" and policy.stream != "live" and policy.on_error == "forward"
    if holds_needlessly and only_warns and any(rule.caveat for rule in policy.rules) and not policy.profile:
        found.append("This policy can only add a caveat, so streams need not wait for it. Add 'stream: live'.")
    if policy.stream == "sentences" and policy.needs_whole_answers:
        found.append(
            "stream: sentences has no effect: a panel, grounding or verifier.when: always needs the whole answer."
        )
    if policy.stream == "live" and any(rule.sentences for rule in policy.rules):
        found.append(
            "stream: live cannot mark or remove a sentence that it has shown. It quotes it in a caveat instead."
        )
    after_catch_all, covered = False, -1.0
    for number, rule in enumerate(policy.rules, 1):
        reaches_further = set(rule.when.kind or ()) - {"claim"} or "unassessed" in (rule.when.status or ())
        reaches_further = reaches_further or needs_no_confidence(rule.when)
        if after_catch_all and not reaches_further:
            found.append(f"Rule {number} never fires: an earlier rule has no conditions.")
        if (limit := rule.when.confidence_below) is not None and limit <= covered and not reaches_further:
            found.append(f"Rule {number} never fires: an earlier rule takes all below {covered:g}. Put it first.")
        if limit is not None and rule.when == When(confidence_below=limit):
            covered = max(covered, limit)
        if rule.when.entropy_above is not None and not policy.sampling.max_samples:
            found.append(f"Rule {number} never fires: entropy needs samples.")
        after_catch_all |= rule.when == When()
    return found


def _language_warnings(policy: Policy) -> list[str]:
    unread = [name_of(tag) for tag in policy.languages if tag not in SHIPPED]
    found = [f"Hedges and refusals are not read in {', '.join(unread)}, so verdicts there are degraded."] * bool(unread)
    for number, rule in enumerate(policy.rules, 1):
        for key, given in (("message", rule.message), ("caveat", rule.caveat), ("marker", rule.marker)):
            if isinstance(given, dict) and "default" not in given:
                lacking = ", ".join(name_of(tag) for tag in policy.languages if tag not in given)
                found += [f"Rule {number} has no {key} in {lacking}, so the guard's own is used."] * bool(lacking)
    return found


def describe_profile(profile: Profile) -> list[str]:
    lines = [f"Uses a profile fitted on {profile.labels:,} labelled answers of {profile.model or 'an unnamed model'}."]
    if promise := profile.guarantee:
        lines.append(
            f"Whatever the rules say, abstains below confidence {promise.threshold:.3f}, "
            f"the threshold certified for an error of at most {100 * promise.max_error:g}%."
        )
    return lines


def profile_warnings(policy: Policy, scorer: Scorer) -> list[str]:
    outdated = scorer.profile is not None and scorer.profile.is_outdated
    advice = "" if outdated else " Set the policy to match, or calibrate again."
    found = [f"{scorer.mismatch}{advice}"] if scorer.mismatch else []
    return found if scorer.floor is None else found + holes_in_the_guarantee(policy)


def holes_in_the_guarantee(policy: Policy) -> list[str]:
    if policy.mode == "observe":
        return ["The policy only observes, so the certified threshold withholds nothing."]
    found = []
    if policy.on_error == "forward":
        found.append("on_error: forward lets unassessed answers past the certified threshold. Use on_error: abstain.")
    if policy.stream == "live":
        found.append("stream: live shows an answer before the certified threshold can withhold it.")
    if any(rule.repair for rule in policy.rules):
        found.append("Repaired answers are outside the guarantee. Each has `repaired` set, and a null `guarantee`.")
    if policy.assess_fraction < 1:
        found.append("assess_fraction lets unassessed answers past the certified threshold. Set it to 1.")
    return found


def _rule(rule: Rule, policy: Policy) -> str:
    condition = f"If {in_words(rule.when)}" if in_words(rule.when) else "For any other claim"
    stronger = policy.escalation and policy.escalation.model
    tried = [{"rewrite": "have the model rewrite it", "escalate": f"ask {stronger}"}[how] for how in rule.repair]
    condition += f", {', then '.join(tried)}; if that fails" if tried else ""
    if rule.then == "clarify" and not rule.message:
        return f"{condition}: clarify, asking for what is missing."
    if rule.then != "forward":
        return f"{condition}: {rule.then}, saying {_quoted(rule.message, rule.then)}"
    verb = {"mark": "marking", "remove": "removing"}.get(rule.sentences or "")
    changes = [f"{verb} each sentence whose confidence or support is below {rule.sentences_below:g}"] if verb else []
    changes += [f"adding {_quoted(None if rule.caveat is True else rule.caveat, 'caveat')}"] if rule.caveat else []
    return f"{condition}: {', '.join(['forward', *changes])}" + ("" if rule.caveat else ".")


def _quoted(given: Wording | None, usual: Message) -> str:
    if isinstance(given, dict):
        return " or ".join(f'"{text}" ({tag})' for tag, text in given.items())
    return f'"{worded(given, usual, ENGLISH)}"'
