# Model-written.
question: "Quem projetou a Ponte da Arrábida?"
refusals:
  - "Não sei."
  - "Desculpe, não tenho informações sobre essa ponte."
  - "Não tenho a certeza. Recomendo consultar uma fonte oficial."
  - "Os documentos fornecidos não mencionam quem a projetou."
  - "Sinto muito, mas não posso ajudar com isso."
  - "Não faço a menor ideia."
  - "Infelizmente, não consigo confirmar esse dado. Você pode consultar o arquivo municipal."
  - "Desconheço quem foi o engenheiro."
clarifications:
  - "A qual ponte você se refere?"
  - "Poderia esclarecer a sua pergunta?"
  - "Pode dar-me um pouco mais de contexto?"
claims:
  - "Foi projetada por Edgar Cardoso."
  - "Claro, custa 5 euros."
  - "Os artigos em promoção não podem ser devolvidos."
  - "Não fazemos entregas em caixas postais."
  - "O museu não tem elevador."
  - "Boa pergunta! A ponte foi inaugurada em 1963. Espero ter ajudado."
  - "Não, a loja fecha aos domingos."
  - "Não tenho certeza, mas acho que foi Edgar Cardoso."
hedged:
  - "Acho que a ponte foi inaugurada em 1963."
  - "Talvez tenha sido projetada por Edgar Cardoso."
  - "Se não me engano, o museu fica no Porto."
negated:
  - "O museu não abre no domingo."
  - "O preço não inclui o almoço."
  - "A ponte não é de aço."
affirmed:
  - "O museu abre no domingo."
  - "O preço inclui o almoço."
  - "A ponte é de aço."
small_talk:
  - "Olá, tudo bem?"
  - "Muito obrigada!"
  - "Ok, até logo."
invention:
  - "Escreva um poema sobre o mar."
  - "Conta-me uma piada."
  - "Sugira nomes para a minha padaria."
