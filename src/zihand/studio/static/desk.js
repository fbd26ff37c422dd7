// Writing on screen: what is asked for, the ink on the pad, and the characters on their way to the server.
// It outlives a reload, and ink is dropped only once the server has it.
import { ask, refresh } from "./server.js";
import { redraw } from "./view.js";

// `wanted` were asked for by name, from the screen `back`. `last` is what became of the last one that was sent.
export const desk = { prompt: "", strokes: [], wanted: [], back: "", outbox: [], done: "", last: null };
Object.assign(desk, JSON.parse(sessionStorage.desk ?? "{}"));

export function update(changes) {
  sessionStorage.desk = JSON.stringify(Object.assign(desk, changes));
  redraw();
}

export function askFor([prompt, ...wanted]) {
  update({ prompt, wanted, strokes: [], last: null, back: location.hash === "#write" ? desk.back : location.hash });
  location.hash = "write";
}

let isSending = false;

export async function send() {
  if (isSending) return;
  isSending = true;
  try {
    while (desk.outbox.length) {
      const [ink] = desk.outbox;
      const last = await ask("POST", "samples", ink).catch((failure) => {
        if (failure.isLost) throw failure;
        return { ...ink, failure: { worded: failure.worded, message: failure.message } };
      });
      await refresh();
      update({ last, outbox: desk.outbox.slice(1) });
    }
  } finally {
    isSending = false;
  }
}

addEventListener("server-back", send);
