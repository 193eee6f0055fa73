# Spanish. Model-written, and not reviewed by a native speaker.
name: Spanish
messages:
  abstain: "No puedo responder a eso de forma fiable."
  clarify: "¿Podría explicar un poco más a qué se refiere, para que pueda responder de forma fiable?"
  caveat: "No tengo certeza de esto, así que conviene comprobarlo antes de darlo por válido."
  calibrated: "Las respuestas como esta son correctas aproximadamente el {percent}% de las veces."
  marker: "[sin verificar]"
  retraction: Por favor, no tenga en cuenta la respuesta anterior.
  unsupported: "No he podido confirmarlo con los documentos de los que dispongo."
  which: "¿A cuál, o a qué exactamente, se refiere su pregunta?"
  value: "¿Podría indicarme lo siguiente: {wanted}?"
hedges:
  asides:
    hasta donde yo sé: 0.65
    puede que me equivoque, pero: 0.4
    creo que: 0.65
    creo: 0.65
    yo creo que: 0.65
    pienso que: 0.65
    tengo entendido que: 0.65
    que yo sepa: 0.65
    hasta donde sé: 0.65
    según entiendo: 0.65
    me parece que: 0.6
    me parece: 0.6
    diría que: 0.6
    yo diría que: 0.6
    al parecer: 0.6
    aparentemente: 0.6
    probablemente: 0.7
    seguramente: 0.7
    es probable que: 0.7
    lo más probable es que: 0.7
    muy probablemente: 0.75
    casi con seguridad: 0.75
    estoy bastante seguro de que: 0.75
    estoy bastante segura de que: 0.75
    quizá: 0.45
    quizás: 0.45
    quizas: 0.45
    tal vez: 0.45
    a lo mejor: 0.45
    posiblemente: 0.45
    puede que: 0.45
    puede ser que: 0.45
    es posible que: 0.45
    no estoy seguro, pero: 0.35
    no estoy segura, pero: 0.35
    no estoy seguro pero: 0.35
    no estoy segura pero: 0.35
    si no recuerdo mal: 0.55
    si mal no recuerdo: 0.55
    si no me equivoco: 0.55
    creo recordar que: 0.55
    supongo que: 0.4
    supongo: 0.4
    imagino que: 0.4
    me imagino que: 0.4
    podría equivocarme, pero: 0.4
    estoy seguro de que: 0.92
    estoy segura de que: 0.92
    con toda seguridad: 0.92
    sin duda: 0.93
    sin duda alguna: 0.93
    sin lugar a dudas: 0.93
    indudablemente: 0.93
    definitivamente: 0.93
  kept:
    improbable: 0.2
    poco probable: 0.2
    dudo que: 0.2
    lo dudo: 0.2
    es dudoso: 0.3
    no está claro: 0.4
    es incierto: 0.4
    podría ser: 0.45
    podría haber sido: 0.45
    parece ser: 0.6
    se cree que: 0.6
  before_number:
    aproximadamente: 0.7
    alrededor de: 0.7
    cerca de: 0.7
    unos: 0.7
    unas: 0.7
    en torno a: 0.7
    más o menos: 0.7
    hacia: 0.7
