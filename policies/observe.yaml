# Never changes a reply. The verdict's `would` says what `balanced` would have done.
version: 1
mode: observe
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
