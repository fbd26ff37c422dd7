// Writing a letter, with its pages beside it as they will be.
import { area, choice, download, isEmpty, look, nothingYet, number, once, picker, progress, starter, text, tick } from "../controls.js";
import { offerToWrite } from "../preview.js";
import { ask, change, following, saved, set, state, upload } from "../server.js";
import { html, nothing } from "../view.js";
import { describe, sentence, t } from "../words.js";

const KINDS = { document: ".txt,.md,.markdown,.docx,.doc,.wps", fields: ".csv,.tsv", background: "image/*,.heic,.pdf" };
const OTHER_SCREENS = ["language", "name", "include", "preview", "typing", "recognized", "transcript", "skipped"];
const PAUSE = 250; // milliseconds, so that a word is not drawn a letter at a time

// A dropped file goes where its kind belongs.
export async function attach(files, kind) {
  for (const file of files) {
    const suffix = file.name.toLowerCase().replace(/.*\./, ".");
    await upload(`letter/${kind ?? Object.keys(KINDS).find((one) => KINDS[one].split(",").includes(suffix)) ?? "background"}`, file);
  }
}

function attachment(kind) {
  const held = state.attached[kind];
  if (!held) return picker(t(`attach.${kind}`), (files) => attach(files, kind), { accept: KINDS[kind] });
  return html`<p class="attached">${held.name} <button @click=${once(() => change("DELETE", `letter/${kind}`))}>${t(`detach.${kind}`)}</button></p>`;
}

const plotter = () => html`
  ${choice("plotter", ["grbl-z", "grbl-servo", "marlin-z", "marlin-servo"])}
  ${choice("origin", ["bottom-left", "top-left", "top-right", "bottom-right", "center"])}
  ${number("feed", "1500")} ${number("pause")} ${area("pen_up", { rows: 1, hint: t("automatic") })} ${area("pen_down", { rows: 1, hint: t("automatic") })}`;

function ink() {
  const { color, output } = state.settings;
  return html`
    ${choice("pen", ["gel", "ballpoint", "fountain", "pencil"])}
    <label class="field"><span>${t("field.color")}</span><input type="color" .value=${color || "#1b2447"} @input=${(event) => set({ color: event.target.value })}></label>
    ${color ? html`<button class="wide" @click=${() => set({ color: "" })}>${t("letter.own.color")}</button>` : nothing}
    ${["pdf", "png"].includes(output) ? tick("scanned") : nothing}`;
}

function form() {
  const { paper, output, seed } = state.settings;
  return html`
    ${state.attached.document ? nothing : html`${area("letter", { rows: 7, most: 100000, hint: t("letter.hint") })}${tick("markdown")}`}
    <div class="actions small">${attachment("document")}</div>
    <div class="fields">
      ${choice("ruling", ["plain", "ruled", "xinzhi", "squared", "tian", "mi", "zuowen"])} ${choice("vertical", [false, true])}
      ${choice("paper", ["a4", "a5", "a3", "letter", "custom"])} ${paper === "custom" ? text("custom_paper") : nothing} ${number("size")}
    </div>
    <details><summary>${t("letter.layout")}</summary>
      <div class="fields">${text("margin")} ${number("pitch")} ${number("spacing", "0")} ${number("indent")}</div>
      <div class="actions small">${attachment("background")}</div>
    </details>
    <details><summary>${t("letter.ink")}</summary>
      <div class="fields">${look()} ${ink()}</div>
      <div class="actions small"><button @click=${() => set({ seed: seed + 1 })}>${t("letter.seed")}</button></div>
    </details>
    <details><summary>${t("letter.merge")}</summary><p class="hint">${t("letter.merge.hint")}</p><div class="actions small">${attachment("fields")}</div></details>
    <div class="fields">${choice("output", ["pdf", "png", "svg", "film", "paths", "gcode"])} ${output === "gcode" ? plotter() : nothing}</div>
    <div class="actions">${starter("letter", t("letter.make"), state.made.letter?.changed.length !== 0)}</div>
    ${progress("letter")}`;
}

const findings = ({ missing, notes }) => html`${offerToWrite([...missing])}${notes.map((note) => html`<p class="hint">${sentence(note)}</p>`)}`;

export function letter() {
  const made = state.made.letter;
  return html`
    <h1>${t("letter.title")}</h1>
    ${isEmpty() ? nothingYet() : form()}
    ${made ? html`<div id="made"><h2>${t("letter.made", made.pages)}</h2>${download("letter")}${findings(made)}</div>` : nothing}`;
}

const pagesOf = following(async () => {
  await new Promise((go) => setTimeout(go, PAUSE));
  await saved();
  return ask("POST", "letter/preview");
});

export function letterPreview() {
  if (isEmpty()) return nothing;
  const settings = Object.entries(state.settings).filter(([name]) => !OTHER_SCREENS.includes(name));
  const { value, failure, isLoading } = pagesOf(settings, state.attached, state.stamp);
  return html`<aside aria-label=${t("letter.preview")}>
    <div class="heading"><h2>${t("letter.preview")}</h2><span class="hint">${isLoading ? t("letter.drawing") : nothing}</span></div>
    ${failure ? html`<p class="error" role="alert">${describe(failure)}</p>` : value ? findings(value) : nothing}
    ${value?.is_cut ? html`<p class="hint">${t("letter.cut")}</p>` : nothing}
    <div id="pages" class=${failure ? "outdated" : ""} tabindex="0" role="group" aria-label=${t("letter.preview")} aria-busy=${isLoading}>
      ${value?.pictures.map((src, at) => html`<img src=${src} alt=${t("letter.page", at + 1)}>`)}
      ${value && !value.pictures.length ? html`<p class="hint">${t("letter.blank")}</p>` : nothing}
    </div>
  </aside>`;
}
