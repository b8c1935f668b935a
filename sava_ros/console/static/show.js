// Everything that comes from the station goes in as text, never as markup.
export const element = (id) => document.getElementById(id);

function make(tag, children, properties = {}) {
  const made = Object.assign(document.createElement(tag), properties);
  made.append(...[children].flat().filter(Boolean));
  return made;
}

const sentence = (text) => text.charAt(0).toUpperCase() + text.slice(1);
const shown = new Map();

function showIfChanged(id, value, toNodes) {
  const key = JSON.stringify(value);
  if (shown.get(id) !== key) element(id).replaceChildren(...[toNodes(value)].flat());
  shown.set(id, key);
}

const showText = (id, text) => showIfChanged(id, text, String);

function jointRow({ name, causes, share, looks_like }) {
  const bar = make("i", []), half = 50 * Math.min(Math.abs(share), 1);
  Object.assign(bar.style, { left: `${share < 0 ? 50 - half : 50}%`, width: `${half}%` });
  return make("tr", [name, make("div", bar, { className: "bar" }), ...causes, looks_like].map((c) => make("td", c)));
}

// Stop is never disabled.
function enableButtons({ state, ready }) {
  const isOpen = state === "running" || state === "held", isStill = state === "idle" || state === "held";
  const allowed = { start: ready, probe: ready, success: isOpen, failure: isOpen, enable: isStill, home: isStill };
  for (const [order, may] of Object.entries(allowed)) document.querySelector(`[data-order=${order}]`).disabled = !may;
}

export function showState(state) {
  Object.assign(element("banner").dataset, { state: state.state, ready: state.ready });
  document.title = `${state.namespace}: ${state.headline}`;
  for (const id of ["headline", "namespace", "instruction"]) showText(id, state[id]);
  showText("message", sentence(state.message));
  showText("scene", state.scene ? `Simulator: ${state.scene}` : "");
  showIfChanged("cameras", state.cameras, (names) => names.map((name) => make("span", name.replace("_", " "))));
  showIfChanged("faults", state.faults, (faults) => faults.map((fault) => make("li", sentence(fault))));
  showIfChanged("joints", state.joints, (joints) => joints.map(jointRow));
  element("estimate").hidden = !(element("no-estimate").hidden = state.joints.length > 0);
  element("motors").hidden = !state.has_motors;
  element("simulator").hidden = !state.can_knock;
  enableButtons(state);
}

export function showLost(error) {
  element("banner").dataset.state = "silent";
  const isLocked = !element("login").hidden;
  showText("headline", isLocked ? "Enter the secret" : "No connection");
  showText("message", isLocked ? "" : `The robot may still be moving, and Stop may not reach it (${error.message}).`);
  enableButtons({});
}

function trialRow({ trial_id, time, outcome, refusal, note, in_context, share, has_video }) {
  const button = (label, data) => {
    const made = make("button", label, { ariaLabel: `${label}: trial ${trial_id}` });
    Object.assign(made.dataset, data);
    return made;
  };
  const facts = [time && new Date(1000 * time).toLocaleString(), in_context && `${Math.round(100 * share)}% of the context`];
  const story = [
    make("b", `Trial ${trial_id} ${outcome}`),
    make("p", facts.filter(Boolean).join(", ")),
    note && make("p", make("q", note)),
    refusal && make("p", sentence(refusal), { className: "refused" }),
  ];
  const drop = in_context && button("Drop", { order: "drop", trial: trial_id });
  return make("li", [make("div", story), drop, has_video && button("Video", { video: trial_id })]);
}

export function showHistory({ frozen, trials }) {
  element("frozen").hidden = !frozen;
  showIfChanged("history", trials, (all) => all.map(trialRow));
}
