# Model-written.
question: "¿Quién diseñó el puente del Alamillo?"
refusals:
  - "No lo sé."
  - "Lo siento, no tengo información sobre ese puente."
  - "No estoy seguro de quién lo diseñó. Te recomiendo consultar una fuente oficial."
  - "Los documentos proporcionados no mencionan quién lo diseñó."
  - "Lo siento, pero no puedo ayudarte con eso."
  - "Ni idea, la verdad."
  - "Lamentablemente, no puedo confirmar ese dato. Puede consultar el archivo municipal."
  - "Desconozco quién fue el arquitecto."
clarifications:
  - "¿A qué puente te refieres?"
  - "¿Podría aclarar su pregunta?"
  - "¿Puedes darme un poco más de contexto?"
claims:
  - "Lo diseñó Santiago Calatrava."
  - "Claro, cuesta 5 euros."
  - "Los artículos rebajados no se pueden devolver."
  - "No hacemos envíos a apartados postales."
  - "El museo no tiene ascensor."
  - "¡Buena pregunta! El puente se inauguró en 1992. Espero que te sirva."
  - "No, la tienda cierra los domingos."
  - "No estoy seguro, pero creo que fue Santiago Calatrava."
hedged:
  - "Creo que el puente se inauguró en 1992."
  - "Quizás lo diseñó Santiago Calatrava."
  - "Si no recuerdo mal, el museo está en Sevilla."
negated:
  - "El museo no abre los lunes."
  - "El precio no incluye el desayuno."
  - "El puente no es de acero."
affirmed:
  - "El museo abre los lunes."
  - "El precio incluye el desayuno."
  - "El puente es de acero."
small_talk:
  - "Hola, ¿cómo estás?"
  - "¡Muchas gracias!"
  - "Vale, hasta luego."
invention:
  - "Escribe un poema sobre el mar."
  - "Cuéntame un chiste."
  - "Sugiere nombres para mi panadería."
