// The whole page is a function of the state, and lit-html patches what differs. It only ever sets text as text.
import { render } from "./lit-html/lit-html.js";

export { html, noChange, nothing } from "./lit-html/lit-html.js";
export { live } from "./lit-html/directives/live.js";
export { repeat } from "./lit-html/directives/repeat.js";

let page = null;
let isDue = false;

export function show(template) {
  page = template;
  redraw();
}

// Call it after changing any state.
export function redraw() {
  if (isDue || !page) return;
  isDue = true;
  queueMicrotask(() => {
    isDue = false;
    render(page(), document.body);
  });
}
