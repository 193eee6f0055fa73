#!/bin/sh
# From questions to a profile with a promise, on the embedded model. It needs no key, and takes some minutes on a CPU.
# With so few questions only a weak promise can be certified.
set -eu
cd "$(mktemp -d)"

# The model knows the small products and guesses at the large ones.
awk 'BEGIN {
    srand(1); print "question,gold"
    for (a = 2; a <= 7; a++) for (b = 2; b <= 7; b++) print "What is " a " times " b "?," a * b
    for (i = 0; i < 16; i++) { a = 112 + 17 * i; b = 23 + int(70 * rand()); print "What is " a " times " b "?," a * b }
}' > questions.csv
printf 'extends: balanced\nsampling: {max_samples: 3}\non_error: abstain\n' > policy.yaml
export GUARD_POLICY=policy.yaml

guard record questions.csv --out records.jsonl
guard calibrate records.jsonl --out profile.json --max-error 0.3
guard ask "What is 10 times 4?" --profile profile.json
guard ask "What is 847 times 59?" --profile profile.json
echo "The records and the profile are in $PWD"
