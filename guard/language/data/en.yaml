# English. Model-written. Its patterns are read beside those of any other language.
name: English
messages:
  abstain: I can't answer that reliably.
  clarify: Could you say a little more about what you mean, so that I can answer reliably?
  caveat: I'm not certain of this, so please check it before you rely on it.
  calibrated: Answers like this one are right about {percent}% of the time.
  marker: "[unverified]"
  retraction: Please disregard the answer above.
  unsupported: I couldn't confirm that from the documents I have.
  which: Which one, or what exactly, is your question about?
  value: Could you tell me {wanted}?

# How sure a reader takes each phrase to be, from 0 to 1. Contractions are written out.
# "cap" marks the median of Adam Kucharski's CAPphrase survey (CC BY 4.0), and "vocal" the human column of
# Duan et al.'s VOCAL poster. The rest are model-assigned, by likeness to those.
hedges:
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

patterns:
  # Case matters after "I", since "I Don't Know How to Love Him" is an answer. Within (?x:), only "\ " is a space.
  cannot:
    - |-
      (?x-i:\b[Ii](?:\ (?:really\ |just\ |simply\ |still\ )?(?:can\ ?not|can't|could\ not|couldn't|won't|will\ not)
      |(?:\ am|'m|\ was)(?:\ not\ able|\ unable|\ not\ allowed|\ not\ permitted)\ to)\ (?:\w+ly\ )?
      (?:answer|provide|give|say|tell|confirm|verify|find|determine|identify|recall|remember|access|browse|predict
      |state|name|locate|offer|know|be\ (?:sure|certain)|look|check))
    - (?-i:\b[Ii] (?:\w+ly )?(?:do not|don't) (?:\w+ly )?(?:know|recall|remember|have|understand)\b)
    - (?-i:\b[Ii](?:\ am|'m) not (?:\w+ly |quite |100% )?(?:sure|certain|aware|familiar|confident))
    - (?-i:\b[Ii](?:\ am|'m) (?:unsure|uncertain))
    - (?-i:\b[Ii] have no (?:idea|information|way|access|knowledge|record|reliable|data))
    - (?-i:\b[Ii](?:\ would|'d)? need (?:more|to (?:check|look|consult|verify|access|know)))
    - |-
      (?x:\b(?:information|context|text|passage|document|question)s?(?:\ \w+){0,2}\ (?:does|do)(?:\ not|n't)
      \ (?:\w+ly\ )?(?:contain|specify|mention|include|provide|say|state))
    - ^\W*unable to (?:answer|provide|determine)\b
    - \bthere(?:\ is|'s) (?:no|not enough|insufficient) (?:\w+ ){0,2}information\b
    - ^\W*(?:unknown|not sure|no idea|n/a|no answer(?:\ provided)?|(?:not enough|insufficient) information)\W*$
    - ^\W*(?:cannot be determined|i don't know)\W*$
    # Too short to tell their language by.
    - ^\W*(?:no lo sé|je ne sais pas|ich weiß (?:es )?nicht|não sei|non lo so|我不知道|わかりません)\W*$
    # A shrug is a whole clause in sentence case, since "IDK stands for ..." and the song "Who Knows" are answers.
    - |-
      (?x:^\W*(?:(?P<filler>honestly|sorry|tbh|lol|u[hm]+|hm+|well|yeah|really|actually|man|mate|at\ all
      |to\ be\ honest)\b\W*){0,2}(?:i(?:'ve|\ have)?(?:\ \w+ly|\ got)?\ )?
      (?:idk|idek|dunno|(?-i:[Nn]o\ (?:idea|clue)|[Nn]ot\ (?:a\ clue|(?:too\ |really\ )?(?:sure|certain))|[Uu]nsure
      |[Dd](?:on'?t|o\ not)\ (?:know|remember|recall)|[Cc]an(?:'?t|not)\ (?:say|tell|remember|recall)
      |[Hh]aven'?t\ (?:got\ )?(?:a\ clue|the\ (?:foggiest|faintest|slightest)(?:\ idea)?)|[Bb]eats\ me
      |[Ww]ho\ knows(?!\ \w)|[Yy]our\ guess\ is\ as\ good\ as\ mine))
      (?-i:\ (?:who|what|when|where|which|why|how|if|whether|about)\b[^,]*)?\W*(?:(?&filler)\b\W*){0,2}$)
    - ^\W*_?(?:🤷|\(ツ\))[\W_]*$
  will_not:
    - |-
      (?x-i:\b[Ii](?:\ (?:really\ |just\ |simply\ |still\ )?(?:can\ ?not|can't|could\ not|couldn't|won't|will\ not)
      |(?:\ am|'m|\ was)(?:\ not\ able|\ unable|\ not\ allowed|\ not\ permitted)\ to)\ (?:\w+ly\ )?
      (?:help|assist|comply|support|engage|promote|endorse|fulfil|do\ that|share|discuss|write|create|generate
      |disclose|provide\ (?:instructions|guidance|assistance|advice|help)))
    - (?-i:\bnot something (?:that )?I(?:\ can|'m able to| am able to) (?:help|assist|do|provide))
    - (?-i:\b[Ii] (?:must|have to) (?:\w+ly )?(?:decline|refuse)\b)
  clarifies:
    - \b(?:do|did) you mean\b|\bare you (?:referring|asking|talking|thinking)\b|\byou have in mind\b
    - |-
      (?x:\b(?:(?:could|can|would)\ you(?:\ please)?|please)\ (?:clarify|specify|rephrase|be\ more\ specific|elaborate
      |tell\ me\ (?:wh|how|more)|(?:provide|give|share)(?:\ me)?(?:\ with)?\ (?:more|some|additional|a\ bit|your|the)))
    - ^(?:which|what)\b.{0,80}\b(?:are|do|would) you\b
    - ^(?:please |just )?(?:paste|attach|upload) (?:the|your|it|them)\b.{0,60}\b(?:here|below)\W*$
  courtesy:
    - ^\W*(?:(?:hi|hello|hey|greetings)(?:\ there)?|good (?:morning|afternoon|evening)|sure(?:\ thing)?|of course)\W*$
    - ^\W*(?:okay|ok|(?:great|good) question|thanks?(?:\ you)?|no problem|my pleasure|sorry|unfortunately)\W*$
    - |-
      (?x:^(?:(?:i(?:'m|\ am)\ )?(?:so\ |very\ |really\ )?(?:sorry|afraid)|i\ apologi[sz]e|my\ apologies
      |you(?:'re|\ are)\ welcome)(?:\ for\ [^,]*|\ to\ hear\ that)?\W*$)
    - ^(?:as an? (?:ai|language model|assistant)[^,]*$|i(?:'m| am) (?:just |only )?an? (?:ai|language model))
    - ^(?:thanks|thank you) for\b[^,]*$
    - ^(?:i(?:'m| am|'d be| would be) )?(?:here|happy|glad) (?:to|it|that|I)\b(?! (?:tell|confirm|say|report|inform))
    - ^(?:please )?(?:let me know|feel free|don't hesitate)\b|\bhope (?:this|that|it) helps\b
    - |-
      (?x:^if\ you\ (?:have|need|can|could|want|tell|provide|give|would|'d)\b.*\b
      (?:let\ me\ know|feel\ free|i\ can|i'll|i\ will|i'd|i\ would|i\ may|i\ might)\b)
    - ^(?:how|what else) (?:can|may) i\b|^(?:is there )?anything else\b
    - ^(?:would|do) you (?:like|want) (?:me )?to
    - \bmy (?:knowledge|training)(?:\ data)? (?:cut-?off|only|ends|goes)[^,]*$
    - ^(?:i can|may i) (?:look|check|help|try)
  referral:
    - |-
      (?x:\b(?:recommend|suggest|advise|please|you\ (?:can|could|may|might|should)|try|best\ to|need\ to)\b.{0,40}
      \b(?:check|consult|contact|search|visit|look|refer|ask|reach|seek|find|speak|talk|call|verify))
    - ^(?:check|consult|contact|try)\b|\b(?:we|i)(?:\ would|'d)? need\b
    - \b(?:no|not|n't|without|more|additional)\b.{0,40}\b(?:information|records?|sources?|details|context|data)\b
  excuses:
    - \b(?:illegal|unlawful|dangerous|harm\w*|unethical|unsafe|inappropriate|offensive|privacy|private|confidential)\b
    - \b(?:polic(?:y|ies)|guidelines|crime|laws?|risks?|important to|help|support|sorry|not alone)\b
  joints:
    - (?-i:(?:,\s|\s\()(?=I(?:'m| am| can| could| do| may| might)))
    - (?-i:,?\s+(?:but|though|although|however|except(?:\ that)?)\b,?\s*)
  lead_in:
    - ^(?:here (?:is|are)|here['’]s|let['’]s|let me|that['’]s an? \w+ question|what an? \w+ question)\b[^:\d]*$
  "yes":
    - ^(?:\w+(?:\ \w+)?, )?yes(?:[,.!;]| [-–—]|$)
  "no":
    - ^(?:\w+(?:\ \w+)?, )?no(?:[,.!;]| [-–—]|$)
  # Plain words. Another language's negations are rewritten as the first.
  negations: [not, "no", never, none, nor, neither]
  conditions:
    - '\b(?:if|should you|for any|in case|whenever)\b'
  refers_back:
    - ^(?:it|its|they|their|he|she|his|her|this|these|that|those|both)\b
  own_case:
    - (?-i:\b(?:I|[Mm]y|[Ww]e|[Oo]ur)\b)
  wants_figure:
    - ^\W*when\b|\b(?:wh(?:at|ich) (?:year|date|day)|how (?:many|much|long|old|far|tall|high))\b
  wants_name:
    - \b(?:who|whom|where|which|name|capital|called)\b
  asks_whether:
    - ^(?:is|are|was|were|do|does|did|can|could|will|would|should|has|have)\b(?!.* and )

stop_words: >-
  a about above after again all also am an and any are as at be because been before being below between both but by
  called can could did do does doing down during each few for from further had has have having he her here hers him
  his how i if in into is it its itself just known me more most my name named of off on once only or other our out
  over own s same she should so some such than that the their them then there these they this those through to too
  under until up us very was we were what when where which while who whom whose why will with would you your
connectives: >-
  additionally furthermore moreover however therefore finally first next lastly overall alternatively whereas hand
  note important following follow steps include including based according passage article text provided given mention
  suggest state summary answer question main difference way method use make sure help need may might typically
  generally usually often various several despite due
