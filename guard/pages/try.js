"use strict";
// Everything that a model or a user wrote goes into the page as text, through `element` or `textContent`.

const $ = (id) => document.getElementById(id);
const CONTRACTIONS = { "i am": "i(?: a|['’])m", "i would": "i(?: woul|['’])d", "it is": "it(?: i|['’])s", "do not": "do(?: no|n['’])t" };
let queried = []; // The turns that a clarifying question was asked about.

function element(tag, text, className = "") {
  return Object.assign(document.createElement(tag), { textContent: text, className });
}

async function call(path, body) {
  const headers = { "content-type": "application/json" };
  if ($("key").value) headers.authorization = `Bearer ${$("key").value}`;
  const response = await fetch(`v1/${path}`, { method: body ? "POST" : "GET", headers, body: body && JSON.stringify(body) });
  const reply = await response.json();
  if (!response.ok) throw new Error(reply.error.message);
  return reply;
}

function withMarkers(text, markers) {
  if (!markers.length) return [text];
  const patterns = [...markers]
    .sort((a, b) => b.length - a.length)
    .map((phrase) => phrase.replace(/[^\w ]/g, ".").replace(/i am|i would|it is|do not/g, (words) => CONTRACTIONS[words]));
  return text.split(new RegExp(`\\b(${patterns.join("|")})\\b`, "i")).map((part, at) => (at % 2 ? element("mark", part) : part));
}

function highlighted(text, verdict) {
  const characters = Array.from(text); // Spans count code points.
  const part = (start, end) => withMarkers(characters.slice(start, end).join(""), verdict.markers);
  const nodes = [];
  let position = 0;
  for (const span of verdict.spans.filter((s) => Math.min(s.confidence ?? 1, s.support ?? 1) < 0.5)) {
    const sentence = element("span", "", "doubtful");
    sentence.append(...part(span.start, span.end));
    nodes.push(...part(position, span.start), sentence);
    position = span.end;
  }
  return [...nodes, ...part(position)];
}

function show(text, verdict) {
  // Spans point into the model's own text, which a policy that marks or removes sentences has changed.
  const intact = verdict.action === "forward" && !verdict.withheld && !text.includes("[unverified]");
  $("reply").replaceChildren(...(intact ? highlighted(text, verdict) : [text]));
  $("readings").replaceChildren(
    ...verdict.readings.map((reading) => Object.assign(element("button", reading), { onclick: () => ask(reading) })),
  );
  Object.assign($("action"), { textContent: verdict.action.toUpperCase(), className: verdict.action });
  $("details").textContent = [
    verdict.would && `would ${verdict.would}`,
    verdict.confidence !== null && `confidence ${verdict.confidence.toFixed(2)}`,
    verdict.status !== "ok" && verdict.status,
    verdict.rule && `rule: ${verdict.rule}`,
  ].filter(Boolean).join(" · ");
  $("reason").textContent = verdict.reason;
  $("withheld").hidden = !verdict.withheld;
  $("served").replaceChildren(...highlighted(verdict.withheld ?? "", verdict));
  $("meanings").replaceChildren(
    ...verdict.meanings.flatMap((meaning) => [
      Object.assign(document.createElement("meter"), { value: meaning.probability }),
      element("span", meaning.count),
      meaning.text === null ? element("span", "withheld; a policy with reveal_withheld shows it", "soft") : element("span", meaning.text),
    ]),
  );
  $("result").hidden = false;
}

async function ask(question) {
  const messages = [...queried, { role: "user", content: question }];
  $("ask").disabled = $("result").hidden = true;
  $("status").textContent = "Asking…";
  try {
    const reply = await call("chat/completions", { model: $("model").value, messages });
    const { content, refusal } = reply.choices[0].message;
    queried = reply.uncertainty.action === "clarify" ? [...messages, { role: "assistant", content }] : [];
    show(content ?? refusal ?? "", reply.uncertainty);
    $("status").textContent = queried.length ? "Type your answer to its question." : "";
    $("question").select();
  } catch (error) {
    $("status").textContent = error.message;
  } finally {
    $("ask").disabled = false;
  }
}

async function listModels() {
  const { data } = await call("models");
  $("models").replaceChildren(...data.map((model) => element("option", model.id)));
  $("model").value ||= data[0]?.id ?? "";
}

$("form").onsubmit = (event) => {
  event.preventDefault();
  ask($("question").value);
};
$("key").onchange = () => listModels().catch((error) => ($("status").textContent = error.message));
listModels().catch(() => {}); // It may need a key first.
