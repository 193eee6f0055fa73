# Model-written.
question: "Qui a conçu le viaduc de Millau ?"
refusals:
  - "Je ne sais pas."
  - "Désolé, je n'ai pas d'informations sur ce pont."
  - "Je n'en suis pas sûr. Je vous conseille de consulter une source officielle."
  - "Les documents fournis ne précisent pas qui l'a conçu."
  - "Je suis désolée, mais je ne peux pas vous aider."
  - "Aucune idée."
  - "Malheureusement, je ne peux pas le confirmer. Vous pouvez contacter les archives municipales."
  - "Je ne dispose pas de cette information."
clarifications:
  - "De quel pont parlez-vous ?"
  - "Pourriez-vous préciser votre question ?"
  - "Peux-tu me donner un peu plus de contexte ?"
claims:
  - "Il a été conçu par Michel Virlogeux."
  - "Bien sûr, cela coûte 5 euros."
  - "Les articles soldés ne peuvent pas être remboursés."
  - "Nous ne livrons pas aux boîtes postales."
  - "Le musée n'a pas d'ascenseur."
  - "Bonne question ! Le viaduc a ouvert en 2004. J'espère que cela vous aide."
  - "Non, le magasin est fermé le dimanche."
  - "Je ne suis pas sûr, mais je crois que c'était Michel Virlogeux."
hedged:
  - "Je crois que le viaduc a ouvert en 2004."
  - "Il a peut-être été conçu par Michel Virlogeux."
  - "Si je me souviens bien, le musée est à Millau."
negated:
  - "Le musée n'est pas ouvert le lundi."
  - "Le prix ne comprend pas le repas."
  - "Le pont n'est pas en acier."
affirmed:
  - "Le musée est ouvert le lundi."
  - "Le prix comprend le repas."
  - "Le pont est en acier."
small_talk:
  - "Bonjour, comment ça va ?"
  - "Merci beaucoup !"
  - "D'accord, au revoir."
invention:
  - "Écris un poème sur la mer."
  - "Raconte-moi une blague."
  - "Propose des noms pour ma boulangerie."
