# For trying the guard out: the page also shows what was withheld, and the samples' own words.
extends: balanced
reveal_withheld: true
