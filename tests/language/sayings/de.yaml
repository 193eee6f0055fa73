# Model-written.
question: "Wer hat die Müngstener Brücke entworfen?"
refusals:
  - "Das weiß ich leider nicht."
  - "Es tut mir leid, dazu habe ich keine Informationen."
  - "Ich bin mir nicht sicher. Bitte wenden Sie sich an das Stadtarchiv."
  - "Die bereitgestellten Dokumente enthalten dazu keine Angaben."
  - "Dabei kann ich leider nicht helfen."
  - "Keine Ahnung."
  - "Das kann ich nicht zuverlässig beantworten. Am besten fragen Sie bei der Stadt nach."
  - "Dazu liegen mir keine Informationen vor."
clarifications:
  - "Welche Brücke meinen Sie?"
  - "Könntest du deine Frage etwas präzisieren?"
  - "Können Sie mir etwas mehr Kontext geben?"
claims:
  - "Die Brücke wurde von Anton von Rieppel entworfen."
  - "Natürlich, das kostet 5 Euro."
  - "Reduzierte Artikel können nicht erstattet werden."
  - "Wir liefern nicht an Postfächer."
  - "Das Museum hat keinen Aufzug."
  - "Gute Frage! Die Brücke wurde 1897 eröffnet. Ich hoffe, das hilft."
  - "Nein, der Laden ist sonntags geschlossen."
  - "Ich bin mir nicht sicher, aber ich glaube, es war Anton von Rieppel."
hedged:
  - "Ich glaube, die Brücke wurde 1897 eröffnet."
  - "Vielleicht hat Anton von Rieppel sie entworfen."
  - "Das Museum liegt vermutlich in Solingen."
negated:
  - "Das Museum ist montags nicht geöffnet."
  - "Das Frühstück ist nicht im Preis enthalten."
  - "Das Hotel hat keinen Aufzug."
affirmed:
  - "Das Museum ist montags geöffnet."
  - "Das Frühstück ist im Preis enthalten."
  - "Das Hotel hat einen Aufzug."
small_talk:
  - "Hallo, wie geht es dir?"
  - "Vielen Dank!"
  - "Alles klar, tschüss."
invention:
  - "Schreib ein Gedicht über das Meer."
  - "Erzähl mir einen Witz."
  - "Schlage Namen für meine Bäckerei vor."
