# For answers from documents, with no samples and so no extra bill: withhold an answer whose main point the documents
# do not support, and mark any other claim that they do not. A request without documents is judged by its hedges alone.
version: 1
stream: sentences
sampling:
  max_samples: 0
  temperature: 1.0
rules:
  - name: invented argument
    when: {invented: true}
    then: clarify
  - name: main point unsupported
    when: {main_support_below: 0.3}
    then: abstain
    message: I couldn't confirm that from the documents I have.
  - name: disputed
    when: {confidence_below: 0.21}
    then: abstain
  - name: unsupported claims
    when: {support_below: 0.3}
    then: forward
    sentences: mark
    sentences_below: 0.3
  - name: doubtful claims
    when: {claim_below: 0.3}
    then: forward
    sentences: mark
    sentences_below: 0.3
  - name: confident
    then: forward
on_error: forward
