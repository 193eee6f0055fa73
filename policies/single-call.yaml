# No samples and no extra cost: only the answer's own hedges and token probabilities.
# With neither, the answer is forwarded, marked unassessed.
version: 1
sampling:
  max_samples: 0
  temperature: 1.0
rules:
  - name: invented argument
    when: {invented: true}
    then: clarify
  - name: unsure
    when: {confidence_below: 0.4}
    then: abstain
  - name: doubtful
    when: {confidence_below: 0.55}
    then: forward
    caveat: true
  - name: confident
    then: forward
on_error: forward
