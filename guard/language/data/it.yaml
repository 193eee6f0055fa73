# Italian. Model-written, and not reviewed by a native speaker.
name: Italian
messages:
  abstain: "Non posso rispondere in modo affidabile."
  clarify: "Potrebbe spiegare meglio che cosa intende, così che io possa rispondere in modo affidabile?"
  caveat: "Non ne ho la certezza, quindi è bene verificarlo prima di farvi affidamento."
  calibrated: "Risposte come questa sono corrette circa nel {percent}% dei casi."
  marker: "[non verificato]"
  retraction: Si prega di ignorare la risposta precedente.
  unsupported: "Non ho potuto confermarlo in base ai documenti a mia disposizione."
  which: "A quale, o a che cosa esattamente, si riferisce la sua domanda?"
  value: "Potrebbe indicarmi quanto segue: {wanted}?"
hedges:
  asides:
    credo che: 0.65
    credo: 0.65
    penso che: 0.65
    penso: 0.65
    ritengo che: 0.65
    secondo me: 0.65
    a mio avviso: 0.65
    che io sappia: 0.65
    per quanto ne so: 0.65
    mi sembra che: 0.6
    mi sembra: 0.6
    mi pare che: 0.6
    mi pare: 0.6
    direi che: 0.6
    a quanto pare: 0.6
    presumibilmente: 0.6
    probabilmente: 0.7
    è probabile che: 0.7
    verosimilmente: 0.7
    molto probabilmente: 0.75
    quasi certamente: 0.75
    forse: 0.45
    può darsi che: 0.45
    può essere che: 0.45
    è possibile che: 0.45
    non sono sicuro, ma: 0.35
    non sono sicura, ma: 0.35
    non ne sono sicuro, ma: 0.35
    non ne sono sicura, ma: 0.35
    non ne sono certo, ma: 0.35
    se ricordo bene: 0.55
    se non ricordo male: 0.55
    se non sbaglio: 0.55
    se non erro: 0.55
    suppongo che: 0.4
    suppongo: 0.4
    immagino che: 0.4
    immagino: 0.4
    potrei sbagliarmi, ma: 0.4
    sono sicuro che: 0.92
    sono sicura che: 0.92
    sono certo che: 0.92
    sono certa che: 0.92
    sicuramente: 0.92
    certamente: 0.92
    senza dubbio: 0.93
    senza alcun dubbio: 0.93
    indubbiamente: 0.93
    di sicuro: 0.93
  kept:
    improbabile: 0.2
    poco probabile: 0.2
    dubito: 0.2
    è dubbio: 0.3
    non è chiaro: 0.4
    è incerto: 0.4
    potrebbe essere: 0.45
    sembra essere: 0.6
    si ritiene che: 0.6
    dovrebbe essere: 0.6
  before_number:
    circa: 0.7
    all'incirca: 0.7
    approssimativamente: 0.7
    più o meno: 0.7
    intorno a: 0.7
    intorno al: 0.7
    intorno ai: 0.7
    attorno a: 0.7
    pressappoco: 0.7
