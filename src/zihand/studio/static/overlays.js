// What lies over a screen: a notice, or a dialog.
import { Failure } from "./server.js";
import { html, nothing, redraw } from "./view.js";
import { describe, t } from "./words.js";

let [notice, dialog, timer] = [null, null, 0];

// `words` is a function, so that it follows the language. An error stays until it is closed or the user goes on.
export function notify(words, isError = false) {
  notice = words && { words, isError };
  clearTimeout(timer);
  if (words && !isError) timer = setTimeout(notify, 8000, null);
  redraw();
}

// A failed request is thrown, and so shown: whatever was to follow it must not happen.
addEventListener("unhandledrejection", (event) => {
  if (!(event.reason instanceof Failure)) return;
  event.preventDefault();
  if (!event.reason.isLost) notify(() => describe(event.reason), true);
});
addEventListener("click", () => notice?.isError && notify(null), { capture: true });

export function openDialog(title, content) {
  dialog = { title, content };
  notify(null);
  queueMicrotask(() => document.querySelector("dialog").showModal());
}

export const closeDialog = () => document.querySelector("dialog").close();

const noticeView = () => html`<div role="status">${notice ? html`
  <div id="notice" class=${notice.isError ? "error" : ""}>
    <span>${notice.words()}</span><button aria-label=${t("close")} @click=${() => notify(null)}>×</button>
  </div>` : nothing}</div>`;

export const overlays = () => html`
  ${dialog ? nothing : noticeView()}
  <dialog aria-labelledby="dialog-title" @close=${(event) => event.target.open || ((dialog = null), redraw())}>${dialog ? html`
    <div class="heading"><h2 id="dialog-title">${dialog.title()}</h2><button @click=${closeDialog}>${t("close")}</button></div>
    ${dialog.content()} ${noticeView()}` : nothing}
  </dialog>`;