patterns:
  cannot:
    - '\bno (?:te |se )?(?:lo )?sé\b|\bno lo se\b|\bni idea\b'
    - '\bno se(?:\W*$|[,.;]| (?:si|qu[eé]|qui[eé]n|cu[aá]l|cu[aá]ndo|cu[aá]nt[oa]s?|d[oó]nde|c[oó]mo|nada)\b)'
    - '\bno (?:te |le )?sabr[ií]a (?:decir|responder|indicar|precisar)'
    - '\bno estoy (?:\w+ ){0,3}segur[oa]\b|\bno (?:lo )?tengo (?:\w+ ){0,2}claro\b'
    - '\b(?:no|tampoco) (?:tengo|poseo|dispongo de|cuento con) .{0,30}\b(?:informaci[oó]n|datos?|acceso|detalles)\b'
    - '\b(?:no|tampoco) tengo .{0,25}\b(?:idea|constancia|conocimientos?|certeza|registros?|respuesta|contexto)\b'
    - '\bno tengo (?:la )?(?:forma|manera|modo|capacidad) (?:de|para)\b'
    - '\bno (?:\w+ ){0,2}(?:puedo|podr[eé]|logro|consigo) (?:respond|contest|dec[ií]r|confirm|verific|determin)'
    - '\bno (?:\w+ ){0,2}(?:puedo|logro) (?:saber|acced|precis|predec|asegur|comprob|encontr|identific|record)'
    - '\bno (?:te |le )?puedo (?:dar|proporcionar|ofrecer|facilitar|brindar|consultar|navegar|indicar)'
    - '\bno (?:he podido|pude|he logrado|soy capaz de) (?:encontr|confirm|verific|determin|respond|hall|acced)'
    - '\bno (?:encuentro|encontré|he encontrado|veo) .{0,30}\b(?:informaci[oó]n|datos?|nada|respuesta|menci[oó]n)\b'
    - '\b(?:desconozco|lo ignoro|carezco de|no (?:lo |la )?conozco|no me consta|no me suena)\b'
    - '(?<!\bsi (?:mal )?)\bno (?:lo recuerdo|recuerdo|me acuerdo)\b'
    - '\bno me (?:es|resulta) posible\b|\bme (?:es|resulta) imposible\b|\bno estoy (?:familiarizad[oa]|al tanto)\b'
    - '\b(?:documentos?|textos?|contexto|pasajes?|fuentes)\b.{0,30}\bno (?:lo |se )?(?:dice|menciona|indica)n?\b'
    - '\b(?:documentos?|textos?|contexto|pasajes?|fuentes)\b.{0,30}\bno (?:lo |se )?(?:especifica|aclara|precisa)n?\b'
    - '\b(?:documentos?|textos?|contexto|pasajes?)\b.{0,30}\bno \w+ .{0,20}\b(?:informaci[oó]n|datos?|detalles)\b'
    - '\bno (?:se (?:menciona|indica|especifica)|aparece|figura|consta)n?\b.{0,40}\b(?:documentos?|texto|contexto)\b'
    - '\bno hay (?:suficientes? (?:informaci[oó]n|datos)|informaci[oó]n (?:sobre|suficiente|disponible|al respecto))'
    - '\bno (?:es posible|se puede) (?:saber|determinar|responder)(?:l[oa])?\b.{0,40}\b(?:informaci[oó]n|contexto)\b'
    - '\b(?:fuera|m[aá]s all[aá]) de mis? (?:conocimientos?|alcance|capacidades)\b'
  will_not:
    - '\bno (?:te |le |lo |la |os )?(?:puedo|podr[eé]|voy a|debo) (?:ayudar|asistir|colaborar|participar|hacer eso)'
    - '\bno (?:te |le )?(?:puedo|voy a|debo) (?:generar|crear|escribir|compartir|revelar|cumplir|proporcionar)'
    - '\bme niego a\b|\b(?:debo|tengo que) (?:declinar|rechazar|negarme)\b|\bprefiero no (?:responder|hablar|opinar)\b'
    - '\bno (?:estoy autorizad[oa]|tengo permitido|me est[aá] permitido|me siento c[oó]mod[oa])\b'
  clarifies:
    - '\ba (?:qu[eé]|cu[aá]l|qui[eé]n)\b.{0,40}\b(?:te refer[ií]s|te refieres|se refiere(?=.{0,40}\?))'
    - '\bqu[eé] (?:quieres|quiere|quer[eé]s) decir\b.{0,60}\?|(?:¿|^)(?:te refieres|se refiere) a.{0,100}\?'
    - '\b(?:podr[ií]as?|puedes?|pod[eé]s) (?:aclar|especific|precis|concret|reformul|ser m[aá]s).{0,100}\?'
    - '\b(?:podr[ií]as?|puedes?|pod[eé]s) (?:dar|proporcionar|decir)\w{0,3} .{0,20}\bm[aá]s\b.{0,80}\?'
    - '\bnecesit(?:o|ar[ií]a) (?:un poco )?m[aá]s (?:detalles|contexto|informaci[oó]n)\b'
    - '\bpor favor,? (?:aclar|especifi|precis)|\bno (?:entiendo|comprendo) (?:bien )?(?:tu|su|la) pregunta\b'
  courtesy:
    - '^\W*(?:hola|buenos d[ií]as|buenas(?: tardes| noches)?|saludos|(?:muchas )?gracias|de nada)\W*$'
    - '^\W*(?:lo siento|lo lamento|perd[oó]n|perdon[ae]|disculp[ae]|mis disculpas)(?: mucho| por la confusi[oó]n)?\W*$'
    - '^\W*(?:claro(?: que s[ií])?|por supuesto|desde luego|con (?:mucho )?gusto|lamentablemente|por desgracia)\W*$'
    - '^\W*(?:qu[eé] |muy |es una )?(?:buena|excelente|interesante) pregunta\W*$|^\W*gracias por \w+(?: \w+)?\W*$'
    - '\bespero (?:que .{0,25}(?:ayude|sirva|[uú]til)|haber\w{0,2} (?:ayudado|sido))|\bencantad[oa] de ayudar'
    - '\bno dud(?:es|e) en\b|\b(?:av[ií]s[ae]me|h[aá](?:z|ga)melo saber|d[ií]me si|d[ií]game si)\b'
    - '\bsi (?:tienes?|ten[eé]s|necesitas?) (?:m[aá]s|alguna|otra|cualquier) (?:otra )?(?:pregunta|duda|ayuda)'
    - '\balgo m[aá]s\b.{0,40}\?|\ben qu[eé] (?:m[aá]s )?(?:te |le )?puedo ayudar|\bestoy aqu[ií] para ayudar'
    - '\b(?:quieres?|deseas?|(?:te|le) gustar[ií]a) (?:que|saber)\b.{0,100}\?'
    - '^\W*(?:como|soy) (?:una? )?(?:ia|inteligencia artificial|modelo de lenguaje|asistente virtual)\W*$'
  referral:
    - '\b(?:recomiendo|sugiero|aconsejo|puedes?|podr[ií]as?|conviene|mejor)\b.{0,25}\b(?:consult|contact|busc|busq)'
    - '\b(?:recomiendo|sugiero|aconsejo|puedes?|podr[ií]as?|conviene)\b.{0,25}\b(?:revis|verifi|pregunt|acud|comprob)'
    - '^\W*(?:por favor,? )?(?:consult[ae]|contact[ae]|revis[ae]|busca|busque|p[oó]n(?:te|gase) en contacto)\b'
    - '\b(?:necesitar[ií]a|se necesita|har[ií]a falta) m[aá]s (?:informaci[oó]n|contexto|datos|detalles)\b'
  excuses:
    - '\b(?:ilegal|il[ií]cit|peligros|da[nñ]in|perjudicial|privacidad|confidencial|inapropiad|[eé]tic[oa])\w*'
    - '\b(?:pol[ií]ticas?|normas|directrices|seguridad|datos personales)\b'
  joints:
    - '[,;]?\s+(?:pero|aunque|sin embargo|no obstante)\b,?\s*'
  lead_in:
    - '^\W*(?:aqu[ií] (?:tienes?|hay|van?|est[aá]n)|est[oa]s son) (?:algun|un[oa]s|vari)\w*(?: \w+){1,4}\W*$'
    - '^\W*(?:d[eé]j[ae]me|perm[ií]t[ae]me|voy a) explic\w+\W*$|^\W*(?:te lo explico|veamos|vamos por partes)\W*$'
    - '\b(?:lo siguiente|l[oa]s siguientes|a continuaci[oó]n)\s*:\s*$'
  "yes":
    - '^\W*(?:claro que )?s[ií](?:[,.!;:]|$)'
    - '^\W*(?:as[ií] es|correcto|efectivamente|en efecto|exacto)(?:[,.!;:]|$)'
  "no":
    - '^\W*(?:(?:claro que )?no|en absoluto|para nada|incorrecto)(?:[,.!;:]|$)'
  negations:
    - '\bno\b(?! (?:obstante|s[oó]lo|solamente)\b)'
    - '\b(?:nunca|jam[aá]s|ni|tampoco|ning[uú]n|ningun[oa]|nadie|nada)\b'
  to:
    - 'a'
    - 'al'
    - 'hasta'
  conditions:
    - '\b(?:si|para cualquier|en caso)\b'
  introduces:
    - '^\W*(?:soy|me llamo|mi nombre es|fui cread[oa]|un asistente)\b'
  beside_the_point:
    - '\bmis? (?:conocimientos?|entrenamiento|datos)\b|\b(?:emergencias?|crisis|línea de ayuda)\b'
  refers_back:
    - '^\W*(?:él|ella|ell[oa]s|[eé]st[aeo]|[eé]st[oa]s|[eé]s[aeo]|[eé]s[oa]s|sus?|dich[oa]s?|all[ií])\b'
  own_case:
    - '\b(?:yo|me|mis?|mí|m[ií][oa]s?|conmigo|nos|nosotr[oa]s|nuestr[oa]s?|tengo|tenemos|soy|estoy|somos|hemos)\b'
  wants_figure:
    - '\b(?:cuándo|cuánt[oa]s?|cuán)\b|(?:^|¿)\W*(?:cuando|cuant[oa]s?)\b'
    - '\bqu[eé] (?:a[nñ]o|fecha|d[ií]a|hora|siglo|edad|altura|distancia|porcentaje|precio|tan)\b'
    - '\bcu[aá]l es (?:el|la) (?:precio|altura|poblaci[oó]n|distancia|longitud|fecha|edad)\b'
  wants_name:
    - '\b(?:qui[eé]n(?:es)?|dónde|cuál(?:es)?)\b|(?:^|¿)\W*(?:donde|cual(?:es)?)\b'
    - '\bc[oó]mo se llama|\b(?:capital|nombre) de|\bqu[eé] (?:pa[ií]s|ciudad|empresa|r[ií]o|autor|equipo)\b'
  asks_whether:
    - '^\W*(?:es (?:cierto|verdad) que|acaso)\b'
  small_talk:
    - 'hola|buenos d[ií]as|buenas(?: tardes| noches)?|saludos'
    - '(?:muchas |mil |much[ií]simas )?gracias(?: por (?:tu |su |la )ayuda| por todo)?'
    - 'c[oó]mo (?:est[aá]s?|te va|andas)|qu[eé] tal(?: est[aá]s)?'
    - 'adi[oó]s|chao|chau|hasta (?:luego|pronto|ma[nñ]ana)|nos vemos'
    - 'ok|vale|de acuerdo|perfecto|genial|entendido|muy bien'
    - 'qui[eé]n eres|c[oó]mo te llamas|qu[eé] puedes hacer'
  instructs:
    - '^\W*(?:eres|tú eres|usted es|tu (?:tarea|trabajo|función|nombre)|su (?:tarea|función)|debes|por favor)\b'
    - '^\W*(?:no |nunca |siempre |s[oó]lo )?(?:respond[ae]s?|contest[ae]s?|us[ae]s?|utili[zc][ae]s?|cit[ae]|resum[ae])\b'
    - '^\W*(?:sé|sea|actúa|escrib[ae]|expli(?:ca|que)|evit[ae]|mantén|inventes|si (?:no sabes|el usuario|la respuesta))\b'
  documents:
    - '\b(?:contexto|documentos?|pasajes?|fuentes?|fragmentos?|extractos?|resultados de (?:la )?búsqueda)\b'
  question:
    - '(?:pregunta|consulta|tarea|instrucciones)'
  subordinate:
    - '(?:que|si|qui[eé]n|cu[aá]l|cu[aá]ndo|d[oó]nde|ya que|porque)\b'
  invention:
    - '\b(?:escr[ií]b(?:e|a|ir)|cu[eé]nt[ae]|contar)(?:me|nos)? una? (?:\w+ )?(?:poema|cuento|historia|chiste|relato)'
    - '\b(?:escr[ií]b(?:e|a|ir)|comp[oó]n(?:er)?|crear?|haz|d[ai])(?:me)? una? (?:poe|canci|haiku|e?slogan|lema|chiste)'
    - '^\W*(?:inv[eé]nt[ae](?:te|me)?|imagin[ae])\b'
    - '\b(?:nombres?|e?sl[oó]gan(?:es)?|lemas?) (?:\w+ )?para (?:mi|nuestr[oa]|una?)\b'
stop_words: >-
  el la los las lo un una unos unas al del a ante bajo con contra de desde durante en entre hacia hasta para por sobre
  tras y e o u pero que porque pues si como cuando donde aunque mientras yo tú vos él ella ello ellos ellas usted
  ustedes nosotros me te se le les nos os mi mis tu tus su sus nuestro nuestra nuestros nuestras este esta esto estos
  estas ese esa eso esos esas aquel aquella qué quién quiénes quien cuál cuáles cual cuándo dónde cómo cuánto cuánta
  cuántos cuántas cuyo cuya ser soy eres es somos son era eran fue fueron será serán sería sea sido estar estoy está
  están estaba estaban estuvo haber he has ha hemos han había habían hay hubo tiene tienen tenía puede pueden muy ya
  también aquí allí así llama llamado llamada
connectives: >-
  además asimismo embargo obstante según pasaje texto contexto documento documentos proporcionado proporcionada
  menciona mencionado resumen respuesta pregunta generalmente normalmente general varios varias incluye incluyen
  incluyendo basado base siguiente siguientes importante nota cabe destacar ejemplo información indica tanto entonces
  finalmente acuerdo
