# Portuguese. Model-written, and not reviewed by a native speaker.
name: Portuguese
messages:
  abstain: "Não consigo responder a isso de forma confiável."
  clarify: "Poderia explicar um pouco melhor o que quer dizer, para que eu possa responder com segurança?"
  caveat: "Não tenho certeza disto, por isso confirme a informação antes de a utilizar."
  calibrated: "Respostas como esta estão corretas em cerca de {percent}% das vezes."
  marker: "[não verificado]"
  retraction: Por favor, desconsidere a resposta acima.
  unsupported: "Não consegui confirmar isso nos documentos de que disponho."
  which: "A qual, ou a que exatamente, se refere a sua pergunta?"
  value: "Poderia indicar o seguinte: {wanted}?"
hedges:
  asides:
    até onde eu sei: 0.65
    acho que: 0.65
    eu acho que: 0.65
    acho: 0.65
    eu acho: 0.65
    creio que: 0.65
    creio: 0.65
    acredito que: 0.65
    penso que: 0.65
    que eu saiba: 0.65
    pelo que sei: 0.65
    até onde sei: 0.65
    parece-me que: 0.6
    me parece que: 0.6
    diria que: 0.6
    eu diria que: 0.6
    aparentemente: 0.6
    ao que parece: 0.6
    provavelmente: 0.7
    é provável que: 0.7
    muito provavelmente: 0.75
    tenho quase certeza de que: 0.75
    talvez: 0.45
    possivelmente: 0.45
    se calhar: 0.45
    pode ser que: 0.45
    é possível que: 0.45
    não tenho certeza, mas: 0.35
    não tenho a certeza, mas: 0.35
    não tenho certeza mas: 0.35
    nao tenho certeza, mas: 0.35
    se não me engano: 0.55
    se bem me lembro: 0.55
    se não me falha a memória: 0.55
    salvo erro: 0.55
    salvo engano: 0.55
    suponho que: 0.4
    suponho: 0.4
    imagino que: 0.4
    posso estar enganado, mas: 0.4
    posso estar enganada, mas: 0.4
    tenho certeza de que: 0.92
    tenho a certeza de que: 0.92
    tenho certeza que: 0.92
    com certeza: 0.92
    certamente: 0.92
    sem dúvida: 0.93
    sem dúvida alguma: 0.93
    definitivamente: 0.93
    indubitavelmente: 0.93
  kept:
    improvável: 0.2
    pouco provável: 0.2
    duvido: 0.2
    é duvidoso: 0.3
    não está claro: 0.4
    não é claro: 0.4
    é incerto: 0.4
    poderia ser: 0.45
    pode ter sido: 0.45
    parece ser: 0.6
    acredita-se que: 0.6
  before_number:
    cerca de: 0.7
    aproximadamente: 0.7
    por volta de: 0.7
    em torno de: 0.7
    mais ou menos: 0.7
    uns: 0.7
    umas: 0.7
    perto de: 0.7
