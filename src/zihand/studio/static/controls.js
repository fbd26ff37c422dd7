// The controls that screens share. One that is named for a setting shows it, and saves it as it changes.
import { change, isBusy, saved, set, state } from "./server.js";
import { html, live, noChange, nothing } from "./view.js";
import { said, sentence, t } from "./words.js";

const value = (name) => state.settings[name];
const setting = (name, read = (input) => input.value) => (event) => set({ [name]: read(event.target) });
const labelled = (name, control, kind = "") => html`<label class="field ${kind}"><span>${t(`field.${name}`)}</span>${control}</label>`;

export const text = (name, { most = 200, hint = nothing, kind } = {}) =>
  labelled(name, html`<input name=${name} maxlength=${most} placeholder=${hint} autocomplete="off" .value=${live(value(name))} @input=${setting(name)}>`, kind);

export const area = (name, { rows = 2, most = 2000, hint = nothing } = {}) =>
  labelled(name, html`<textarea name=${name} rows=${rows} maxlength=${most} placeholder=${hint} .value=${live(value(name))} @input=${setting(name)}></textarea>`, "wide");

// It is left alone while it has the focus, or "1.0" would turn to "1" under the user's fingers.
export function number(name, hint = t("automatic")) {
  const shown = document.activeElement?.name === name ? noChange : live(String(value(name) ?? ""));
  const read = (input) => (input.value === "" ? null : input.valueAsNumber);
  return labelled(name, html`<input name=${name} type="number" step="any" placeholder=${hint} .value=${shown} @input=${setting(name, read)}>`);
}

export const slider = (name, least, most) =>
  labelled(name, html`<input name=${name} type="range" min=${least} max=${most} step="0.1" .value=${live(String(value(name)))} @input=${setting(name, (input) => input.valueAsNumber)}>`);

export const look = () => html`${slider("neatness", 0, 1)}${slider("weight", 0.5, 2)}`;

export function choice(name, choices, words = (one) => t(`choice.${name}.${one}`)) {
  const options = choices.map((one) => html`<option value=${one} .selected=${live(one === value(name))}>${words(one)}</option>`);
  return labelled(name, html`<select name=${name} @change=${setting(name, (input) => choices[input.selectedIndex])}>${options}</select>`);
}

export const script = () => choice("traditional", [false, true]);

export const tick = (name) => html`
  <label class="tick"><input name=${name} type="checkbox" .checked=${live(value(name))} @change=${setting(name, (input) => input.checked)}>${t(`field.${name}`)}</label>`;

export function picker(words, take, { kind = "button", multiple = false, accept = nothing } = {}) {
  function picked({ target }) {
    const files = [...target.files];
    target.value = "";
    if (files.length) return take(files);
  }
  return html`<label class="picker ${kind}"><input type="file" accept=${accept} ?multiple=${multiple} @change=${picked}>${words}</label>`;
}

// The second click of a double click is not a second wish.
export const once = (action) => (event) => event.detail < 2 && action(event);

export const undo = () =>
  state.undo ? html`<button class="undo" @click=${once(() => change("POST", "undo"))}>${t("undo.what", said(state.undo))}</button>` : nothing;

export async function start(kind) {
  await saved();
  await change("POST", kind);
}

// It keeps the focus while its job runs, which a disabled button would not.
export const starter = (kind, words, isPrimary = true) => html`
  <button id="make" class=${isPrimary ? "primary" : ""} aria-disabled=${isBusy(state.jobs[kind])}
    @click=${once(() => isBusy(state.jobs[kind]) || start(kind))}>${words}</button>`;

export function progress(subject) {
  const job = state.jobs[subject];
  if (job?.state === "failed") return html`<p class="error" role="alert">${sentence(job.error)}</p>`;
  if (job?.state === "cancelled") return html`<p class="hint" role="status">${t("cancelled")}</p>`;
  if (!isBusy(job)) return nothing;
  return html`<div class="job">
    <label>${said(job.stage) ?? t("waiting")}<progress max=${job.total || nothing} value=${job.total ? job.done : nothing}></progress></label>
    <button @click=${() => change("DELETE", `jobs/${subject}`)}>${t("cancel")}</button>
  </div>`;
}

export function staleness({ changed }) {
  if (!changed.length) return nothing;
  return html`<p class="warning stale">${t(changed[1] ? "stale.both" : changed[0] === "samples" ? "stale.samples" : "stale.settings")}</p>`;
}

export function download(kind) {
  const { changed, name, id } = state.made[kind];
  return html`${staleness(state.made[kind])}
    <a id="download" class="button ${changed.length ? "" : "primary"}" href="api/made/${kind}?${id}" download>
      ${t(changed.length ? "download.old" : "download", name)}</a>`;
}

export const isEmpty = () => !state.samples.some((one) => one.state === "in use" && /\p{Script=Han}/u.test(one.label));

export const nothingYet = () => html`
  <p>${t("nothing.yet")}</p>
  <div class="actions"><a class="button primary" href="#photos">${t("photos.title")}</a><a class="button" href="#write">${t("to.write")}</a></div>`;
