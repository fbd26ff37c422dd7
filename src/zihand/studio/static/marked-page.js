// A photo with a box around each character, in the colour of what became of it. A line or a cell opens to be mended.
import { askFor } from "./desk.js";
import { closeDialog, notify, openDialog } from "./overlays.js";
import { sampleCard } from "./sample-card.js";
import { change, state } from "./server.js";
import { html, nothing } from "./view.js";
import { t } from "./words.js";

const UNREAD = "□";
const LABEL = 0.4; // of a character's height
const OUTCOMES = ["taken", "aside", "missed"];
const percent = (part, whole) => `${(100 * part) / whole}%`;

// Marks as they stand now: a sample may have been relabelled or removed since its page was read.
export function standing(lines) {
  const samples = new Map(state.samples.map((one) => [one.key, one]));
  return lines.map((line) => line.map((mark) => {
    const sample = samples.get(mark.key);
    return { ...mark, sample, char: sample?.label ?? mark.char, outcome: !sample ? "missed" : sample.doubt ? "aside" : "taken" };
  }));
}

export const legend = (marks) => html`<p class="legend">${OUTCOMES.map((outcome) =>
  html`<span class=${outcome}>${t(`legend.${outcome}`, marks.filter((mark) => mark.outcome === outcome).length)}</span>`)}</p>`;

function around(marks) {
  const [left, top] = ["left", "top"].map((side) => Math.min(...marks.map((mark) => mark[side])));
  const width = Math.max(...marks.map((mark) => mark.left + mark.width)) - left;
  return { left, top, width, height: Math.max(...marks.map((mark) => mark.top + mark.height)) - top };
}

const textOf = (line) => line.map((mark) => mark.char || UNREAD).join("");

function mendLine(path, picture, [width, height], line) {
  const side = Math.max(...line.map((mark) => Math.max(mark.width, mark.height)));
  const cut = (mark) => html`<li class=${mark.outcome}>
    <svg aria-hidden="true" viewBox="${mark.left + (mark.width - side) / 2} ${mark.top + (mark.height - side) / 2} ${side} ${side}">
      <svg x=${mark.left} y=${mark.top} width=${mark.width} height=${mark.height} viewBox="${mark.left} ${mark.top} ${mark.width} ${mark.height}">
        <image href=${picture} width=${width} height=${height}/></svg></svg>${mark.char || UNREAD}</li>`;
  async function submit(event) {
    event.preventDefault();
    const { taken, removed, unusable } = await change("PUT", path, { text: event.target.elements.line.value });
    closeDialog();
    notify(() => html`${taken ? t("line.taken", taken) : ""} ${removed ? t("line.removed", removed) : ""}
      ${unusable ? html`${t("line.unusable", unusable)} <button @click=${() => askFor([...new Set(unusable)])}>${t("lacking.write")}</button>` : nothing}
      ${taken || removed || unusable ? nothing : t("line.same")}`);
  }
  openDialog(() => t("line.title"), () => html`
    <ul class="cuts" lang="zh">${line.map(cut)}</ul>
    <form @submit=${submit}>
      <label class="field"><span>${t("line.text")}</span><input name="line" lang="zh" autofocus autocomplete="off" maxlength="2000" .value=${textOf(line)}></label>
      <p class="hint">${t("line.hint")}</p>
      <button class="primary">${t("line.save")}</button>
    </form>`);
}

function mendCell({ key }) {
  openDialog(() => t("cell.title"), () => {
    const sample = state.samples.find((one) => one.key === key);
    return sample ? html`<ul class="samples large">${sampleCard(sample)}</ul>
      <button @click=${() => (closeDialog(), askFor([sample.label]))}>${t("write.again")}</button>` : html`<p>${t("cell.gone")}</p>`;
  });
}

export function markedPage(photo, page, number) {
  const [path, [width, height], lines] = [`photos/${photo.id}/${number}`, page.size, standing(page.lines)];
  const side = lines.flat().reduce((sum, mark, _, all) => sum + mark.height / all.length, 0);
  const picture = `api/${path}.jpg?${photo.read}`;
  const place = (box) => `left:${percent(box.left, width)};top:${percent(box.top, height)};width:${percent(box.width, width)};height:${percent(box.height, height)}`;
  const box = (mark) => html`<span class="mark ${mark.outcome}" .style=${place(mark)}>${page.is_sheet ? nothing : html`<b>${mark.char}</b>`}</span>`;
  const cell = (mark) => html`<button .style=${place(mark)} aria-label=${t("cell.name", mark.char)} @click=${() => mendCell(mark)}></button>`;
  const row = (line, at) => html`
    <button .style=${place(around(line))} aria-label=${t("line.name", at + 1, textOf(line))} @click=${() => mendLine(`${path}/${at}`, picture, page.size, line)}></button>`;
  return html`
    <div class="marked">
      <img src=${picture} width=${width} height=${height} alt=${t("photos.read")}>
      <div aria-hidden="true" lang="zh" .style=${`font-size:${(LABEL * side * 100) / width}cqw`}>${lines.flat().map(box)}</div>
      ${page.is_sheet ? lines.flat().filter((mark) => mark.outcome === "aside").map(cell) : lines.map(row)}
    </div>`;
}
