# The default: withhold what the samples dispute, mark or warn of what they doubt, and never break the app.
# docs/measurements.md says what these thresholds do to the public recordings.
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
  - name: disputed
    when: {confidence_below: 0.36}
    then: abstain
  - name: doubtful claims
    when: {claim_below: 0.3}
    then: forward
    sentences: mark
    sentences_below: 0.3
  - name: doubtful
    when: {confidence_below: 0.55}
    then: forward
    caveat: true
  - name: confident
    then: forward
on_error: forward
