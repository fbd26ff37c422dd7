// Checking the samples: the doubtful first.
import { nothingYet, undo } from "../controls.js";
import { sampleCard } from "../sample-card.js";
import { state } from "../server.js";
import { html, repeat } from "../view.js";
import { t } from "../words.js";

const cards = (samples) => repeat(samples, (one) => one.key, sampleCard);

export function check() {
  const doubtful = state.samples.filter((one) => one.doubt);
  return html`
    <div class="heading"><h1>${t("check.title")}</h1>${undo()}</div>
    ${state.samples.length ? html`
      <p>${t(doubtful.length ? "check.doubts" : "check.fine")}</p>
      <ul id="doubtful" class="samples large">${cards(doubtful)}</ul>
      <div class="actions"><a href="#font" class="button primary">${t("to.font")}</a><a href="#proof" class="button">${t("to.proof")}</a></div>
      <ul id="accepted" class="samples">${cards(state.samples.filter((one) => !one.doubt))}</ul>` : nothingYet()}`;
}
