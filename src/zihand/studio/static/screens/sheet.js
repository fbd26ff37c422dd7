// Getting the sheet to print.
import { choice, number, once, script, text } from "../controls.js";
import { request, saved, state } from "../server.js";
import { html, nothing } from "../view.js";
import { t } from "../words.js";

async function get() {
  await saved();
  const href = URL.createObjectURL(await (await request("GET", "sheet")).blob());
  Object.assign(document.createElement("a"), { href, download: "zihand-sheet.pdf" }).click();
}

export const sheet = () => html`
  <h1>${t("sheet.title")}</h1>
  <p>${t("sheet.lead")}</p>
  <div class="fields">
    ${script()} ${choice("sheet_paper", ["a4", "letter"], (one) => t(`choice.paper.${one}`))}
    ${state.settings.chars.trim() ? nothing : number("count", "")} ${text("chars", { most: 1000, kind: "wide" })}
  </div>
  <div class="actions">
    <button class="primary" @click=${once(get)}>${t("sheet.get")}</button><a href="#photos" class="button">${t("sheet.next")}</a>
  </div>
  <p class="hint">${t("sheet.no")} <a href="#write">${t("to.write")}</a></p>`;
