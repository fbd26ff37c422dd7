// Making the font, typing in it and downloading it.
import { area, choice, download, isEmpty, look, nothingYet, once, progress, start, starter, text } from "../controls.js";
import { offerToWrite } from "../preview.js";
import { ask, following, set, state } from "../server.js";
import { html, nothing } from "../view.js";
import { t } from "../words.js";

const face = following(async (id) => {
  const loaded = await new FontFace("mine", `url(api/made/font?${id})`).load();
  document.fonts.clear();
  document.fonts.add(loaded);
});
const lackingOf = following((text) => ask("POST", "font/lacking", { text }));

function add(chars) {
  set({ include: [...new Set([...state.settings.include, ...chars])].join("") });
  return start("font");
}

function made({ id, family, characters, left_out: leftOut }) {
  face(id);
  const { composable = [], unknown = [] } = lackingOf(state.settings.typing + leftOut.slice(0, 40), id, state.stamp).value ?? {};
  return html`<div id="made">
    <h2>${t("font.made", family, characters)}</h2>
    ${download("font")}
    <p class="hint">${t("font.install")}</p>
    ${area("typing", { rows: 3, most: 1900 })}
    ${composable.length ? html`<p class="warning lacking">${t("lacking.composable", composable.join(" "))}
      <button @click=${once(() => add(composable))}>${t("lacking.add")}</button></p>` : nothing}
    ${offerToWrite(unknown)}
  </div>`;
}

export function font() {
  const last = state.made.font;
  return html`
    <h1>${t("font.title")}</h1>
    ${isEmpty() ? nothingYet() : html`
      <div class="fields">
        ${look()} ${text("name", { hint: t("font.mine") })} ${choice("charset", ["auto", "standard", "big5", "all", "gbk"])}
        ${text("include", { most: 2000 })} ${choice("variants", [1, 2, 3, 4], (count) => t(count > 1 ? "font.variants" : "font.variant", count))}
      </div>
      <div class="actions">${starter("font", t(last ? "font.again" : "font.make"), !last || last.changed.length > 0)}</div>
      ${progress("font")}`}
    ${last ? made(last) : nothing}`;
}
