// Talking to the server, and the page's copy of its state. Other tabs and other programs may change that too.
import { redraw } from "./view.js";

const MOST_BYTES = 100 * 2 ** 20 - 2 ** 19;
const PATIENCE = 8000; // milliseconds of silence after which the server counts as gone
const [WHILE_BUSY, WHILE_IDLE] = [300, 1500]; // milliseconds between looks at it

// `lost` is why the server is out of reach, or null. `returns` counts the times that it came back.
export const state = { stamp: null, samples: [], jobs: {}, made: {}, attached: {}, settings: null, lost: null, returns: 0 };

// It has the server's `worded` message, or else the key of the page's own words.
export class Failure extends Error {
  constructor(key, details) {
    super(key);
    Object.assign(this, details);
  }
}

export async function request(method, path, body, options) {
  const isJson = body !== undefined && !(body instanceof FormData);
  const sent = isJson ? { body: JSON.stringify(body), headers: { "Content-Type": "application/json" } } : { body };
  const response = await fetch(`api/${path}`, { method, ...sent, ...options }).catch(() => null);
  if (response?.ok) return response;
  const worded = (await response?.json().catch(() => null))?.error;
  const isLost = !response || response.status === 403;
  const failure = new Failure(response ? "failed" : "offline", { worded, isLost });
  if (isLost) state.lost = failure;
  redraw();
  throw failure;
}

export const ask = async (...what) => (await request(...what)).json();

export async function change(...what) {
  try {
    return await ask(...what);
  } finally {
    await refresh();
  }
}

export async function upload(path, file, fields = {}) {
  if (file.size > MOST_BYTES) throw new Failure("too.large", { subject: file.name });
  // A folder, or a file that has gone, would fail just as a stopped server does.
  await file.slice(0, 1).arrayBuffer().catch(() => Promise.reject(new Failure("not.a.file", { subject: file.name })));
  const form = new FormData();
  for (const [name, value] of Object.entries({ file, ...fields })) form.append(name, value);
  return change("POST", `uploads/${path}`, form);
}

let [asked, answered, edits] = [0, 0, 0];
let [unsaved, saving, shown] = [{}, null, ""];

export async function refresh() {
  const [mine, editsThen, wasSaved] = [++asked, edits, !saving && !Object.keys(unsaved).length];
  const path = state.stamp === null ? "state" : `state?known=${state.stamp}`;
  const fresh = await ask("GET", path, undefined, { signal: AbortSignal.timeout(PATIENCE) }).catch((failure) => {
    state.lost = failure instanceof Failure ? failure : state.lost;
  });
  if (!fresh || mine < answered) return;
  answered = mine;
  if (!wasSaved || edits !== editsThen) delete fresh.settings;
  const [wasLost, text] = [state.lost, JSON.stringify([edits, fresh])];
  Object.assign(state, fresh, { lost: null });
  if (wasLost) {
    state.returns++;
    dispatchEvent(new Event("server-back"));
  }
  if (wasLost || text !== shown) redraw();
  shown = text;
}

export const isBusy = (job) => job?.state === "waiting" || job?.state === "running";

export async function watch(waited = 0) {
  const isDue = waited >= WHILE_IDLE || state.lost || Object.values(state.jobs).some(isBusy);
  if (isDue && !document.hidden) await refresh();
  setTimeout(watch, WHILE_BUSY, isDue ? 0 : waited + WHILE_BUSY);
}

// A setting shows at once, and is saved as soon as it can be.
export function set(changes) {
  edits++;
  Object.assign(state.settings, changes);
  Object.assign(unsaved, changes);
  redraw();
  saved();
}

// Await it before a request that reads the settings.
export function saved() {
  if (!saving && Object.keys(unsaved).length) saving = save().finally(() => ((saving = null), refresh()));
  return saving;
}

async function save() {
  while (Object.keys(unsaved).length) {
    const sent = unsaved;
    unsaved = {};
    try {
      await request("PATCH", "settings", sent);
    } catch (failure) {
      if (failure.isLost) unsaved = { ...sent, ...unsaved };
      throw failure;
    }
  }
}

addEventListener("server-back", saved);
addEventListener("pagehide", () => Object.keys(unsaved).length && request("PATCH", "settings", unsaved, { keepalive: true }));

// A function for templates, which gives the last `value` or `failure` that `load` had. It loads again when its inputs
// change, but never twice at once, so a slider that is dragged costs only as many requests as the server can answer.
export function following(load) {
  const last = { key: null, value: null, failure: null, isLoading: false };
  return (...inputs) => {
    const key = JSON.stringify([state.returns, inputs]);
    if (key !== last.key && !last.isLoading) {
      Object.assign(last, { key, isLoading: true });
      load(...inputs)
        .then((value) => Object.assign(last, { value, inputs, failure: null }))
        .catch((failure) => (last.failure = failure.isLost ? null : failure))
        .finally(() => ((last.isLoading = false), redraw()));
    }
    return last;
  };
}
