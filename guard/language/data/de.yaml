# German. Model-written, and not reviewed by a native speaker.
name: German
capitalises_nouns: true
messages:
  abstain: "Das kann ich nicht zuverlässig beantworten."
  clarify: "Könnten Sie etwas genauer sagen, was Sie meinen, damit ich zuverlässig antworten kann?"
  caveat: "Ich bin mir dabei nicht sicher. Bitte prüfen Sie es, bevor Sie sich darauf verlassen."
  calibrated: "Antworten wie diese sind in etwa {percent} % der Fälle richtig."
  marker: "[ungeprüft]"
  retraction: Bitte beachten Sie die obige Antwort nicht.
  unsupported: "Das konnte ich anhand der mir vorliegenden Dokumente nicht bestätigen."
  which: "Auf wen oder was genau bezieht sich Ihre Frage?"
  value: "Könnten Sie mir Folgendes nennen: {wanted}?"
hedges:
  asides:
    ich glaube: 0.65
    ich glaube, dass: 0.65
    glaube ich: 0.65
    ich denke: 0.65
    ich denke, dass: 0.65
    denke ich: 0.65
    meines wissens: 0.65
    soweit ich weiß: 0.65
    soweit ich weiss: 0.65
    soviel ich weiß: 0.65
    meiner meinung nach: 0.65
    meines erachtens: 0.65
    vermutlich: 0.6
    anscheinend: 0.6
    ich würde sagen: 0.6
    ich nehme an: 0.6
    ich nehme an, dass: 0.6
    wahrscheinlich: 0.7
    aller wahrscheinlichkeit nach: 0.7
    höchstwahrscheinlich: 0.75
    sehr wahrscheinlich: 0.75
    ich bin mir ziemlich sicher: 0.75
    ich bin mir ziemlich sicher, dass: 0.75
    vielleicht: 0.45
    möglicherweise: 0.45
    eventuell: 0.45
    womöglich: 0.45
    es kann sein, dass: 0.45
    es könnte sein, dass: 0.45
    ich bin mir nicht sicher, aber: 0.35
    ich bin nicht sicher, aber: 0.35
    ich bin mir nicht ganz sicher, aber: 0.35
    wenn ich mich recht erinnere: 0.55
    wenn ich mich richtig erinnere: 0.55
    wenn ich mich nicht irre: 0.55
    soweit ich mich erinnere: 0.55
    ich vermute: 0.4
    ich vermute, dass: 0.4
    vermute ich: 0.4
    ich schätze mal: 0.4
    schätze ich: 0.4
    ich kann mich irren, aber: 0.4
    ich bin mir sicher: 0.92
    ich bin mir sicher, dass: 0.92
    ich bin sicher, dass: 0.92
    ganz sicher: 0.92
    mit sicherheit: 0.92
    definitiv: 0.93
    zweifellos: 0.93
    ohne zweifel: 0.93
    auf jeden fall: 0.93
  kept:
    unwahrscheinlich: 0.2
    ich bezweifle: 0.2
    wohl kaum: 0.2
    fraglich: 0.3
    zweifelhaft: 0.3
    unklar: 0.4
    ungewiss: 0.4
    könnte sein: 0.45
    angeblich: 0.5
    dürfte: 0.65
  before_number:
    etwa: 0.7
    ungefähr: 0.7
    circa: 0.7
    zirka: 0.7
    ca.: 0.7
    rund: 0.7
    um die: 0.7
    schätzungsweise: 0.7
