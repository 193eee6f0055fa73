# An agent that moves money: stop any call whose amount or recipient is in doubt, or that could not be checked.
version: 1
extends: strict
sampling:
  max_samples: 8
rules:
  - name: amount in doubt
    when: {field_below: {/amount: 0.9}}  # With eight samples, every one must give the same amount.
    then: clarify
    message: Please confirm the exact amount before I send anything.
  - name: recipient in doubt
    when: {field_below: {/recipient: 0.9}}
    then: clarify
    message: Please confirm who should receive the money.
  - name: evidence missing
    when: {status: degraded}
    then: abstain
    message: I couldn't check this step, so I haven't taken it.
  - name: doubtful
    when: {confidence_below: 0.55}
    then: abstain
    message: I'm not sure enough of this step, so I haven't taken it.
  - then: forward
on_error: abstain
