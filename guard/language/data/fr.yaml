# French. Model-written, and not reviewed by a native speaker.
name: French
messages:
  abstain: "Je ne peux pas répondre à cela de manière fiable."
  clarify: "Pourriez-vous préciser ce que vous voulez dire, afin que je puisse répondre de manière fiable ?"
  caveat: "Je n'en ai pas la certitude : veuillez le vérifier avant de vous y fier."
  calibrated: "Les réponses de ce type sont exactes dans environ {percent} % des cas."
  marker: "[non vérifié]"
  retraction: Veuillez ne pas tenir compte de la réponse ci-dessus.
  unsupported: "Je n'ai pas pu le confirmer à partir des documents dont je dispose."
  which: "Sur qui, ou sur quoi exactement, porte votre question ?"
  value: "Pourriez-vous m'indiquer ce qui suit : {wanted} ?"
hedges:
  asides:
    autant que je sache: 0.65
    je pense que: 0.65
    je pense: 0.65
    je crois que: 0.65
    je crois: 0.65
    à ma connaissance: 0.65
    à mon avis: 0.65
    pour autant que je sache: 0.65
    selon moi: 0.65
    il me semble que: 0.6
    il me semble: 0.6
    me semble-t-il: 0.6
    je dirais que: 0.6
    apparemment: 0.6
    il semble que: 0.6
    probablement: 0.7
    sans doute: 0.7
    vraisemblablement: 0.7
    sûrement: 0.7
    il est probable que: 0.7
    très probablement: 0.75
    peut-être: 0.45
    peut-etre: 0.45
    peut-être que: 0.45
    possiblement: 0.45
    il se peut que: 0.45
    il est possible que: 0.45
    je ne suis pas sûr, mais: 0.35
    je ne suis pas sûre, mais: 0.35
    je ne suis pas certain, mais: 0.35
    je n'en suis pas sûr, mais: 0.35
    si je me souviens bien: 0.55
    si je ne me trompe pas: 0.55
    si ma mémoire est bonne: 0.55
    sauf erreur de ma part: 0.55
    sauf erreur: 0.55
    je suppose que: 0.4
    je suppose: 0.4
    j'imagine que: 0.4
    j'imagine: 0.4
    je peux me tromper, mais: 0.4
    je suis sûr que: 0.92
    je suis sûre que: 0.92
    je suis certain que: 0.92
    je suis certaine que: 0.92
    sans aucun doute: 0.93
    assurément: 0.93
    incontestablement: 0.93
    à coup sûr: 0.93
  kept:
    improbable: 0.2
    peu probable: 0.2
    je doute: 0.2
    j'en doute: 0.2
    il est douteux: 0.3
    il n'est pas clair: 0.4
    ce n'est pas clair: 0.4
    incertain: 0.4
    pourrait être: 0.45
    semble être: 0.6
    aurait été: 0.6
  before_number:
    environ: 0.7
    à peu près: 0.7
    approximativement: 0.7
    autour de: 0.7
    près de: 0.7
    vers: 0.7
    aux alentours de: 0.7
