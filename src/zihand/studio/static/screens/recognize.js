// Reading a drawing or a photo. What is picked gathers in a text.
import { area, picker } from "../controls.js";
import { notify } from "../overlays.js";
import { Pad } from "../pad.js";
import { ask, following, set, state, upload } from "../server.js";
import { html, nothing, redraw } from "../view.js";
import { t } from "../words.js";

let [strokes, ofPhoto] = [[], null];

function replace(ink, reading = null) {
  [strokes, ofPhoto] = [ink, reading];
  redraw();
}

const pad = new Pad(replace);
const ofDrawing = following(async (ink) => (ink.length ? ask("POST", "recognize", { strokes: ink }) : null));

export async function recognizePhoto([file]) {
  const waiting = { name: file.name };
  replace([], waiting);
  const reading = await upload("recognize", file).finally(() => ofPhoto === waiting && replace([]));
  replace([], reading);
}

function pick(text) {
  set({ recognized: state.settings.recognized + text });
  replace([]);
}

// Over a local network the page is not "secure", and has no navigator.clipboard.
async function copy() {
  document.querySelector("[name=recognized]").select();
  await (navigator.clipboard?.writeText(state.settings.recognized) ?? document.execCommand("copy"));
  notify(() => t("recognize.copied"));
}

export function recognize() {
  const { candidates = [], scores, name, only_first: onlyFirst } = ofPhoto ?? ofDrawing(strokes).value ?? {};
  const isText = candidates.length === 1;
  const candidate = (text, at) => html`<li><button @click=${() => pick(text)}>
    <span lang="zh">${text}</span><small>${isText ? t("recognize.take") : `${Math.round(100 * scores[at])}%`}</small></button></li>`;
  return html`
    <h1>${t("recognize.title")}</h1>
    <div class="halves">
      <div>${pad.show(strokes)}<div class="actions centred">${pad.buttons()}${picker(t("recognize.photo"), recognizePhoto)}</div></div>
      <div>
        <ol id="candidates" class=${isText ? "text" : ""}>${candidates.map(candidate)}</ol>
        <p class="hint" role="status">${name ? t("recognize.reading", name) : onlyFirst ? t("recognize.first", onlyFirst) : t("recognize.hint")}</p>
        ${area("recognized", { rows: 3, most: 100000 })}
        ${state.settings.recognized ? html`<div class="actions"><button class="primary" @click=${copy}>${t("recognize.copy")}</button></div>` : nothing}
      </div>
    </div>`;
}
