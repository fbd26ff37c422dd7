// Proofreading: the composed characters, and the parts in them, that are least certain.
import { isEmpty, nothingYet, once, progress, starter, undo } from "../controls.js";
import { askFor } from "../desk.js";
import { drawing, glyphSource, offerVersions } from "../preview.js";
import { change, state } from "../server.js";
import { html, nothing } from "../view.js";
import { said, t } from "../words.js";

const glyphsOf = glyphSource();

function findings({ composed, glyphs, parts }) {
  const drawn = glyphsOf([...glyphs.map((one) => one.char), ...parts.map((one) => one.examples)].join("")).value ?? {};
  const own = new Set(state.samples.filter((one) => !one.doubt).map((one) => one.label));
  const tile = (char, why) => html`<li><button class=${own.has(char) ? "mended" : ""} @click=${() => offerVersions(char, true)}>
    <span class="ink">${drawn[char] ? drawing(drawn[char]) : nothing}</span><b lang="zh">${char}</b>
    ${why ? html`<small>${own.has(char) ? t("proof.mended") : said(why)}</small>` : nothing}</button></li>`;
  function row({ part, sample, uses, examples, instead }) {
    const keys = state.samples.filter((one) => one.label === sample && one.state !== "chosen").map((one) => one.key);
    return html`<li>
      <p>${t("proof.part", part, sample, uses)}</p>
      <ul class="tiles few">${[...examples].map((char) => tile(char))}</ul>
      <div class="actions small">
        ${own.has(instead) ? nothing : html`<button @click=${() => askFor([instead])}>${t("proof.write", instead)}</button>`}
        ${keys.length ? html`<button @click=${() => askFor([sample])}>${t("proof.rewrite", sample)}</button>
          <button @click=${once(() => change("DELETE", `samples/${keys}`))}>${t("proof.remove", sample)}</button>` : html`<span class="hint">${t("removed", sample)}</span>`}
      </div>
    </li>`;
  }
  return html`
    <h2>${t("proof.glyphs", composed)}</h2>
    <ul id="uncertain" class="tiles">${glyphs.map(({ char, why }) => tile(char, why))}</ul>
    ${parts.length ? html`<h2>${t("proof.parts")}</h2><ul id="parts">${parts.map(row)}</ul>` : nothing}`;
}

export function proof() {
  const made = state.made.proof;
  return html`
    <div class="heading"><h1>${t("proof.title")}</h1>${undo()}</div>
    ${isEmpty() ? nothingYet() : html`
      <p>${t("proof.lead")}</p>
      <div class="actions">
        ${!made || made.changed.length ? starter("proof", t(made ? "proof.again" : "proof.start"), !made) : nothing}
        <a href="#font" class="button ${made ? "primary" : ""}">${t("to.font")}</a>
      </div>
      ${progress("proof")} ${made ? findings(made) : nothing}`}`;
}