patterns:
  cannot:
    - '\bn[aã]o (?:o |te |lhe )?sei\b|\bsei l[aá]\b|\bn[aã]o saberia (?:\w+ )?(?:dizer|responder|informar)\b'
    - '\bn[aã]o (?:fa[cç]o|tenho) (?:\w+ ){0,2}id[eé]ia\b'
    - '\bn[aã]o tenho (?:\w+ ){0,2}certeza\b|\bn[aã]o estou (?:\w+ )?(?:cert|segur)[oa]\b'
    - '\bn[aã]o (?:tenho|possuo|disponho d\w{1,5}) .{0,30}\b(?:informa[cç](?:[aã]o|[oõ]es)|dados?|acesso|detalhes)\b'
    - '\bn[aã]o (?:tenho|possuo) .{0,25}\b(?:conhecimento|regist(?:r)?os?|resposta|contexto)\b'
    - '\bn[aã]o tenho (?:como|forma de|maneira de|meios de|(?:a )?capacidade)\b'
    - '\bn[aã]o (?:lhe |te )?(?:posso|consigo) (?:\w+ )?(?:respond|diz|confirm|verific|determin|sab[eê]|afirm|inform)'
    - '\bn[aã]o (?:lhe |te )?(?:posso|consigo) (?:\w+ )?(?:acess|aced|prever|fornec|dar\b|encontr|identific|precis)'
    - '\bn[aã]o (?:consegui|pude|sou capaz de|fui capaz de) (?:encontr|confirm|verific|determin|respond|localiz)'
    - '\bn[aã]o (?:encontr(?:o|ei)|achei|vejo) .{0,30}\b(?:informa[cç]|dados|nada|resposta|men[cç][aã]o|refer[eê]ncia)'
    - '\b(?:desconhe[cç]o|n[aã]o (?:o |a )?conhe[cç]o|n[aã]o me (?:lembro|recordo))\b'
    - '\bn[aã]o me [eé] poss[ií]vel\b|\bn[aã]o estou (?:familiarizad[oa]|a par|ciente)\b'
    - '\b(?:documentos?|textos?|contexto|trechos?|fontes)\b.{0,30}\bn[aã]o (?:diz(?:em)?|mencionam?|indicam?)\b'
    - '\b(?:documentos?|textos?|contexto|trechos?|fontes)\b.{0,30}\bn[aã]o (?:especifica|informa|refere|esclarece)m?\b'
    - '\b(?:documentos?|textos?|contexto|trechos?)\b.{0,30}\bn[aã]o \w+ .{0,20}\b(?:informa[cç]|detalhes)'
    - '\bn[aã]o (?:consta|aparece|(?:[eé]|est[aá]) (?:mencion|indic)ad[oa])\b.{0,30}\b(?:documentos?|texto|contexto)\b'
    - '\bn[aã]o h[aá] (?:informa[cç]\w{2,3}|dados) (?:sobre|suficientes?|dispon[ií]ve\w{1,2}|a respeito)\b'
    - '\b(?:fora|al[eé]m) d[oa]s? (?:meus?|minhas?) (?:conhecimentos?|alcance|capacidades)\b'
  will_not:
    - '\bn[aã]o (?:te |lhe |o |a )?(?:posso|consigo|vou|poderei|irei) (?:te |lhe |o |a )?(?:ajud|auxili|colabor)'
    - '\bn[aã]o (?:posso|vou|irei|devo) (?:gerar|criar|escrever|(?:com)?partilhar|revelar|atender|fornecer|fazer isso)'
    - '\b(?:recuso-me|me recuso|(?:devo|tenho (?:de|que)) recusar|n[aã]o estou autorizad[oa]|prefiro n[aã]o)\b'
  clarifies:
    - '\ba (?:que|qual|quem)\b.{0,40}\b(?:se refere|te referes|se referindo|se a referir)\b.{0,40}\?'
    - '\bo que (?:\w+ ){0,2}(?:quer|queres|quis) dizer\b.{0,60}\?'
    - '^\W*(?:voc[eê] se refere|refere-se|referes-te).{0,99}\?'
    - '\bpode(?:s|rias?)? (?:\w+ )?(?:esclarecer|especificar|clarificar|reformular|detalhar|ser mais)\b.{0,100}\?'
    - '\bpode(?:s|rias?)? (?:me )?(?:dar|fornecer|dizer|explicar)\b.{0,20}\b(?:mais|melhor)\b.{0,80}\?'
    - '\bpreciso de mais (?:detalhes|contexto|informa)'
    - '\bn[aã]o (?:entendi|percebi) (?:bem )?(?:a )?(?:[st]ua )?pergunta'
    - '\bde qu(?:e|al)\b.{0,40}\b(?:falando|a falar)\s?\?|\bpor favor,? (?:especifique|esclare[cç]a)\b'
  courtesy:
    - '^\W*(?:ol[aá]|oi|bom dia|boa (?:tarde|noite)|de nada|(?:muito )?obrigad[oa](?: pel[ao](?: \w+){1,2})?)\W*$'
    - '^\W*(?:desculp[ae](?:-me)?|me desculpe|pe[cç]o desculpas?|sinto muito|lamento|perd[aã]o|infelizmente)\W*$'
    - '^\W*(?:claro(?: que sim)?|com certeza|certamente|com (?:todo o )?(?:prazer|gosto)|sem problemas?)\W*$'
    - '^\W*(?:que |[eé] uma )?(?:boa|[oó]tima|excelente) pergunta\W*$'
    - '\bespero (?:ter ajudado|que .{0,25}(?:ajude|[uú]til))|\b(?:feliz|prazer) em ajudar|\bestou aqui para ajudar'
    - '\bn[aã]o hesites? em\b|\b(?:fique|sinta-se|esteja) [aà] vontade\b|\b(?:me avise|avise-me|[eé] s[oó] perguntar)\b'
    - '\bse (?:voc[eê] )?tiver(?:es)? (?:mais|alguma|outras?) (?:\w+ )?(?:pergunta|d[uú]vida|quest)'
    - '\b(?:algo mais|mais alguma coisa)\b.{0,40}\?|\b(?:como|em que) posso (?:\w+ )?ajud'
    - '\b(?:quer(?:es)?|deseja|gostaria(?: de)?) (?:que|saber)\b.{0,100}\?'
    - '^\W*(?:como|sou) (?:uma? )?(?:ia|intelig[eê]ncia artificial|modelo de linguagem|assistente virtual)\W*$'
  referral:
    - '\b(?:recomendo|sugiro|aconselho|podes?|poderia|melhor)\b.{0,25}\b(?:consult|contac?t|verifi|procur|pesquis|busc)'
    - '\b(?:consulte|contac?te|verifique|procure|pesquise|entre em contac?to)\b'
    - '\b(?:precisaria de|(?:seria|[eé]) (?:preciso|necess[aá]ri[oa])) mais (?:informa|contexto|dados|detalhes)'
  excuses:
    - '\b(?:ilega[li]|il[ií]cit|perigos|prejudicia|nociv|privacidade|confidencia|inapropriad|(?:anti)?[eé]tic[oa])\w*'
    - '\b(?:pol[ií]ticas?|normas|diretrizes|seguran[cç]a|dados pessoais)\b'
  joints:
    - '[,;]?\s+(?:mas|por[eé]m|contudo|todavia|no entanto|(?<=,\s)embora)\b,?\s*'
  lead_in:
    - '^\W*(?:aqui (?:est[aã]o|v[aã]o|tem)|eis|seguem) (?:algu|v[aá]ri)\w+(?: \w+){1,4}\W*$'
    - '^\W*(?:(?:deix[ae](?:-me| eu)|vou|permita-me) explicar|vejamos|vamos por partes)\W*$'
    - '\b(?:o seguinte|[oa]s seguintes|a seguir)\s*:\s*$'
  "yes":
    - '^\W*(?:(?:claro que )?sim|exa[c]?tamente|exato|correto|isso mesmo)(?:[,.!;:]|$)'
  "no":
    - '^\W*(?:(?:claro que )?n[aã]o|de (?:modo|jeito) (?:algum|nenhum))(?:[,.!;:]|$)'
  negations:
    - '\bn[aã]o\b(?! (?:s[oó]|apenas|somente|obstante)\b)'
    - '\b(?:nunca|jamais|nem|nenhum|nenhuma|ningu[eé]m|nada|tampouco)\b'
  to:
    - 'a'
    - 'até'
    - 'ate'
  conditions:
    - '\b(?:se|caso|para qualquer)\b'
  introduces:
    - '^\W*(?:(?:eu )?sou|meu nome é|me chamo|fui criad[oa]|um assistente)\b'
  beside_the_point:
    - '\bmeus? (?:conhecimentos?|treinamento|dados)\b|\b(?:emergência|crise|linha de apoio)\b'
  refers_back:
    - '^\W*(?:el[ea]s?|est[ea]s?|ess[ea]s?|isto|isso|aquel[ea]s?|(?:[oa]s? )?(?:seus?|suas?)|lá|ali)\b'
  own_case:
    - '\b(?:eu|me|mim|comigo|meus?|minhas?|nós|noss[oa]s?|tenho|temos|sou|estou|somos|estamos)\b'
  wants_figure:
    - '\b(?:quando|quant[oa]s?|qu[aã]o)\b|\bque (?:ano|data|dia|horas?|s[eé]culo|idade|altura|dist[aâ]ncia)\b'
    - '\bqual (?:[eé] )?[oa] (?:pre[cç]o|altura|popula[cç][aã]o|dist[aâ]ncia|comprimento|data|idade)\b'
  wants_name:
    - '\b(?:quem|onde|aonde|qual|quais)\b|\bcomo se chama|\b(?:capital|nome) d[eoa]\b'
    - '\bque (?:pa[ií]s|cidade|empresa|rio|autor)\b'
  asks_whether:
    - '^\W*(?:ser[aá] que|[eé] verdade que|por acaso)\b'
  small_talk:
    - 'ol[aá]|oi|e a[ií]|bom dia|boa (?:tarde|noite)'
    - '(?:muito )?obrigad[oa](?: pela ajuda)?|valeu'
    - 'tudo (?:bem|bom)|como (?:vai|est[aá]s?|voc[eê] est[aá])'
    - 'tchau|adeus|at[eé] (?:logo|mais|breve|amanh[aã])'
    - 'ok|certo|beleza|perfeito|[oó]timo|entendi|est[aá] bem'
    - 'quem (?:[eé] voc[eê]|[eé]s tu)|como te chamas|qual [eé] o [st]eu nome'
  instructs:
    - '^\W*(?:você é|você deve|és|tu és|(?:a )?(?:sua|tua) (?:tarefa|função)|seu (?:nome|trabalho)|por favor)\b'
    - '^\W*(?:não |nunca |sempre )?(?:respond[ae]|use|utilize|cite|resuma|seja|atue|escreva|explique|evite|invente)\b'
    - '^\W*(?:mantenha|se (?:não souber|o usuário|o utilizador|a resposta))\b'
  documents:
    - '\b(?:contexto|documentos?|passage(?:m|ns)|fontes?|trechos?|resultados da (?:pesquisa|busca))\b'
  question:
    - '(?:pergunta|consulta|tarefa|instruções)'
  subordinate:
    - '(?:que|se|quem|qual|quando|onde|pois|porque)\b'
  invention:
    - '\b(?:escrev(?:a|e|er)|cont(?:a|e|ar))(?:-me)? uma? (?:\w+ )?(?:poe|conto|hist[oó]ria|piada|anedota|can[cç][aã]o)'
    - '\b(?:cri(?:a|e|ar)|fa[cç]a|faz|componha|escreva)(?:-me)? uma? (?:\w+ )?(?:poe|hist[oó]ria|slogan|haicai|piada)'
    - '^\W*(?:invent[ae]|imagin[ae])\b|\b(?:nomes?|slogans?) (?:\w+ )?para (?:[oa] )?(?:meu|minha|noss[oa]|uma?)\b'
stop_words: >-
  o a os as um uma uns umas ao aos à às de do da dos das em no na nos nas num numa por pelo pela pelos pelas para com
  sobre sob entre até desde durante e ou mas que porque pois se como quando onde enquanto eu tu ele ela eles elas você
  vocês nós me te lhe lhes meu minha meus minhas teu tua seu sua seus suas nosso nossa dele dela este esta estes estas
  esse essa esses essas isto isso aquele aquela deste desta desse dessa neste nesta quem qual quais quanto quanta
  quantos quantas cujo cuja ser sou é somos são era eram foi foram será seria seja sido estar estou está estão estava
  ter tenho tem têm tinha teve há havia houve pode podem muito já também aqui ali lá assim chama chamado chamada
connectives: >-
  além disso adicionalmente entanto porém contudo acordo conforme trecho passagem texto contexto documento documentos
  fornecido fornecidos menciona mencionado resumo resposta pergunta geralmente normalmente geral vários várias inclui
  incluem incluindo base baseado seguinte seguintes importante nota observar exemplo informação informações indica
  portanto então
