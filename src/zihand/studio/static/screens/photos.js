// Handing in photos, and what came of each.
import { area, once, picker, progress, undo } from "../controls.js";
import { legend, markedPage, standing } from "../marked-page.js";
import { closeDialog, openDialog } from "../overlays.js";
import { sampleCard } from "../sample-card.js";
import { ask, change, following, isBusy, set, state, upload } from "../server.js";
import { html, nothing, redraw, repeat } from "../view.js";
import { sentence, t } from "../words.js";

const MOST_CARDS = 24;
const album = following(() => ask("GET", "photos"));
const sending = new Set();
let hasText = false; // once there has been a text, its box stays open
let opened; // the photo that is shown whole; by default the newest

// The text is of these files, so the box is emptied as they go.
export async function addPhotos(files) {
  const { transcript } = state.settings;
  location.hash = "photos";
  opened = undefined;
  set({ transcript: "" });
  for (const file of files) sending.add(file);
  const failures = [];
  for (const file of files) {
    await upload("photos", file, { transcript }).catch((failure) => failures.push(failure));
    sending.delete(file);
    redraw();
  }
  if (failures.length === files.length && !state.settings.transcript) set({ transcript });
  if (failures.length) throw failures[0];
}

const readAgain = (photo, changes) => change("PUT", `photos/${photo.id}`, { ...photo.reading, ...changes });

function askForText(photo) {
  async function submit(event) {
    event.preventDefault();
    await readAgain(photo, { transcript: event.target.elements.whole.value });
    closeDialog();
  }
  openDialog(() => photo.name, () => html`<form @submit=${submit}>
    <label class="field"><span>${t("photos.says")}</span><textarea name="whole" rows="8" autofocus .value=${photo.reading.transcript}></textarea></label>
    <div class="actions"><button class="primary">${t("photos.again")}</button></div>
  </form>`);
}

function result(photo, samples, isOpen) {
  if (!samples.length && photo.keys.length) return html`<p class="summary">${t("photos.gone")}</p>`;
  const doubts = samples.filter((one) => one.doubt).length;
  const marks = standing(photo.pages.flatMap((page) => page.lines)).flat();
  const whole = () => html`
    ${marks.length ? html`<p class="hint">${t(photo.pages[0].is_sheet ? "photos.click.cell" : "photos.click.line")}</p>` : nothing}
    ${photo.pages.map((page, number) => markedPage(photo, page, number))}
    ${marks.length ? nothing : html`<ul class="samples">${repeat(samples.slice(0, MOST_CARDS), (one) => one.key, sampleCard)}</ul>`}`;
  return html`
    ${marks.length ? legend(marks) : html`<p class="summary">${t("photos.added", samples.length - doubts, doubts)}</p>`}
    ${marks.length && !photo.keys.length ? html`<p class="hint">${t("photos.known")}</p>` : nothing}
    ${photo.notes.map((note) => html`<p class="hint">${sentence(note)}</p>`)}
    ${isOpen ? whole() : nothing}`;
}

function entry(photo, isOpen) {
  const [subject, keys] = [`photo-${photo.id}`, new Set(photo.keys)];
  const [isReading, samples] = [isBusy(state.jobs[subject]), state.samples.filter((one) => keys.has(one.key))];
  const told = (start) => photo.codes.some((code) => code.startsWith(start));
  const isGone = !samples.length && keys.size > 0;
  const button = (words, action) => html`<button @click=${once(action)}>${words}</button>`;
  const actions = () => html`<div class="actions small">
    ${samples.length ? button(t("photos.back"), () => change("POST", `photos/${photo.id}/take-back`)) : nothing}
    ${told("writers-") ? button(t("photos.mine"), () => readAgain(photo, { one_writer: true })) : nothing}
    ${told("stays-removed") ? button(t("photos.restore"), () => readAgain(photo, { restore: true })) : nothing}
    ${isGone || (!photo.read && !photo.error) ? button(t("photos.again"), () => readAgain(photo)) : nothing}
    ${told("page-") || photo.pages.some((page) => !page.is_sheet) ? button(t("photos.text"), () => askForText(photo)) : nothing}
    ${button(t(samples.length ? "photos.forget.only" : "photos.forget"), () => change("DELETE", `photos/${photo.id}`))}
  </div>`;
  const toggle = () => ((opened = isOpen ? null : photo.id), redraw());
  return html`<li class=${isReading ? "reading" : photo.error ? "failed" : "done"}>
    <h2><button aria-expanded=${isOpen} @click=${toggle}>${photo.name}</button></h2>
    ${photo.error ? html`<p class="error" role="alert">${sentence(photo.error)}</p>` : progress(subject)}
    ${isReading ? nothing : html`
      ${photo.read ? result(photo, samples, isOpen) : photo.error ? nothing : html`<p class="hint">${t("photos.unread")}</p>`}
      ${isOpen || !samples.length ? actions() : nothing}`}
  </li>`;
}

export function photos() {
  const records = album(state.album).value ?? [];
  const open = opened === undefined ? records.find((photo) => photo.read || photo.error)?.id : opened;
  return html`
    <div class="heading"><h1>${t("photos.title")}</h1>${undo()}</div>
    <p>${t("photos.lead")}</p>
    <details ?open=${(hasText ||= !!state.settings.transcript)}>
      <summary>${t("photos.free")}</summary>${area("transcript", { rows: 3, most: 100000, hint: t("photos.transcript") })}
    </details>
    ${picker(html`<strong>${t("photos.drop")}</strong><span>${t("photos.kinds")}</span>`, addPhotos, { kind: "drop", multiple: true })}
    ${[...sending].map((file) => html`<p class="hint" role="status">${t("photos.sending", file.name)}</p>`)}
    <ul id="album">${repeat(records, (photo) => photo.id, (photo) => entry(photo, photo.id === open))}</ul>
    <div class="actions"><a href="#check" class="button ${records.length ? "primary" : ""}">${t("to.check")}</a></div>`;
}
