# A support bot: hand doubtful answers to a person, and keep answering when the guard itself has trouble.
version: 1
extends: balanced
sampling:
  max_samples: 5
  deadline_s: 8
rules:
  - name: hand over
    when: {confidence_below: 0.5}
    then: abstain
    message: I don't want to guess about that. A colleague will take over.
  - name: warn
    when: {confidence_below: 0.65}
    then: forward
    caveat: Please confirm this in our help centre.
  - then: forward
on_error: forward