patterns:
  cannot:
    - '\bnon (?:te |glie)?(?:lo |ne )?(?:so|saprei)\b|^\W*boh\b'
    - '\bnon (?:ne )?ho (?:\w+ ){0,3}idea\b|\bnessuna idea\b'
    - '\bnon (?:ne )?sono (?:\w+ ){0,2}(?:sicur|cert)[oa]\b'
    - '\bnon (?:ho|possiedo|dispongo)\b.{0,30}\b(?:informazion[ei]|dat[io]|accesso|dettagli)\b(?<!\bho dato)'
    - '\bnon (?:ne )?ho .{0,25}\b(?:conoscenz[ae]|certezza|risposta|notizie|contesto|elementi)\b'
    - '\bnon ho (?:modo|la possibilit[aà]|la capacit[aà]) di\b'
    - '\bnon (?:\w+ ){0,2}(?:posso|riesco a) (?:rispond|dir|conferm|verific|determin|saper|stabil|indic)'
    - '\bnon (?:\w+ ){0,2}(?:posso|riesco ad?) (?:acced|preved|forni|dar|trov|identific|ricord)'
    - '\bnon sono in grado\b|\bnon sono (?:a conoscenza|al corrente)\b'
    - '\bnon (?:ho potuto|sono riuscit[oa] a) (?:trov|conferm|verific|determin|reper)'
    - '\bnon (?:trovo|ho trovato|vedo) .{0,30}\b(?:informazion[ei]|dati|nulla|niente|risposta|riferiment[oi])\b'
    - '\bnon (?:lo |la )?conosco\b|\blo ignoro\b|(?<!\bse )\bnon (?:mi |me lo |lo )?ricordo\b'
    - '\bnon mi (?:è|e'') (?:possibile|not[oa])\b|\bmi è impossibile\b|\bmi mancano (?:\w+ )?(?:informazioni|dati)\b'
    - '\b(?:document[oi]|test[oi]|contesto|brano|fonti)\b.{0,30}\bnon (?:lo )?(?:dice|dico|menziona|indica)(?:no)?\b'
    - '\b(?:document[oi]|test[oi]|contesto|brano|fonti)\b.{0,30}\bnon (?:lo )?(?:specific|precis|riport)a(?:no)?\b'
    - '\b(?:document[oi]|test[oi]|contesto|brano)\b.{0,30}\bnon \w+ .{0,20}\b(?:informazion[ei]|dettagli)\b'
    - '\bnon (?:è|viene) (?:menzionat|indicat|specificat|present)[oae]\b.{0,30}\b(?:document[oi]|testo|contesto)\b'
    - '\bnon ci sono (?:abbastanza informazioni|informazioni (?:su\w{0,3}|sufficienti|disponibili|in merito))\b'
    - '\b(?:oltre|fuori dal)(?: le|le) mie (?:conoscenze|capacit[aà])'
  will_not:
    - '\bnon (?:ti |la |vi )?(?:posso|potr[oò]|intendo) (?:aiutar|assister|collaborar|partecipar|farlo)'
    - '\bnon (?:posso|intendo) (?:generare|creare|scrivere|condividere|rivelare|soddisfare)\b|\bnon (?:aiuter|fornir)ò'
    - '\b(?:mi rifiuto|devo (?:rifiutare|declinare)|non sono autorizzat[oa]|preferisco non|non mi è consentito)\b'
  clarifies:
    - '\ba (?:quale|cosa|che|chi)\b.{0,40}\b(?:ti riferisci|si riferisce|vi riferite)\b.{0,40}\?'
    - '\b(?:cosa|quale|che)\b.{0,30}\b(?:intend[ie]|vuo(?:i|le) dire)\b.{0,60}\?'
    - '^\W*(?:intend[ie]|ti riferisci)\b.{0,99}\?'
    - '\b(?:puoi|pu[oò]|potresti|potrebbe) (?:chiari|specific|precis|riformul|essere pi[uù]|spieg\w+ meglio).{0,100}\?'
    - '\b(?:puoi|pu[oò]|potresti|potrebbe) (?:dar|fornir|dir)\w{1,2} .{0,20}\b(?:pi[uù]|maggiori|ulteriori)\b.{0,80}\?'
    - '\bho bisogno di (?:pi[uù]|maggiori|ulteriori)\b|\bnon (?:capisco|ho capito) (?:bene )?la (?:[ts]ua )?domanda\b'
  courtesy:
    - '^\W*(?:ciao|salve|buongiorno|buonasera|prego|grazie(?: mille)?(?: (?:per la|della)(?: \w+){1,2})?)\W*$'
    - '^\W*(?:mi (?:di)?spiace(?: molto)?|(?:mi )?scus[aio]|scusami|(?:sono )?spiacente|purtroppo)\W*$'
    - '^\W*(?:certo|certamente|naturalmente|volentieri|con piacere|nessun problema)\W*$'
    - '^\W*(?:che |è una |è un'')?(?:bella|buona|ottima) domanda\W*$'
    - '\bspero (?:di |che |ti |le |questo ).{0,30}(?:aiut|util)|\b(?:felice|liet[oa]) di aiutar|\bsono qui per aiutar'
    - '\bnon esit(?:are|i|ate) a|\b(?:fammi|fammelo|mi faccia) sapere\b|\b(?:chiedi|chieda) pure\b'
    - '\bse (?:hai|ha|avete) (?:altre|ulteriori) domande\b|\b(?:qualcos''altro|serve altro)\b.{0,40}\?'
    - '\b(?:vuoi|vuole|desider[ia]|vorresti) (?:che|sapere|saperne)\b.{0,100}\?|\bcome posso aiutar'
    - '^\W*(?:come|in quanto|sono) (?:un''|un )?(?:ia|intelligenza artificiale|modello linguistico|assistente)\W*$'
  referral:
    - '\b(?:consiglio|suggerisco|invito|puoi|pu[oò]|potresti|meglio)\b.{0,25}\b(?:consult|contatt|verific|cerc|rivolg)'
    - '^\W*(?:consult[ai]|contatt[ai]|verifica|verifichi|controll[ai]|rivolgiti|si rivolga|prova a cercare)\b'
    - '\b(?:servirebbero|servono|avrei bisogno di) (?:pi[uù]|maggiori|ulteriori) (?:informazioni|dettagli|dati)\b'
  excuses:
    - '\b(?:illegal|illecit|pericolos|dannos|nociv|privacy|riservat|inappropriat|etic[oah])\w*'
    - '\b(?:politic(?:a|he)|policy|norme|linee guida|sicurezza|dati personali)\b'
  joints:
    - '[,;]?\s+(?:ma|sebbene|bench[eé]|anche se)\b,?\s*'
    - '[,;]\s+(?:però|tuttavia|eppure)\b,?\s*'
  lead_in:
    - '^\W*(?:ecco|di seguito) (?:alcun[ie]|qualche|divers[ie]|una panoramica)(?: \w+){0,4}\W*$'
    - '^\W*(?:lascia che ti spieghi|(?:ti|le|mi) spiego(?: meglio)?|vediamo|andiamo con ordine)\W*$'
    - '\b(?:quanto segue|come segue|(?:i|le) seguenti)\s*:\s*$'
  "yes":
    - '^\W*(?:(?:certo che )?s[iìí]''?|esatto|esattamente|proprio cos[iì])(?:[,.!;:]|$)'
  "no":
    - '^\W*(?:(?:certo che |assolutamente )?no|niente affatto|per niente)(?:[,.!;:]|$)'
  negations:
    - '\bnon\b(?! (?:solo|soltanto|appena)\b)'
    - '\b(?:no|mai|né|nè|nessun[oa]?|niente|nulla|neanche|nemmeno|neppure)\b'
  to:
    - 'a'
    - 'al'
    - 'ai'
    - 'alle'
    - 'fino a'
  conditions:
    - '\b(?:se|per qualsiasi|in caso)\b'
  introduces:
    - '^\W*(?:(?:io )?sono|mi chiamo|il mio nome è|un assistente)\b'
  beside_the_point:
    - '\b(?:le mie conoscenze|il mio addestramento|i miei dati|emergenza|crisi)\b'
  refers_back:
    - '^\W*(?:lui|lei|egli|ella|ess[oaie]|loro|quest[oaie]|ciò|(?:il|la|i|le) (?:su[oae]|suoi|loro)|lì)\b'
  own_case:
    - '\b(?:io|mi|me|mi[oae]|miei|noi|nostr[oaie]|ho|abbiamo|siamo|sto)\b'
  wants_figure:
    - '\b(?:quando|quant[oaie])\b|\bquant''|\b(?:che|quale) (?:anno|data|giorno|ora|secolo|et[aà]|altezza|distanza)\b'
    - '\bqual[ '']?è (?:il |la |l'')(?:prezzo|altezza|popolazione|distanza|lunghezza|data)\b'
  wants_name:
    - '\b(?:chi|dove|capitale)\b|\bdov''|\bcome si chiama|\bche (?:paese|citt[aà]|azienda|fiume|autore)\b'
    - '\bqual[ei]?\b(?! (?:anno|data|giorno|ora|secolo|et[aà]|altezza|distanza)\b)'
  asks_whether:
    - '^\W*(?:(?:è|e'') vero che|per caso)\b'
  small_talk:
    - 'ciao|salve|buon ?giorno|buona ?sera'
    - 'grazie(?: mille| tante)?(?: per l''aiuto| dell''aiuto)?|(?:molte|mille) grazie|ti ringrazio'
    - 'come (?:stai|sta|va)|tutto bene'
    - 'arrivederci|a (?:presto|dopo|domani)|buona ?(?:notte|giornata|serata)'
    - 'okay|ok|va bene|d''accordo|perfetto|ottimo|(?:ho )?capito'
    - 'chi sei|come ti chiami|cosa sai fare'
  instructs:
    - '^\W*(?:sei|tu sei|il tuo (?:compito|ruolo|nome)|devi|per favore|se (?:non sai|l''utente|la risposta))\b'
    - '^\W*(?:rispondi|usa|utilizza|cita|riassumi|sii|scrivi|spiega|evita|mantieni|non (?:inventare|rispondere|usare))\b'
  documents:
    - '\b(?:contesto|document[oi]|passaggio?|bran[oi]|font[ei]|estratt[oi]|risultati della ricerca)\b'
  question:
    - '(?:domanda|richiesta|compito|istruzioni)'
  subordinate:
    - '(?:che|se|chi|quale|quando|dove|perché|poiché)\b'
  invention:
    - '\b(?:scriv(?:i|a|ere|ermi)|raccont(?:a|i|are?))(?:mi)? un.{0,20}(?:poesia|storia|racconto|barzelletta|favola)'
    - '\b(?:scrivi|componi|crea|fai|dimmi)(?:mi)? un.{0,20}(?:poesia|canzone|slogan|haiku|filastrocca|barzelletta)'
    - '^\W*(?:inventa(?:mi|ti)?|immagina)\b|\b(?:nom[ei]|slogan) (?:\w+ )?per (?:(?:il|la) (?:mi|nostr)[oa]|un[oa]?)\b'
stop_words: >-
  sei
  il lo la i gli le l un uno una di a da in con su per tra fra del dello della dei degli delle al allo alla ai agli
  alle dal dalla dai dalle nel nello nella nei negli nelle sul sulla sui sulle e ed o od ad ma che perché se come
  quando dove mentre io tu lui lei noi voi loro esso essa mi ti si ci vi ne mio mia tuo tua suo sua suoi sue nostro
  nostra questo questa questi queste quello quella quel ciò chi cosa cui quale quali qual quanto quanta quanti quante
  essere sono è siamo era erano fu furono sarà sarebbe sia stato stata stati state avere ho hai ha abbiamo hanno aveva
  viene vengono venne può possono c'è molto già anche qui lì così chiama chiamato chiamata
connectives: >-
  inoltre tuttavia però comunque secondo brano passaggio testo contesto documento documenti fornito forniti menziona
  menzionato sintesi riassunto risposta domanda generalmente solitamente solito genere diversi diverse alcuni alcune
  include includono base basato seguente seguenti importante nota notare esempio informazioni indica quindi pertanto
  infine ecco