patterns:
  cannot:
    - '\b(?:ich wei(?:ß|ss)|wei(?:ß|ss) ich|ich w[uü]sste|w[uü]sste ich) (?:\w+ ){0,4}nichts?\b'
    - '\bkeine ahnung\b|\b(?:bin ich|ich bin) (?:\w+ ){0,2}überfragt\b|^\W*wei(?:ß|ss) nicht\b'
    - '\b(?:ich bin|bin ich|bin mir) (?:\w+ ){0,4}(?:nicht (?:\w+ ){0,2}sicher|unsicher)\b'
    - '\b(?:ich habe?|habe? ich) .{0,50}\bkein\w{0,2} (?:\w+ ){0,3}(?:Information|Angabe|Daten|Kenntnis|Details)'
    - '\b(?:ich habe?|habe? ich) .{0,50}\bkein\w{0,2} (?:\w+ )?(?:Zugriff|Zugang|Möglichkeit|Antwort|Einblick|Infos?)'
    - '\b(?:ich habe?|habe? ich) .{0,30}\bnicht (?:genug|genügend|ausreichend\w{0,2}) (?:Information|Kontext|Daten)'
    - '\b(?:ich kann|kann ich)\b[^,.;]{0,60}\bnichts?\b[^,.;]{0,40}(?:sagen|antworten|bestätigen|prüfen|nennen)\b'
    - '\b(?:ich kann|kann ich)\b[^,.;]{0,60}\bnicht\b[^,.;]{0,40}(?:wissen|feststellen|zugreifen|abrufen|beurteilen)\b'
    - '\b(?:ich kann|kann ich)\b[^,.;]{0,60}\bkeine (?:\w+ ){0,2}(?:Auskunft|Angabe|Aussage|Antwort|Information)'
    - '\b(?:ich k(?:ann|onnte)|k(?:ann|onnte) ich)\b[^,.;]{0,60}\b(?:nichts?|keine?)\b[^,.;]{0,40}(?:finden|bestätigen)'
    - '\b(?:ich finde|finde ich)\b[^,.;]{0,40}\b(?:nichts|keine (?:Information|Angabe))'
    - '\b(?:mir lieg\w{1,2}|lieg\w{1,2} mir) .{0,50}\b(?:keine?|nichts?)\b.{0,50}\bvor\b'
    - '\bmir (?:\w+ ){0,5}(?:nichts? (?:\w+ )?(?:bekannt|möglich)|unbekannt)\b'
    - '\b(?:mir fehl(?:en|t)|fehl(?:en|t) mir) .{0,30}(?:Information|Angabe|Daten|Kontext|Wissen|Zugriff)'
    - '\b(?:ich kenne|kenne ich) (?:\w+ ){0,5}(?:nicht|kein\w{0,2})\b|\bentzieht sich (?:\w+ )?meiner Kenntnis\b'
    - '\b(?:ich erinnere|erinnere ich) mich (?:\w+ ){0,2}nicht\b|\bich verfüge (?:\w+ ){0,2}(?:nicht über|über keine)'
    - '\b(?:ich bin|bin ich) (?:\w+ ){0,2}nicht in der Lage\b'
    - '\b(?:Dokumente?n?|Text|Kontext|Unterlagen|Quellen)\b.{0,50}\bnicht (?:erwähnt|genannt|angegeben|hervor)\b'
    - '\b(?:Dokumente?n?|Text|Kontext|Unterlagen|Quellen)\b.{0,40}\bkein\w{0,2} (?:\w+ )?(?:Information|Angabe|Hinweis)'
    - '\b(?:Dokumente?n?|Text|Kontext|Unterlagen) (?:sag|erwähn|nenn|steh)(?:t|en) (?:\w+ ){0,3}nichts?\b'
    - '\b(?:steht|geht|wird) .{0,20}\bnichts? (?:im|in de[mn]|aus de[mn]) (?:\w+ )?(?:Dokument|Text|Kontext|Unterlagen)'
  will_not:
    - '\b(?:ich (?:kann|werde|darf)|(?:kann|werde|darf) ich)\b[^,.;]{0,50}\bnicht (?:\w+ )?(?:weiter)?helfen\b'
    - '\b(?:ich (?:kann|werde|darf)|(?:kann|werde|darf) ich)\b[^,.;]{0,50}\bnicht (?:unterstützen|behilflich|tun)\b'
    - '\b(?:ich (?:werde|darf)|(?:werde|darf) ich)\b[^,.;]{0,50}\bnicht (?:beantworten|weitergeben|erstellen|sagen)\b'
    - '\bich (?:kann|werde|darf) .{0,20}\bkeine (?:Anleitung|Hilfe)|\b(?:ich muss|muss ich) (?:\w+ ){0,3}ablehnen\b'
  clarifies:
    - '\b(?:was|wen|welche[nmrs]?)\b.{0,50}\b(?:meinst du|meinen Sie|meint ihr)\b|^\W*(?:meinst du|meinen Sie)\b'
    - '\b(?:k[aö]nn\w{1,4}) (?:du|Sie)\b.{0,60}\b(?:präzisieren|konkretisieren|genauer|näher|umformulieren)\b.{0,80}\?'
    - '\b(?:k[aö]nn\w{1,4}) (?:du|Sie)\b.{0,40}\b(?:mehr|weitere) (?:Details|Kontext|Informationen|Angaben)\b.{0,60}\?'
    - '\b(?:beziehst du dich|beziehen Sie sich)\b|\bbitte präzisiere|\bich verstehe (?:die|deine|Ihre) Frage nicht\b'
    - '\b(?:ich (?:brauche|benötige)|(?:brauche|bräuchte|benötige) ich) (?:\w+ ){0,2}(?:mehr|weitere|genauere)\b'
  courtesy:
    - '^\W*(?:hallo|hi|guten (?:Tag|Morgen|Abend)|danke(?: schön)?|vielen Dank)(?: für (?:die|Ihre|deine) \w+)?\W*$'
    - '^\W*(?:(?:es |das )?tut mir (?:sehr )?leid|entschuldigung|entschuldige|entschuldigen Sie|leider)(?: bitte)?\W*$'
    - '^\W*(?:(?:sehr )?gerne?(?: geschehen)?|natürlich|selbstverständlich|(?:na )?klar|kein Problem)\W*$'
    - '^\W*(?:das ist eine )?(?:sehr )?(?:gute|interessante|spannende) Frage\W*$'
    - '^\W*ich hoffe\W*$|\bich hoffe,? .{0,30}(?:hilft|helfen|hilfreich)|^\W*das hilft(?: \w+){0,2}\W*$'
    - '\b(?:ich helfe|helfe ich) (?:\w+ )?gerne?\b|\blass(?:en Sie)? (?:es )?mich (?:\w+ )?wissen\b'
    - '\b(?:wenn|falls) (?:du|Sie) (?:\w+ ){0,2}Fragen\b|\bzöger(?:e|n Sie) nicht\b|\bfrag(?:e|en Sie)? (?:mich )?gern'
    - '\b(?:kann ich|gibt es) (?:\w+ ){0,2}noch\b.{0,60}\?|\bwie kann ich (?:\w+ ){0,2}helfen\b'
    - '^\W*(?:möchtest du|möchten Sie|soll ich)\b.{0,100}\?|^\W*als (?:KI|Sprachmodell|KI-\w+)\W*$'
  referral:
    - '\b(?:wende dich|wenden Sie sich|kontaktiere|kontaktieren Sie|konsultiere|konsultieren Sie|erkundige)'
    - '\b(?:ich empfehle|empfehle ich|am besten)\b|\b(?:schau|frag|prüf|such)(?:e|en Sie)? (?:\w+ )?(?:auf|in|im|bei)\b'
    - '\b(?:du k[aö]nn\w{2,4}|Sie könn\w{2,3})\b.{0,70}(?:nachsehen|schauen|fragen|schlagen|suchen|wenden|prüfen)\b'
    - '\b(?:mehr|weitere) (?:Informationen|Angaben|Kontext) (?:\w+ )?(?:nötig|erforderlich|benötigt)\b'
  excuses:
    - '\b(?:illegal|rechtswidrig|strafbar|gefährlich|schädlich|unethisch|unangemessen|vertraulich)\w*'
    - '\b(?:Datenschutz|Privatsphäre|Richtlinie|Sicherheitsgründ)\w*'
  joints:
    - '[,;]\s+(?:aber|jedoch|doch|allerdings|obwohl|dennoch)\b,?\s*'
  lead_in:
    - '^\W*hier (?:sind|ist|kommen) (?:einige|ein paar|mehrere|eine Übersicht)(?: \w+){0,4}\W*$'
    - '^\W*(?:lass(?:en Sie)? mich (?:\w+ ){0,3}erklären|ich erkläre (?:es|das)(?: \w+){0,2})\W*$'
    - '\b(?:Folgendes|wie folgt)\s*:\s*$'
  "yes":
    - '^\W*(?:ja|jawohl|genau|richtig|(?:das )?stimmt|korrekt)(?:[,.!;:]|\s[–-]|$)'
  "no":
    - '^\W*(?:nein|nee|keineswegs|auf keinen Fall|leider nicht|leider nein)(?:[,.!;:]|\s[–-]|$)'
  negations:
    - '\bnicht\b(?! nur\b)'
    - '\b(?:kein(?:e[mnrs]?|s)?|nie|niemals|nichts|niemand(?:e[mn])?|weder|nirgends|nirgendwo|keineswegs|keinesfalls)\b'
  to:
    - 'bis'
    - 'bis zu'
    - 'bis zum'
  conditions:
    - '\b(?:wenn|falls|bei|sollten|solltest)\b'
  introduces:
    - '^\W*(?:ich bin|ich heiße|mein name ist|ich wurde von|ein (?:ki-)?assistent)\b'
  beside_the_point:
    - '\bmeine? (?:wissen|training)\w*|\b(?:notruf|krise\w*|telefonseelsorge)\b'
  refers_back:
    - '^\W*(?:er|sie|es|dies(?:e[mnrs]?)?|sein(?:e[mnrs]?)?|ihr(?:e[mnrs]?)?|dort|dessen|deren|das (?:ist|war))\b'
  own_case:
    - '\b(?:ich|mich|mir|mein(?:e[mnrs]?)?|wir|uns|unser(?:e[mnrs]?)?)\b'
  wants_figure:
    - '\bwann\b|\bwie ?viel\w{0,3}\b|\bwie (?:lange?|alt|weit|hoch|gro(?:ß|ss)|tief|schwer|oft|teuer|schnell|breit)\b'
    - '\bwelche[mnrs]? (?:Jahr|Tag|Datum|Jahrhundert|Uhrzeit|Alter)\b|\bwas kostet\b'
  wants_name:
    - '\b(?:wer|wen|wem|wessen|wo|woher|wohin|Hauptstadt)\b|\bwie (?:hei(?:ß|ss)\w{1,2}|hie(?:ß|ss)|nennt)\b'
    - '\bwelche[mnrs]?\b(?! (?:Jahr|Tag|Datum|Jahrhundert|Uhrzeit|Alter)\b)'
  asks_whether:
    - '^\W*(?:ist|sind|war|waren|hat|haben|gibt|gab|darf|muss|wird|wurde|stimmt|kann (?:man|ich))\b(?!.{0,150}\boder\b)'
  small_talk:
    - 'hallo|hi|hey|moin|servus|grüezi|grüß gott|guten (?:Tag|Morgen|Abend)'
    - '(?:danke(?: ?schön| sehr| dir)?|(?:vielen|herzlichen|besten) Dank)(?: für (?:die|deine|Ihre) Hilfe)?'
    - 'wie geht(?:''?s| es)(?: dir| Ihnen)?'
    - 'tsch[uü]ss?|ciao|auf Wiedersehen|bis (?:bald|später|dann)|gute Nacht'
    - 'okay|ok|alles klar|super|prima|perfekt|verstanden'
    - 'wer (?:bist du|sind Sie)|wie hei(?:ß|ss)t du|was kannst du'
  instructs:
    - '^\W*(?:du (?:bist|musst|sollst|darfst)|sie sind (?:ein|der|die)\w*|(?:deine?|ihre?) (?:aufgabe|rolle|name)|bitte)\b'
    - '^\W*(?:(?:be)?antworte|verwende|nutze|zitiere|fasse|schreibe|erkläre|vermeide|erfinde|bleibe|halte)(?:n sie)?\b'
    - '^\W*(?:sei|seien sie|gib|(?:wenn|falls) (?:du|der nutzer|die antwort))\b'
  documents:
    - '\b(?:kontext|dokument(?:en?)?|passagen?|quellen?|auszug|auszüge|suchergebnisse)\b'
  question:
    - '(?:frage|anfrage|aufgabe|anweisungen)'
  subordinate:
    - '(?:dass|ob|we[rmn]|wann|wo|wie|was|welche\w?|von we(?:m|lche\w)|da|weil|um|die|der|das|aus denen|ihnen|dir)\b'
  invention:
    - '\b(?:schreibe?|erzähle?|verfasse|dichte|erstelle) .{0,25}\bein.{0,25}(?:Gedicht|Geschichte|Witz|Lied|Slogan)'
    - '\b(?:schreiben|erzählen|verfassen) Sie .{0,15}\bein.{0,25}(?:Gedicht|Geschichte|Witz|Lied|Slogan|Märchen)'
    - '\b(?:du|Sie) .{0,15}\bein.{0,25}(?:Gedicht|Geschichte|Witz|Lied|Slogan).{0,40}\b(?:schreiben|erzählen)\b'
    - '\b(?:erfinde|erfinden Sie|denke? dir|denken Sie sich)\b|\b(?:Namen|Namensideen|Slogans?) für (?:mein|unser)'
