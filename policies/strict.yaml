# For answers that are costly to get wrong: about nine samples in ten must agree, and any error abstains.
version: 1
sampling:
  max_samples: 10
  early_stop: true
  temperature: 1.0
  deadline_s: 30
rules:
  - name: invented argument
    when: {invented: true}
    then: clarify
  - name: underspecified
    when: {underspecified_above: 0.7}
    then: clarify
  - name: doubtful
    when: {confidence_below: 0.65}
    then: abstain
  - name: evidence missing
    when: {status: degraded}
    then: abstain
  - name: unconfirmed claims
    when: {claim_below: 0.5}
    then: forward
    sentences: mark
  - name: confident
    then: forward
on_error: abstain
