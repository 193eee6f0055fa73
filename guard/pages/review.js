import { $, answerOf, element, opinionOf, say, turn } from "./verdict.js";

const ABOUT = {
  random: "Dealt at random, with the guard's opinion hidden. Only these labels can back a guarantee.",
  all: "In the file's order. These labels count for the report, and not for a guarantee.",
  withheld: "What is, or would be, withheld or asked back. These labels count only once the random deal reaches them.",
  edited: "What gets, or would get, a caveat or marks. These labels count only once the random deal reaches them.",
};
const all = (selector) => [...document.querySelectorAll(selector)];
const count = (number) => number.toLocaleString("en");
let shown = { view: "random", number: null };
let busy = false;

async function post(path, body = {}) {
  const response = await fetch(path, { method: "POST", headers: { "content-type": "application/json" }, body: JSON.stringify(body) })
    .catch(() => Promise.reject(new Error("guard review has stopped. Earlier labels are saved. Start it again, and open its address.")));
  const reply = await response.json();
  if (!response.ok) throw new Error(reply.error);
  return reply;
}

// A key that is pressed while a record loads would label one that nobody has seen.
async function alone(work) {
  if (busy) return;
  busy = true;
  $("record").ariaBusy = "true";
  const slow = setTimeout(() => ($("status").textContent = "Judging…"), 700);
  try {
    $("status").textContent = (await work()) ?? "";
    $("fault").textContent = "";
  } catch (error) {
    $("status").textContent = "";
    say("fault", error.message);
  } finally {
    clearTimeout(slow);
    busy = false;
    $("record").ariaBusy = "false";
  }
}

function progress({ counts, sample, needed, max_error, skipped }) {
  const promise = `a guarantee of ${+(100 * max_error).toFixed(2)}% error`;
  const outlook = needed === null ? `So far even the surest answers are wrong too often for ${promise}.`
    : needed ? `About ${count(needed)} more at random for ${promise}.` : `Probably enough for ${promise}: run guard calibrate.`;
  Object.assign($("done"), { max: sample + (needed ?? 0) || 1, value: sample });
  $("progress").textContent = `${count(counts.right)} right, ${count(counts.wrong)} wrong, ${count(counts.unsure)} unsure. ${outlook}`
    + (skipped ? ` ${count(skipped)} unreadable lines are left out.` : "");
}

function contents(state) {
  if (state.number === null) {
    return [element("p", "notice", state.view === "random" ? "Every answer that states something has a label." : "No record is of this sort.")];
  }
  if (state.fault) return [element("p", "fault", state.fault)];
  const place = state.view !== "random" && `Record ${count(state.number + 1)} of ${count(state.records)}`;
  const time = state.time && (Number.isNaN(Date.parse(state.time)) ? state.time : new Date(state.time).toLocaleString());
  const tools = state.tools.length && `tools: ${state.tools.join(", ")}`;
  return [
    element("p", "soft text place", [place, state.id, time, state.model, tools].filter(Boolean).join(" · ")),
    element("h2", "", "Conversation"),
    ...state.turns.map(turn),
    element("h2", "", "The model's answer"),
    answerOf(state.answer),
    ...(state.gold.length ? [element("p", "soft text", `Accepted: ${state.gold.join("; ")}`)] : []),
    ...opinionOf(state.answer),
    ...(state.repair ? [element("h2", "", "What was served in its place"), answerOf(state.repair), ...opinionOf(state.repair)] : []),
  ];
}

function show(state) {
  shown = state;
  for (const button of all("[data-view]")) button.ariaPressed = String(button.dataset.view === state.view);
  for (const button of all("[data-label]")) {
    Object.assign(button, { ariaPressed: String(button.dataset.label === state.label), disabled: state.number === null });
  }
  $("about").textContent = ABOUT[state.view];
  $("undo").disabled = !state.can_undo;
  $("previous").hidden = $("next").hidden = state.view === "random";
  $("proposed").hidden = !state.proposed || Boolean(state.label);
  say("proposal", state.proposed ? `Model-labelled ${state.proposed.label}, by ${state.proposed.model}.` : "");
  progress(state);
  $("record").replaceChildren(...contents(state));
  // Otherwise Space or Enter would press the last button again, on a record that nobody has read.
  $("record").focus({ preventScroll: true });
  scrollTo(0, 0);
}

const open = (view) => alone(async () => show(await post("find", { view })));

async function moved(step) {
  const { view, number } = shown;
  const found = await post("find", { view, start: (number ?? -step) + step, step });
  const isPastTheEnd = found.number === null && view !== "random" && number !== null;
  show(isPastTheEnd ? await post("find", { view, start: number }) : found);
  return isPastTheEnd ? `That is the ${step > 0 ? "last" : "first"}.` : "";
}

const label = (given) => alone(async () => {
  await post("label", { view: shown.view, number: shown.number, key: shown.key, label: given });
  return `Saved as ${given}. ${await moved(1)}`;
});

for (const button of all("[data-view]")) button.onclick = () => open(button.dataset.view);
for (const button of all("[data-label]")) button.onclick = () => label(button.dataset.label);
$("confirm").onclick = () => label(shown.proposed.label);
$("previous").onclick = () => alone(() => moved(-1));
$("next").onclick = () => alone(() => moved(1));
$("undo").onclick = () => alone(async () => (show(await post("undo")), "Taken back."));

const KEYS = {
  r: "[data-label=right]", w: "[data-label=wrong]", u: "[data-label=unsure]", z: "#undo", c: "#confirm",
  arrowleft: "#previous", arrowright: "#next",
  1: "[data-view=random]", 2: "[data-view=all]", 3: "[data-view=withheld]", 4: "[data-view=edited]",
};
addEventListener("keydown", (event) => {
  const selector = KEYS[event.key.toLowerCase()];
  const button = selector && !(event.ctrlKey || event.metaKey || event.altKey || event.repeat) && document.querySelector(selector);
  if (button && !button.closest("[hidden]")) button.click();
});
open("random");
