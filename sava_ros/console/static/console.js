import { element, showHistory, showLost, showState } from "./show.js";

const STATE_MS = 200, VIEWS_MS = 70, PATIENCE_MS = 2000, ANSWER_MS = 8000;
let state = {}, shownHistory = "", answerTimer;

// The secret is no cookie, which every other port of this host would be sent too.
async function ask(path, options = {}) {
  const headers = { "Content-Type": "application/json", Authorization: `Bearer ${sessionStorage.secret ?? ""}` };
  const reply = await fetch(`api/${path}`, { ...options, headers });
  element("login").hidden = reply.status !== 401;
  if (!reply.ok) throw new Error((await reply.json()).message);
  return reply;
}

// Each waits for its last answer, so a slow browser only ever slows itself.
async function repeat(milliseconds, step, failed) {
  for (;;) {
    await step({ signal: AbortSignal.timeout(PATIENCE_MS) }).catch(failed);
    await new Promise((resume) => setTimeout(resume, milliseconds));
  }
}

function answer(message, isAccepted) {
  element("answer").textContent = message;
  element("answer").className = isAccepted ? "" : "refused";
  clearTimeout(answerTimer);
  answerTimer = setTimeout(() => element("answer").replaceChildren(), ANSWER_MS);
}

async function order(action, trial = state.trial) {
  const isReport = action === "success" || action === "failure", note = isReport ? element("note").value : "";
  try {
    const body = JSON.stringify({ action, trial, note, seen_at: state.now });
    const reply = await (await ask("order", { method: "POST", body })).json();
    answer(reply.message, reply.accepted);
    if (isReport && reply.accepted) element("note").value = "";
  } catch (error) {
    answer(`${action}: ${error.message}`, false);
  }
}

async function play(trial) {
  const video = element("video");
  try {
    const film = await (await ask(`video/${trial}`)).blob();
    URL.revokeObjectURL(video.src);
    Object.assign(video, { src: URL.createObjectURL(film), hidden: false });
    await video.play();
  } catch (error) {
    answer(error.message, false);
  }
}

document.addEventListener("click", ({ target }) => {
  const button = target.closest("[data-order], [data-video]");
  if (!button) return;
  button.blur(); // or a later Enter would press it again
  if (button.dataset.video) play(button.dataset.video);
  else order(button.dataset.order, button.dataset.trial);
});

document.addEventListener("keydown", (event) => {
  if (event.key === "Escape") return order("stop");
  if (event.target.matches("input") || event.ctrlKey || event.metaKey || event.altKey) return;
  const button = [...document.querySelectorAll("[data-key]")].find((b) => b.dataset.key === event.key.toLowerCase());
  if (!button) return;
  event.preventDefault();
  event.target.blur(); // or Space would also press the button that has the focus
  if (!event.repeat) button.click();
});

element("login").addEventListener("submit", (event) => {
  event.preventDefault();
  sessionStorage.secret = element("secret").value.replace(/[^ -~]/g, "?").trim();
  element("secret").blur();
});

repeat(STATE_MS, async (options) => showState((state = await (await ask("state", options)).json())), showLost);

repeat(STATE_MS, async (options) => {
  const key = JSON.stringify(state.history_key ?? "");
  if (key === shownHistory || !state.history_key) return;
  showHistory(await (await ask("history", options)).json());
  shownHistory = key;
}, () => {});

const canvas = element("views");
repeat(VIEWS_MS, async (options) => {
  if (document.hidden) return;
  const picture = await createImageBitmap(await (await ask("views", options)).blob());
  if (canvas.width !== picture.width) canvas.width = picture.width;
  canvas.getContext("2d").drawImage(picture, 0, 0);
  picture.close();
}, () => canvas.getContext("2d").reset()); // an old picture must not pass for a live one
