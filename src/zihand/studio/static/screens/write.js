// Writing samples on screen, one after another.
import { once, script } from "../controls.js";
import { askFor, desk, send, update } from "../desk.js";
import { Pad } from "../pad.js";
import { ask, change, following, saved, set, state } from "../server.js";
import { html, live, nothing } from "../view.js";
import { describe, said, t } from "../words.js";

const MOST_SKIPPED = 300; // that are remembered
const AFTER_PREVIEW = 500; // milliseconds by which planning waits, since the preview matters more

const pad = new Pad((strokes) => update({ strokes }));
const plan = following(async () => {
  if (desk.prompt) await new Promise((go) => setTimeout(go, AFTER_PREVIEW));
  await saved();
  return (await ask("GET", "next")).chars;
});

function coming() {
  const { traditional, skipped } = state.settings;
  const { value, inputs } = plan(traditional, skipped, state.stamp);
  const planned = inputs?.[0] === traditional ? value.filter((char) => !(skipped + desk.done + desk.prompt).includes(char)) : [];
  return [...new Set([...desk.wanted, ...planned])];
}

// Several characters may have been typed, to be written in turn.
const asked = () => [...desk.prompt.replace(/\s/g, "")];

function next(changes) {
  const [prompt = "", ...wanted] = [...asked().slice(1), ...desk.wanted];
  update({ prompt, wanted, strokes: [], ...changes });
}

// The pad is free at once, so that the next character can begin while this one is saved.
function save() {
  const [label] = asked();
  if (!label || !desk.strokes.length) return;
  next({ outbox: [...desk.outbox, { label, strokes: desk.strokes }], done: desk.done.slice(-100) + label });
  return send();
}

function skip() {
  set({ skipped: [...state.settings.skipped, ...asked().slice(0, 1)].slice(-MOST_SKIPPED).join("") });
  next();
}

function outcome() {
  if (desk.outbox.length) return t(state.lost ? "write.kept" : "write.saving", desk.outbox.map((one) => one.label).join(" "));
  if (!desk.last) return nothing;
  const { key, label, strokes, failure } = desk.last;
  const button = (words, action) => html`<button @click=${once(action)}>${words}</button>`;
  if (failure) return html`<span class="error">${describe(failure)}</span>${button(t("write.return"), () => update({ prompt: label, strokes, last: null }))}`;
  const sample = state.samples.find((one) => one.key === key);
  const again = button(t("write.again"), () => askFor([label, ...asked(), ...desk.wanted]));
  if (!sample?.doubt) return sample ? html`<span>${t("write.saved", sample.label)}</span>${again}` : nothing;
  const isChosen = state.samples.some((one) => one.label === label && one.state === "chosen");
  return html`<span class="warning">${t(isChosen ? "write.doubt.chosen" : "write.doubt", label, said(sample.doubt))}</span>
    ${button(t("keep"), () => change("PUT", `samples/${key}`, { label }))}${again}`;
}

export function write() {
  if (!desk.prompt && document.activeElement?.id !== "prompt") desk.prompt = coming()[0] ?? "";
  return html`
    <div class="ask">
      <input id="prompt" lang="zh" aria-label=${t("write.prompt")} autocomplete="off" maxlength="100" .value=${live(desk.prompt)}
        @focus=${(event) => event.target.select()} @input=${(event) => update({ prompt: event.target.value })} @blur=${() => update({})}>
      <div><h1>${t("write.title")}</h1><p id="coming">${t("write.coming", [...asked().slice(1), ...coming()].slice(0, 6).join(" "))}</p></div>
    </div>
    ${pad.show(desk.strokes)}
    <div class="actions centred">
      ${pad.buttons()}<button id="skip" @click=${skip}>${t("write.skip")}</button>
      <button id="save" class="primary" aria-disabled=${!desk.strokes.length || !asked().length} @click=${save}>${t("write.save")}</button>
    </div>
    <div id="outcome" class="small" role="status">${outcome()}</div>
    <div class="foot">
      <div @change=${() => desk.strokes.length || update({ prompt: "" })}>${script()}</div>
      ${desk.back ? html`<a class="button" href=${desk.back} @click=${() => update({ back: "" })}>${t("write.back")}</a>` : html`<a class="button" href="#check">${t("to.check")}</a>`}
    </div>`;
}
