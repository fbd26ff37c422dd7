// Text in the user's hand as it is now, and choosing among a character's versions.
import { area, once } from "./controls.js";
import { askFor } from "./desk.js";
import { closeDialog, openDialog } from "./overlays.js";
import { ask, change, following, state } from "./server.js";
import { html, nothing } from "./view.js";
import { describe, t } from "./words.js";

const [FEW, ENOUGH] = [20, 200];

// A function from a text to its glyphs, which follows the samples and the sliders.
export function glyphSource() {
  const glyphs = following((text, neatness, weight) => ask("POST", "glyphs", { text, neatness, weight }));
  return (text) => glyphs(text, state.settings.neatness, state.settings.weight, state.stamp);
}

export const drawing = ({ path, advance }) =>
  html`<svg class="glyph" aria-hidden="true" viewBox="0 0 ${advance} 1" width="${advance}em"><path d=${path}/></svg>`;

export const offerToWrite = (chars) => chars.length ? html`
  <p class="warning lacking">${t("lacking.unknown", chars.join(" "))} <button @click=${() => askFor(chars)}>${t("lacking.write")}</button></p>` : nothing;

const versionsOf = following((char, neatness) => ask("POST", "versions", { char, neatness }));

// With `mayKeep`, picking the one in use is a decision too, which later samples do not undo.
export function offerVersions(char, mayKeep = false) {
  openDialog(() => t("versions.title", char), () => {
    const { neatness } = state.settings;
    const { value, failure, isLoading } = versionsOf(char, neatness, state.stamp);
    const choose = (version) => once(() => {
      closeDialog();
      if (version || mayKeep) return change("POST", "chosen", { char, version, neatness, stamp: value.stamp });
    });
    const button = (glyph, version) => html`
      <button aria-label=${version ? t("version", version + 1) : t("version.current")} aria-pressed=${!version} @click=${choose(version)}>
        ${drawing(glyph)}<small>${version ? "" : t("version.current")}</small></button>`;
    return html`
      <div id="choices" aria-busy=${isLoading}>${isLoading ? nothing : failure ? describe(failure) : value?.versions.map(button)}</div>
      <div class="actions"><button class="primary" @click=${() => (closeDialog(), askFor([char]))}>${t("versions.myself")}</button></div>`;
  });
}

const glyphsOf = glyphSource();

export function preview() {
  const text = state.settings.preview;
  const { value, inputs, isLoading } = glyphsOf(text);
  const glyphs = new Map(Object.entries(value ?? {}));
  const written = new Set(state.samples.filter((one) => one.state === "in use").map((one) => one.label)).size;
  const lacking = glyphs.size || written >= FEW ? [...new Set(inputs?.[0])].filter((char) => !glyphs.has(char) && !/[\s\p{C}\p{M}]/u.test(char)) : [];
  function shown(char) {
    const glyph = glyphs.get(char);
    if (char === "\n") return html`<br>`;
    if (!glyph) return html`<span class="absent">${char}</span>`;
    if (!glyph.hanzi) return html`<span>${drawing(glyph)}</span>`;
    return html`<button aria-label=${char} @click=${() => offerVersions(char)}>${drawing(glyph)}</button>`;
  }
  return html`<aside aria-label=${t("preview.title")}>
    <div class="heading"><h2>${t("preview.title")}</h2><span id="count">${t("preview.count", written)}</span></div>
    <progress aria-labelledby="count" max=${ENOUGH} value=${written}></progress>
    <div id="preview" lang="zh" aria-busy=${isLoading}>${[...text].map(shown)}</div>
    <p class="hint">${t(written >= FEW ? "preview.click" : written ? "preview.few" : "preview.none")}</p>
    ${offerToWrite(lacking)} ${area("preview", { most: 400 })}
    <p class="hint">${t("private", state.file)}</p>
  </aside>`;
}