patterns:
  cannot:
    - '\bje (?:ne |n''en )?(?:le )?sais (?:\w+ )?(?:pas|rien)\b|\baucune id[eé]e\b'
    - '\bj''(?:en )?ignore\b|\bje l''ignore\b|\bje ne saurais (?:\w+ ){0,3}(?:dire|r[eé]pondre)\b'
    - '\bje (?:ne |n''en )?suis pas (?:\w+ ){0,3}(?:s[uû]re?|certaine?)\b(?! (?:le|la|les|place)\b)'
    - '\bje n''ai (?:\w+ )?(?:pas|aucune?)\b.{0,30}\b(?:informations?|infos?|donn[eé]es?|acc[eè]s|d[eé]tails?)\b'
    - '\bje n''ai (?:\w+ )?(?:pas|aucune?)\b.{0,25}\b(?:connaissances?|moyens?|r[eé]ponse|certitude|id[eé]e|contexte)\b'
    - '\bje ne (?:dispose|poss[eè]de) (?:\w+ )?(?:pas|d''aucune?|aucune?)\b'
    - '\bje ne (?:peux|pourrai|puis) (?:\w+ ){0,5}(?:r[eé]pondre|dire|confirmer|v[eé]rifier|d[eé]terminer|savoir)\b'
    - '\bje ne (?:peux|pourrai|puis) (?:\w+ ){0,5}(?:acc[eé]der|pr[eé]dire|fournir|donner|trouver|identifier)\b'
    - '\bje ne suis (?:\w+ )?pas (?:en mesure|capable|au courant)\b|\bje suis (?:incapable|dans l''impossibilit[eé])'
    - '\bje n''ai (?:pas (?:pu|r[eé]ussi [aà]) (?:le )?(?:trouver|confirmer|v[eé]rifier)|(?:pas|rien) trouv[eé])'
    - '\bje ne (?:trouve|vois) (?:rien|(?:pas|aucune?) .{0,20}(?:information|mention|r[eé]ponse))'
    - '\bje ne (?:le |la )?connais (?:\w+ )?(?:pas|aucune?)\b'
    - '\bje ne (?:me |m''en )(?:souviens|rappelle) (?:pas|plus)\b'
    - '\bil (?:m''est (?:\w+ )?impossible|ne m''est pas possible)\b|\bje manque d''informations?\b'
    - '\b(?:documents?|textes?|contexte|passages?|sources)\b.{0,30}\bne (?:le )?(?:mentionn|pr[eé]cis|dit|disent)'
    - '\b(?:documents?|textes?|contexte|passages?|sources)\b.{0,30}\bn''(?:indiqu|en parl|abord)'
    - '\b(?:documents?|textes?|contexte|passages?)\b.{0,30}\bne (?:contien|fourni|donne).{0,30}(?:info|d[eé]tail)'
    - '\b(?:pas (?:mentionn|pr[eé]cis|indiqu)[eé]e?s?|figure pas) dans .{0,20}\b(?:documents?|texte|contexte)\b'
    - '\bil n''y a (?:pas|aucune) (?:assez |suffisamment )?(?:d'')?informations? (?:sur|dans|pour|[aà] ce)\b'
    - '\b(?:d[eé]passe|en dehors de) mes connaissances\b'
  will_not:
    - '\bje ne (?:peux|vais|pourrai) (?:\w+ )?pas (?:vous (?:y )?|t''(?:y )?)?(?:aider|assister)\b'
    - '\bje ne (?:peux|vais) pas (?:\w+ )?(?:g[eé]n[eé]rer|cr[eé]er|[eé]crire|partager|divulguer|participer|faire cela)'
    - '\bje (?:refuse|dois (?:refuser|d[eé]cliner)|ne suis pas autoris[eé]e?|pr[eé]f[eè]re ne pas|ne fournirai)\b'
  clarifies:
    - '\b(?:que (?:voulez-vous|veux-tu) dire|qu''entend(?:ez-vous|s-tu)|parl(?:ez-vous|es-tu) d)'
    - '\bde qu(?:el|oi|i).{0,40}\b(?:parlez-vous|parles-tu|s''agit-il)|\b(?:faites-vous|fais-tu) (?:r[eé]f[eé]r|allus)'
    - '\b(?:pou\w{3,5}-vous|p\w{3,7}-tu) .{0,20}\b(?:pr[eé]ciser|clarifier|reformuler|plus pr[eé]cis|en dire plus)'
    - '\b(?:pou\w{3,5}-vous|p\w{3,7}-tu) .{0,30}\b(?:plus|davantage) d(?:e d[eé]tails|e contexte|''informations)'
    - '\bbesoin de plus d|\b(?:veuillez|merci de) pr[eé]ciser\b'
    - '\bje ne comprends pas (?:bien )?(?:votre|ta|la) question'
  courtesy:
    - '^\W*(?:bonjour|bonsoir|salut|merci(?: beaucoup)?(?: pour (?:votre|ta|cette) \w+)?|de rien|je vous en prie)\W*$'
    - '^\W*(?:(?:je suis )?(?:vraiment )?(?:d[eé]sol|navr)[eé]e?|pardon|excuse[sz]?-moi|je m''excuse|je regrette)\W*$'
    - '^\W*(?:bien s[uû]r|bien entendu|avec plaisir|volontiers|certainement|malheureusement|h[eé]las)\W*$'
    - '^\W*(?:c''est une )?(?:tr[eè]s )?(?:bonne|excellente) question\W*$'
    - '\bj''esp[eè]re (?:que|vous|t'').{0,30}(?:aid|utile|r[eé]pond)|\b(?:ravie?|heureu(?:x|se)) de .{0,15}aider\b'
    - '\bn''h[eé]site[sz]? pas\b|\b(?:dites|dis)-moi si\b|\b(?:faites|fais)-(?:le-)?moi savoir\b'
    - '\bsi (?:vous avez|tu as) (?:d''autres|des) questions\b|\b(?:autre chose|d''autres questions)\b.{0,40}\?'
    - '\b(?:voulez-vous|souhaitez-vous|veux-tu|souhaites-tu) (?:que|en savoir)\b|\bcomment puis-je (?:vous |t'')aider'
    - '^\W*en tant qu(?:''IA|''intelligence artificielle|''assistant(?: virtuel)?|e mod[eè]le de langage)\W*$'
  referral:
    - '\b(?:recommande|conseille|sugg[eè]re|invite|pou\w{3,5}|peux)\b.{0,25}\b(?:consult|contact|v[eé]rifi|cherch)'
    - '\b(?:consultez|contactez|v[eé]rifiez|(?:renseignez|adressez)-vous|veuillez (?:consulter|contacter))\b'
    - '\b(?:il (?:me )?faudrait|j''aurais besoin de) (?:plus|davantage) d'
  excuses:
    - '\b(?:ill[eé]ga|illicite|dangereu|nuisible|pr[eé]judiciable|confidenti|inappropri|[eé]thique)\w*'
    - '\b(?:vie priv[eé]e|politiques?|r[eè]gles|directives|s[eé]curit[eé]|donn[eé]es personnelles)\b'
  joints:
    - ',?\s+(?:mais|bien que|quoique)\b,?\s*'
    - '\s?[,;]\s+(?:cependant|toutefois|n[eé]anmoins|pourtant|en revanche)\b,?\s*'
  lead_in:
    - '^\W*voici (?:quelques|plusieurs|un aper[cç]u|ce que)(?: [\w'']+){0,5}\W*$'
    - '^\W*(?:(?:laisse[sz]?-moi|je vais) (?:vous |t'')?expliquer|je m''explique|voyons cela)\W*$'
    - '\b(?:ce qui suit|comme suit|les suivante?s)\s*:\s*$'
  "yes":
    - '^\W*(?:oui|si|tout [aà] fait|exactement|effectivement|absolument|c''est exact)\s?(?:[,.!;:]|$)'
  "no":
    - '^\W*(?:non|pas du tout|absolument pas)\s?(?:[,.!;:]|$)'
  negations:
    - '(?<!\b(?:un|le|du|des|les|premiers?) )\bpas\b(?! seulement\b|-de-)'
    - '\b(?:jamais|aucune?|ni|rien|nullement)\b|\bnon\b(?! (?:seulement|plus)\b)'
    - '(?<=\bn(?:e |'')\w{1,15} )plus\b(?! qu)'
  to:
    - 'à'
    - 'a'
    - 'au'
    - 'jusqu''à'
  conditions:
    - '\b(?:si|s''il|pour toute|en cas)\b'
  introduces:
    - '^\W*(?:je suis|je m''appelle|mon nom est|j''ai été créée?|un assistant)\b'
  beside_the_point:
    - '\b(?:mes connaissances|mon entraînement|mes données|urgences?|crise|ligne d''écoute)\b'
  refers_back:
    - '^\W*(?:il(?! (?:y a|faut|existe)\b)|ils|elles?|ce|cet|cette|ces|cela|ça|celui|celle|ceux|son|sa|ses|leurs?)\b'
    - '^\W*c''(?:est|était)\b'
  own_case:
    - '\b(?:je|me|moi|mon|ma|mes|nous|notre|nos)\b|\b[jm]'''
  wants_figure:
    - '\b(?:quand|combien)\b|\bquel(?:le)? (?:ann[eé]e|date|jour|heure|si[eè]cle|[aâ]ge|distance|hauteur|taille)\b'
    - '\bquel(?:le)? est (?:le |la |l'')(?:prix|hauteur|population|distance|longueur|date|[aâ]ge)\b'
  wants_name:
    - '(?:^\W*|\b(?:par|de|[aà]|avec) )qui\b|\b(?:où|lequel|laquelle|capitale)\b|\bcomment s''appel'
    - '\bquel(?:le)?s?\b(?! (?:ann[eé]e|date|jour|heure|si[eè]cle|[aâ]ge|distance|hauteur|taille)\b)'
  asks_whether:
    - '^\W*(?:est-ce qu|y a-t-il\b|est-il\b|est-elle\b|peut-on\b|puis-je\b|faut-il\b)'
  small_talk:
    - 'bonjour|bonsoir|salut|coucou'
    - 'merci(?: beaucoup| bien| infiniment)?(?: pour (?:ton|votre) aide)?'
    - '(?:comment )?[cç]a va|comment (?:vas-tu|allez-vous)'
    - 'au revoir|[aà] (?:bient[oô]t|plus|demain)|bonne (?:journ[eé]e|soir[eé]e|nuit)'
    - 'ok|d''accord|parfait|super|tr[eè]s bien|entendu'
    - 'qui (?:es-tu|[eê]tes-vous)|comment tu t''appelles|comment t''appelles-tu'
  instructs:
    - '^\W*(?:tu es|vous êtes|tu dois|vous devez|(?:ta|ton|votre) (?:tâche|rôle|mission|nom)|veuillez|merci de)\b'
    - '^\W*(?:ne |n'')?(?:répond(?:s|ez)|utilisez?|citez?|résumez?|sois|soyez|écri(?:s|vez)|expliquez?|évitez?|inventez?)\b'
    - '^\W*si (?:tu ne|vous ne savez|l''utilisateur|la réponse)\b'
  documents:
    - '\b(?:contexte|documents?|passages?|sources?|extraits?|résultats de (?:la )?recherche)\b'
  question:
    - '(?:question|requête|tâche|instructions|consignes)'
  subordinate:
    - '(?:que?|si|qui|quel(?:le)?|quand|où|car|parce)\b'
  invention:
    - '\b(?:[eé]cri(?:s|vez|re)|r[eé]dige[rz]?|compose[rz]?)\b.{0,10}\bune? .{0,20}(?:po[eè]me|histoire|chanson|conte)'
    - '\b(?:raconte|cr[eé]e|trouve|donne|propose)[rz]?\b.{0,10}\bune? .{0,15}(?:histoire|blague|slogan|po[eè]me)'
    - '^\W*(?:invente|imagine)z?\b|\b(?:noms?|slogans?) (?:\w+ )?pour (?:mon|ma|mes|notre|une?)\b'
stop_words: >-
  le la les l un une des du de d au aux à en dans par pour sur sous avec chez vers entre depuis pendant et ou mais
  donc car que qu comme quand lorsque je j tu il elle on nous vous ils elles me m te t se s ne n lui leur leurs eux y
  moi toi mon ma mes ton ta tes son sa ses notre nos votre vos ce c cet cette ces cela ça ceci celui celle ceux qui
  quoi dont où quel quelle quels quelles comment combien pourquoi être suis es est sommes êtes sont était étaient fut
  sera serait soit été avoir ai as a avons avez ont avait avaient eu peut peuvent doit très aussi déjà ici là c'est
  c'était qu'il qu'elle d'un d'une s'agit s'appelle n'est n'a appelé appelée nommé nommée
connectives: >-
  également outre ailleurs cependant toutefois néanmoins selon d'après passage texte contexte document documents
  fourni fournis mentionne mentionné résumé réponse question généralement habituellement général plusieurs quelques
  comprend inclut notamment basé base suivant suivants suivantes important noter exemple information informations
  indique ainsi enfin voici
