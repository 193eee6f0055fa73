# Answers from retrieved documents: take out each sentence that the documents do not support. No extra calls.
version: 1
extends: single-call
rules:
  - name: unsupported
    when: {support_below: 0.5}
    then: forward
    sentences: remove
    message:  # A user of any other language gets the guard's own message in it.
      en: The documents don't answer that.
      es: Los documentos no responden a esa pregunta.
  - then: forward
