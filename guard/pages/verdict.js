// The display of an answer and its verdict, for the review page and the try-it page.
// Everything that a model or a user wrote goes in as text, through `element` or `say`.

export const $ = (id) => document.getElementById(id);

// Escape codes and direction overrides are spelt out.
const CONTROL = /[\0-\x08\x0b\x0c\x0e-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069]/g;
const printable = (text) => text.replace(CONTROL, (found) => `\\u${found.charCodeAt(0).toString(16).padStart(4, "0")}`);
export const say = (id, text) => ($(id).textContent = printable(text));

export function element(tag, className, ...children) {
  const made = Object.assign(document.createElement(tag), { className });
  made.append(...children.filter(Boolean).map((child) => (child instanceof Node ? child : printable(String(child)))));
  return made;
}

export function turn({ role, text, images = [] }) {
  const pictures = images.map((src) => Object.assign(element("img", ""), { src, alt: "An image in the request" }));
  return element("div", "turn", element("span", "soft", role), element("div", "", element("div", "text", text), ...pictures));
}

const OUTCOMES = {
  forward: ["Forwarded", "Would forward"],
  caveat: ["Forwarded with a caveat", "Would add a caveat"],
  mark: ["Forwarded with marks", "Would mark sentences"],
  remove: ["Forwarded in part", "Would remove sentences"],
  abstain: ["Withheld", "Would withhold"],
  clarify: ["Asked back", "Would ask back"],
};
const CONTRACTIONS = { "i am": "i(?: a|['’])m", "i would": "i(?: woul|['’])d", "it is": "it(?: i|['’])s", "do not": "do(?: no|n['’])t" };

function withHedges(text, markers) {
  if (!markers.length) return [text];
  const patterns = [...markers]
    .sort((a, b) => b.length - a.length)
    .map((phrase) => phrase.replace(/[^\w ]/g, ".").replace(/i am|i would|it is|do not/g, (words) => CONTRACTIONS[words]));
  return text.split(new RegExp(`\\b(${patterns.join("|")})\\b`, "i")).map((part, at) => (at % 2 ? element("mark", "", part) : part));
}

// Only an answer that was checked in full, and passed, is green.
function badge({ outcome, would, status, kind, confidence }) {
  const words = OUTCOMES[outcome][would ? 1 : 0];
  if (outcome !== "forward") return element("span", `badge ${outcome}`, words);
  if (kind !== "claim") return element("span", "badge unchecked", "Nothing to check");
  if (status === "unassessed" || confidence === null) return element("span", "badge unchecked", "Not checked");
  return status === "degraded" ? element("span", "badge partly", "Checked in part") : element("span", "badge forward", words);
}

const figure = (name, value) => value !== null && `${name} ${value.toFixed(2)}`;
const joined = (...parts) => parts.filter(Boolean).join(" · ");
const section = (title, content) => (content.children.length ? [element("h2", "", title), content] : []);
const quote = (lead, text) => element("blockquote", "", element("span", "soft", `${lead} `), element("span", "text", text));

function claimItem(claim) {
  const standing = claim.standing ?? "unconfirmed";
  return element(
    "li", "",
    element("span", `standing ${standing}`, standing),
    element("span", "text", claim.text),
    element("span", "soft", ` ${joined(figure("confidence", claim.confidence), figure("support", claim.support))}`),
    claim.passage && quote("The document says:", claim.passage),
    ...claim.rivals.map((rival) => quote("A sample says:", rival)),
  );
}

function bars(className, rows) {
  const cells = rows.flatMap(([value, number, words]) => [
    Object.assign(element("meter", ""), { value, ariaHidden: "true" }), element("span", "", number), words,
  ]);
  return element("div", `bars ${className}`, ...cells);
}

function evidence(pieces, verdict) {
  const claims = (pieces ?? []).map((piece) => piece.claim).filter(Boolean);
  const listed = claims.length > 1 || claims.some((claim) => claim.passage) ? claims : [];
  const values = Object.entries(verdict.fields).map(([pointer, value]) => [
    value, value.toFixed(2), element("span", "text", pointer, verdict.invented.includes(pointer) && " (nobody gave this value)"),
  ]);
  const meanings = verdict.meanings.map(({ probability, count, text }) => [
    probability, count,
    text === null ? element("span", "soft", "withheld; a policy with reveal_withheld shows it") : element("div", "text", text),
  ]);
  const steps = verdict.trace.map(({ step, confidence }) => [confidence, confidence.toFixed(2), element("span", "text", step.replaceAll("_", " "))]);
  return [
    ...section("Claims", element("ul", "claims", ...listed.map(claimItem))),
    ...section("Values", bars("values", values)),
    // A long answer's rivals are whole essays. Their sentences stand beside its claims.
    ...(claims.length > 1 ? [] : section("The answer and its samples, by meaning", bars("meanings", meanings))),
    ...section("Confidence, step by step", bars("trace", steps)),
  ];
}

export function answerOf({ pieces, calls, verdict }) {
  const nodes = (pieces ?? []).flatMap(({ text, claim }) => {
    const parts = withHedges(text, verdict?.markers ?? []);
    return claim?.doubtful && text ? [element("span", `doubtful ${claim.standing ?? ""}`, ...parts)] : parts;
  });
  return element("div", "answer", element("div", "text", ...nodes), ...calls.map((call) => element("div", "call text", call)));
}

export function opinionOf({ pieces, verdict }) {
  if (!verdict) return [];
  const details = joined(figure("confidence", verdict.confidence), verdict.status !== "ok" && verdict.status, verdict.rule && `rule: ${verdict.rule}`);
  return [
    element("p", "", badge(verdict), element("span", "soft text details", ` ${details}`)),
    element("p", "text reason", verdict.reason),
    ...evidence(pieces, verdict),
  ];
}
