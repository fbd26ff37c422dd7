// One sample, with all that can be done to it.
import { once } from "./controls.js";
import { notify } from "./overlays.js";
import { change } from "./server.js";
import { html, nothing } from "./view.js";
import { said, t } from "./words.js";

export function sampleCard({ key, label, doubt, state: standing }) {
  const isReplaced = standing === "replaced";
  const relabel = (to) => change("PUT", `samples/${key}`, { label: to });
  const typed = ({ target }) => relabel(target.value).catch((failure) => ((target.value = label), Promise.reject(failure)));
  async function remove() {
    await change("DELETE", `samples/${key}`);
    notify(() => html`${t("removed", label)} <button @click=${() => (notify(null), change("POST", "undo"))}>${t("undo")}</button>`);
  }
  return html`<li class=${doubt ? "doubted" : isReplaced ? "replaced" : ""}>
    <img loading="lazy" src="api/samples/${key}.png" alt=${label}>
    <input lang="zh" aria-label=${t("field.label")} ?disabled=${standing === "chosen"} .value=${label} @focus=${(event) => event.target.select()} @change=${typed}>
    <button class="remove" aria-label=${t("remove", label)} title=${t("remove", label)} @click=${once(remove)}>×</button>
    ${standing === "in use" ? nothing : html`<p>${doubt ? said(doubt) : t(isReplaced ? "replaced" : "chosen")}</p>`}
    ${doubt || isReplaced ? html`<button class="keep" @click=${once(() => relabel(label))}>${t(doubt ? "keep" : "use")}</button>` : nothing}
  </li>`;
}
