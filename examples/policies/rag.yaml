# Answers from retrieved documents: take out each sentence that the documents do not support. No extra calls.
version: 1
extends: single-call
rules:
  - name: unsupported
    when: {support_below: 0.5}
    then: forward
    sentences: remove
    message: The documents don't answer that.
  - then: forward