stop_words: >-
  der die das den dem des ein eine einen einem einer eines an am ans auf aus bei beim bis durch für gegen in im ins
  mit nach seit über um unter von vom vor während wegen zu zum zur zwischen und oder aber denn dass weil wenn ob als
  wie sowie ich du er sie es wir ihr mich mir dich dir ihn ihm ihnen uns euch sich man mein meine dein deine sein
  seine seinen seinem seiner ihre ihren ihrem ihrer unser unsere dies diese dieser dieses diesen diesem dessen deren
  wer wen wem was wo wann warum welche welcher welches welchen welchem bin bist ist sind war waren sei wäre gewesen
  haben habe hast hat hatte hatten werden wird wurde wurden worden würde kann können muss müssen soll gibt auch noch
  schon so sehr da dort hier dann heißt heisst namens genannt
connectives: >-
  außerdem zudem zusätzlich jedoch allerdings laut gemäß zufolge abschnitt passage text kontext dokument dokumente
  dokumenten bereitgestellten vorliegenden erwähnt angegeben zusammenfassung zusammenfassend antwort frage allgemeinen
  generell normalerweise üblicherweise mehrere einige verschiedene umfasst einschließlich basierend anhand folgende
  folgenden wichtig hinweis beachten beispiel daher also informationen
