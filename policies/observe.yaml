# Never changes a reply. The verdict's `would` says what `balanced` would have done.
version: 1
mode: observe
sampling:
  max_samples: 10
  temperature: 1.0
  deadline_s: 30
rules:
  - name: disputed
    when: {confidence_below: 0.38}
    then: abstain
  - name: doubtful
    when: {confidence_below: 0.55}
    then: forward
    caveat: true
  - name: confident
    then: forward
on_error: forward
