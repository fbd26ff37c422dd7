// What the steps share: making elements, talking to the server, and its state. Text is only ever set as text.
import { said, t } from "./words.js";

export const $ = (id) => document.getElementById(id);

export function make(tag, properties = {}, ...children) {
  const node = Object.assign(document.createElement(tag), properties);
  node.append(...children.filter(Boolean));
  return node;
}

let toasting;

export function toast(message, action, onclick) {
  const button = action && make("button", { onclick: () => (($("toast").hidden = true), onclick()) }, action);
  $("toast").replaceChildren(...[message, button].filter(Boolean));
  $("toast").hidden = false;
  clearTimeout(toasting);
  toasting = setTimeout(() => ($("toast").hidden = true), 7000);
}

// A failed request is thrown, and so shown: whatever was to follow it must not happen.
addEventListener("unhandledrejection", (event) => toast(event.reason.message));

export async function request(method, path, body) {
  const json = body !== undefined && !(body instanceof FormData);
  const options = { method, body: json ? JSON.stringify(body) : body, headers: json ? { "Content-Type": "application/json" } : {} };
  const response = await fetch(`api/${path}`, options).catch(() => Promise.reject(new Error(t("offline"))));
  if (!response.ok) throw new Error(said((await response.json().catch(() => ({}))).error) ?? response.statusText);
  return response;
}

export const ask = async (...what) => (await request(...what)).json();

export const state = { stamp: null, samples: [], jobs: [], undo: false, file: "" };

// Handlers for "samples", "jobs" and "step".
export const on = (name, handler) => addEventListener(`zihand:${name}`, handler);
export const tell = (name) => dispatchEvent(new Event(`zihand:${name}`));

let asked = 0;

export async function refresh() {
  const mine = ++asked;
  const fresh = await ask("GET", state.stamp === null ? "state" : `state?known=${state.stamp}`);
  if (mine !== asked) return;
  const jobsChanged = JSON.stringify(fresh.jobs) !== JSON.stringify(state.jobs);
  Object.assign(state, fresh);
  if (fresh.samples) tell("samples");
  if (jobsChanged) tell("jobs");
}

export async function change(...what) {
  try {
    return await ask(...what);
  } finally {
    await refresh();
  }
}

export const isBusy = (job) => job.state === "waiting" || job.state === "running";

// `outcome` gives a finished job's lines, and perhaps a link.
export function showJobs(list, jobs, outcome) {
  const rows = jobs.map((job) => {
    // A running job keeps its row, or its button would be replaced in the middle of a click.
    const old = [...list.children].find((row) => row.job === job.id && row.className === job.state);
    const row = old ?? make("li", { job: job.id, className: job.state }, make("div"));
    const { lines, link } = job.state === "done" ? outcome(job.result) : {};
    const status = { waiting: t("waiting"), cancelled: t("cancelled"), failed: said(job.error), running: said(job.stage) };
    const bar = job.state === "running" && make("progress", job.total ? { max: job.total, value: job.done } : {});
    row.firstChild.replaceChildren(make("strong", {}, job.name), ...(lines ?? [status[job.state]]).filter(Boolean).map((line) => make("p", {}, line)), bar || "");
    if (!old && isBusy(job)) row.append(make("button", { onclick: () => change("DELETE", `jobs/${job.id}`) }, t("cancel")));
    if (!old && link) row.append(link);
    return row;
  });
  if (rows.length !== list.children.length || rows.some((row, at) => row !== list.children[at])) list.replaceChildren(...rows);
}
