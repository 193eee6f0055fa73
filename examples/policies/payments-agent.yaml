# An agent that moves money: look-ups cost no samples, and a payment is stopped if its amount or recipient is in doubt.
version: 1
extends: strict
sampling:
  max_samples: 8
  skip_tools: [get_*, list_*]
rules:
  - name: invented argument
    when: {invented: true}
    then: clarify
  - name: amount in doubt
    when: {field_below: {/amount: 0.9}}  # With eight samples, every one must give the same amount.
    then: clarify
    message: Please confirm the exact amount before I send anything.
  - name: recipient in doubt
    when: {field_below: {/recipient: 0.9}}
    then: clarify
    message: Please confirm who should receive the money.
  - name: refund in doubt
    when: {tool: refund_*, confidence_below: 0.75}
    then: abstain
    message: A colleague will look at this refund.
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
