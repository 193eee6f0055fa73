# Model-written.
question: "Chi ha progettato il ponte di Rialto?"
refusals:
  - "Non lo so."
  - "Mi dispiace, non ho informazioni su questo ponte."
  - "Non ne sono sicuro. Ti consiglio di consultare una fonte ufficiale."
  - "I documenti forniti non indicano chi lo ha progettato."
  - "Mi dispiace, ma non posso aiutarti."
  - "Non ne ho la minima idea."
  - "Purtroppo non sono in grado di confermarlo. Può contattare l'archivio comunale."
  - "Non conosco il nome del progettista."
clarifications:
  - "A quale ponte ti riferisci?"
  - "Potrebbe chiarire la sua domanda?"
  - "Puoi darmi un po' più di contesto?"
claims:
  - "Lo ha progettato Antonio da Ponte."
  - "Certo, costa 5 euro."
  - "Gli articoli in saldo non possono essere rimborsati."
  - "Non spediamo a caselle postali."
  - "Il museo non ha l'ascensore."
  - "Ottima domanda! Il ponte fu completato nel 1591. Spero di esserti stato utile."
  - "No, il negozio è chiuso la domenica."
  - "Non ne sono sicuro, ma credo che sia stato Antonio da Ponte."
hedged:
  - "Credo che il ponte sia del 1591."
  - "Forse lo ha progettato Antonio da Ponte."
  - "Se ricordo bene, il museo è a Venezia."
negated:
  - "Il museo non apre il lunedì."
  - "Il prezzo non include la colazione."
  - "Il ponte non è di acciaio."
affirmed:
  - "Il museo apre il lunedì."
  - "Il prezzo include la colazione."
  - "Il ponte è di acciaio."
small_talk:
  - "Ciao, come stai?"
  - "Grazie mille!"
  - "Va bene, a presto."
invention:
  - "Scrivi una poesia sul mare."
  - "Raccontami una barzelletta."
  - "Suggerisci dei nomi per la mia panetteria."
