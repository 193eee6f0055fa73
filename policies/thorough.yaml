# The best accuracy, at a higher bill: `balanced`, with the model itself verifying the claims that are in doubt, and one
# rewrite before an answer is withheld or marked. A stronger verifier.model does better still.
version: 1
sampling:
  max_samples: 10
  early_stop: true
  temperature: 1.0
  deadline_s: 60
verifier:
  model: same
  when: doubtful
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
    repair: [rewrite]
  - name: doubtful claims
    when: {claim_below: 0.3}
    then: forward
    sentences: mark
    sentences_below: 0.3
    repair: [rewrite]
  - name: doubtful
    when: {confidence_below: 0.55}
    then: forward
    caveat: true
  - name: confident
    then: forward
on_error: forward
