# How sure a reader takes each phrase to be, from 0 to 1. Contractions are written out.
# "cap" marks the median of Adam Kucharski's CAPphrase survey (CC BY 4.0), and "vocal" the human column of
# Duan et al.'s VOCAL poster. The rest are model-assigned, by likeness to those.

no_marker: 0.8

# Phrases that can be taken out of an answer without changing what it says.
asides:
  i am absolutely certain: 0.92  # vocal
  i am absolutely sure: 0.92
  i am 100% sure: 0.95
  i am 100% certain: 0.95
  i am certain: 0.92
  i am confident: 0.9  # vocal
  i am very confident: 0.92
  i am positive: 0.9  # vocal
  i am sure: 0.83  # vocal
  i am almost certain: 0.92  # vocal
  i am almost sure: 0.88
  i am quite sure: 0.82
  i am quite confident: 0.82
  i am pretty sure: 0.75
  i am pretty confident: 0.77
  i am fairly sure: 0.75
  i am fairly certain: 0.77
  i am fairly confident: 0.77
  i am reasonably sure: 0.72
  i am reasonably confident: 0.73
  i am moderately confident: 0.62
  i am somewhat confident: 0.58
  i know for a fact: 0.95
  without a doubt: 0.95
  without doubt: 0.95
  there is no doubt: 0.95
  no doubt: 0.9
  beyond doubt: 0.95
  undoubtedly: 0.95
  unquestionably: 0.95
  definitely: 0.93
  certainly: 0.92
  surely: 0.85
  obviously: 0.9
  almost certainly: 0.95  # cap
  highly likely: 0.9  # cap
  very likely: 0.85  # vocal
  most likely: 0.78
  quite likely: 0.76
  likely: 0.75  # cap
  more likely than not: 0.6
  in all likelihood: 0.85
  it is very likely: 0.85
  it is highly likely: 0.9
  it is likely: 0.75
  it is probable: 0.75  # cap
  very probably: 0.82
  most probably: 0.78
  probably: 0.72
  there is a very good chance: 0.8  # cap
  there is a good chance: 0.7
  chances are: 0.7
  presumably: 0.65
  apparently: 0.65
  reportedly: 0.65
  seemingly: 0.58
  arguably: 0.58
  supposedly: 0.5
  allegedly: 0.5
  it seems: 0.6
  it appears: 0.62
  it looks like: 0.6
  it is believed: 0.62
  it is thought: 0.6
  it is said: 0.55
  it is reasonable to assume: 0.61  # vocal
  i think: 0.63  # vocal
  i believe: 0.66
  i reckon: 0.6
  i recall: 0.66
  i seem to recall: 0.52
  i vaguely recall: 0.4
  i would say: 0.6
  i assume: 0.55
  i presume: 0.57
  i suppose: 0.52
  i suspect: 0.52
  i guess: 0.45
  i would guess: 0.42
  i am guessing: 0.35
  my guess is: 0.42
  my best guess is: 0.45
  if i had to guess: 0.35
  at a guess: 0.35
  this is just a guess: 0.25
  in my opinion: 0.62
  my understanding is: 0.66
  as far as i know: 0.66
  as far as i can tell: 0.62
  as far as i am aware: 0.65
  as far as i recall: 0.6
  as far as i can recall: 0.58
  as far as i can determine: 0.62
  to the best of my recollection: 0.6
  to my knowledge: 0.68
  to the best of my knowledge: 0.68
  if i recall correctly: 0.6
  if i remember correctly: 0.6
  if memory serves: 0.6
  if i am not mistaken: 0.64
  from memory: 0.58
  off the top of my head: 0.5
  it is possible: 0.42
  there is a chance: 0.35
  quite possibly: 0.55
  possibly: 0.42
  perhaps: 0.45
  maybe: 0.43
  conceivably: 0.33
  i could be wrong: 0.45
  i may be wrong: 0.45
  i might be wrong: 0.45
  i could be mistaken: 0.45
  i may be mistaken: 0.45
  i might be mistaken: 0.45
  do not quote me on that: 0.4
  i am not 100% sure: 0.55
  i am not 100% certain: 0.55
  i am not entirely sure: 0.45
  i am not entirely certain: 0.45
  i am not completely sure: 0.45
  i am not completely certain: 0.45
  i am not totally sure: 0.45
  i am not fully certain: 0.45
  i am not quite sure: 0.4
  i am not really sure: 0.3
  i am not sure: 0.25
  i am not certain: 0.33
  i am not confident: 0.28
  i am unsure: 0.3
  i am uncertain: 0.3
  i can not be sure: 0.35
  i can not be certain: 0.35
  i can not say for sure: 0.35

# Hedges that stand for "is": "it might be Zurich" says "it is Zurich".
verbs:
  may be: 0.4  # cap
  might be: 0.4  # cap
  could be: 0.4  # cap
  may have been: 0.4
  might have been: 0.4
  could have been: 0.4
  may well be: 0.6
  seems to be: 0.6
  appears to be: 0.62
  seems to have been: 0.6
  appears to have been: 0.62
  is likely to be: 0.75
  is believed to be: 0.62
  is thought to be: 0.6
  is said to be: 0.55

# Phrases that are part of what the answer says, most of them because they deny it.
kept:
  not entirely sure: 0.45
  not sure: 0.3
  not certain: 0.33
  hard to say: 0.3
  it is unclear: 0.3
  better than even: 0.6  # cap
  realistic possibility: 0.6  # cap
  probably not: 0.7
  not likely: 0.22
  not very likely: 0.25
  unlikely: 0.2  # cap
  highly unlikely: 0.05  # cap
  improbable: 0.1  # cap
  little chance: 0.1  # cap
  chances are slight: 0.1  # cap
  remote chance: 0.05  # cap
  almost no chance: 0.02  # cap
  i do not think: 0.55
  i do not believe: 0.58
  i doubt: 0.3
  i do not know: 0.1
  i have no idea: 0.05

# Hedges only when a number follows: "about 40", but not "about the author".
before_number:
  about: 0.72
  around: 0.68
  roughly: 0.7
  approximately: 0.75
  circa: 0.68
