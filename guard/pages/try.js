import { $, answerOf, element, opinionOf, say, turn } from "./verdict.js";

const KEY = "Type a valid key in the Key box.";
const ADVICE = {
  401: `The key is missing or was refused. ${KEY}`,
  403: `The key may not do this. ${KEY}`,
  404: "No such model is served here. Choose another in the Model box.",
  413: "The request is too large. Shorten the document.",
  429: "The provider's rate limit or quota is used up. Wait a little, and ask again.",
  503: "The server is busy, or still loading. Wait a little, and ask again.",
  504: "The model took too long. Ask again.",
  upstream_unreachable: "The proxy cannot reach its upstream. Start that server, or check --upstream, and ask again.",
  upstream_key_refused: "The upstream refused the proxy's own key. Correct that key, and restart the proxy.",
  assessment_failed: "The answer could not be checked, and the policy forbids showing it. The proxy's log has the cause.",
};
let earlier = []; // The turns that led to a question, which the next one answers.

function explained(status, error) {
  const usual = status < 500 ? "The request was refused. Change it, and ask again." : "The upstream failed. Ask again.";
  const said = error?.message ? ` (${error.message})` : "";
  return Object.assign(new Error((ADVICE[error?.code] ?? ADVICE[status] ?? usual) + said), { status });
}

async function call(path, body) {
  const key = $("key").value.trim();
  if (/[^ -~]/.test(key)) throw new Error(`That key has characters that no key has. ${KEY}`);
  const headers = { "content-type": "application/json", ...(key && { authorization: `Bearer ${key}` }) };
  const response = await fetch(`v1/${path}`, { method: body ? "POST" : "GET", headers, body: body && JSON.stringify(body) })
    .catch(() => Promise.reject(new Error("The proxy does not answer. Start guard serve, and ask again.")));
  const reply = await response.json().catch(() => null);
  if (!response.ok || !reply || reply.error) throw explained(response.ok ? 502 : response.status, reply?.error);
  return reply;
}

async function listModels() {
  const { data = [] } = await call("models");
  $("models").replaceChildren(...data.map((model) => element("option", "", model.id)));
  $("model").value ||= data[0]?.id ?? "";
}

function waitFor(turns, readings = []) {
  earlier = turns;
  $("pending").hidden = !turns.length;
  $("turns").replaceChildren(...turns.map(({ role, content }) => turn({ role, text: content })));
  $("readings").replaceChildren(
    ...readings.map((reading) => Object.assign(element("button", "text", reading), { type: "button", onclick: () => ask(reading) })),
  );
  $("prompt").textContent = turns.length ? "Your reply" : "Ask something that the model knows, something that it cannot, or something vague.";
  $("question").placeholder = turns.length ? "" : "Who is the president?";
  $("ask").textContent = turns.length ? "Reply" : "Ask";
  $("question").focus();
}

function show(question, text, display) {
  const isChanged = display.verdict.outcome !== "forward" && !display.verdict.would;
  const reply = element("div", "answer", element("div", "text", text));
  const own = display.pieces ? [element("h2", "", "The model's answer"), Object.assign(answerOf(display), { id: "served" })] : [];
  $("result").replaceChildren(
    turn({ role: "You asked", text: question }),
    ...(isChanged || !own.length ? [element("h2", "", "What your user sees"), Object.assign(reply, { id: "reply" })] : []),
    ...own,
    ...opinionOf(display),
  );
  $("result").hidden = false;
}

async function answer(question) {
  if (!$("model").value) await listModels().catch((error) => error.status === 404 || Promise.reject(error));
  if (!$("model").value) throw new Error("The upstream lists no model. Type a model's name in the Model box.");
  const text = $("document").value.trim().replace(/<(?=\/?document)/gi, "&lt;");
  const system = text ? [{ role: "system", content: `Answer from this document.\n\n<document id="1">\n${text}\n</document>` }] : [];
  const turns = [...earlier, { role: "user", content: question }];
  const messages = [...system, ...turns];
  const { choices, display } = await call("try", { model: $("model").value, messages });
  const { content, refusal } = choices[0].message;
  const said = { role: "assistant", content: content ?? refusal ?? "" };
  const asksBack = display.verdict.action === "clarify" || display.verdict.kind === "clarification" || /[?？؟]\W*$/.test(said.content);
  show(question, said.content, display);
  waitFor(asksBack ? [...turns, said] : [], display.verdict.action === "clarify" ? display.verdict.readings : []);
}

async function ask(question) {
  if ($("ask").disabled) return;
  $("ask").disabled = $("result").hidden = true;
  $("status").textContent = "Asking…";
  $("fault").textContent = "";
  try {
    await answer(question);
    if ($("question").value === question) $("question").value = "";
  } catch (error) {
    say("fault", error.message);
  } finally {
    $("ask").disabled = false;
    $("status").textContent = "";
  }
}

$("form").onsubmit = (event) => {
  event.preventDefault();
  ask($("question").value);
};
$("cancel").onclick = () => waitFor([]);
addEventListener("keydown", (event) => event.key === "Escape" && !$("ask").disabled && waitFor([]));
$("key").onchange = () => listModels().catch(() => {});
waitFor([]);
listModels().catch(() => {}); // Asking tries again, and says why it fails.
