// A square to write in with a mouse, a finger or a stylus. Strokes are lists of [x, y, pressure], 1000 units across.
import { html } from "./view.js";
import { t } from "./words.js";

const SIDE = 1000;
const PALM = 150; // pixels; a broader touch is the side of a hand. An iPad's fingertip may be 100.
const PEN_NEAR = 5000; // milliseconds after a stylus was seen during which any touch is a palm

let penSeen = -Infinity;

export class Pad {
  #canvas = Object.assign(document.createElement("canvas"), { width: SIDE, height: SIDE, role: "img" });
  #onchange;
  #strokes = [];
  #stroke = null; // the one under the pen: its pointer, whether that is a finger, and its points

  // `onchange` gets the strokes each time that one is finished, undone or cleared.
  constructor(onchange) {
    this.#onchange = onchange;
    const canvas = this.#canvas;
    canvas.onpointerdown = (event) => this.#down(event);
    canvas.onpointermove = (event) => this.#move(event);
    canvas.onpointerup = canvas.onpointercancel = (event) => this.#up(event);
    canvas.oncontextmenu = (event) => event.preventDefault();
    // Else iPadOS's Scribble takes some of a Pencil's strokes for text entry, and the page never hears of them.
    canvas.addEventListener("touchmove", (event) => event.preventDefault(), { passive: false });
  }

  show(strokes) {
    if (strokes !== this.#strokes) {
      this.#strokes = strokes;
      this.#draw();
    }
    this.#canvas.ariaLabel = t("pad");
    return this.#canvas;
  }

  buttons() {
    const isBlank = !this.#strokes.length;
    return html`
      <button aria-disabled=${isBlank} @click=${() => this.#onchange(this.#strokes.slice(0, -1))}>${t("undo.stroke")}</button>
      <button aria-disabled=${isBlank} @click=${() => this.#onchange([])}>${t("clear")}</button>`;
  }

  #down(event) {
    const isFinger = event.pointerType === "touch";
    if (event.pointerType === "pen") {
      penSeen = event.timeStamp;
      if (this.#stroke?.isFinger) this.#stroke = null; // a hand often lands before its stylus does
    }
    const isPalm = isFinger && (Math.max(event.width, event.height) > PALM || event.timeStamp - penSeen < PEN_NEAR);
    if (isPalm || this.#stroke || event.button !== 0) return;
    this.#stroke = { pointer: event.pointerId, isFinger, points: [this.#point(event)] };
    this.#canvas.setPointerCapture(event.pointerId);
    this.#draw();
  }

  #move(event) {
    if (event.pointerType === "pen") penSeen = event.timeStamp;
    if (event.pointerId !== this.#stroke?.pointer) return;
    const moves = event.getCoalescedEvents?.() ?? [];
    this.#stroke.points.push(...(moves.length ? moves : [event]).map((move) => this.#point(move)));
    this.#draw();
  }

  #up(event) {
    if (event.pointerId !== this.#stroke?.pointer) return;
    const { points } = this.#stroke;
    this.#stroke = null;
    this.#onchange(event.type === "pointercancel" ? [...this.#strokes] : [...this.#strokes, points]);
  }

  #point(event) {
    const box = this.#canvas.getBoundingClientRect();
    const inside = (share) => Math.round(Math.min(Math.max(share, -0.2), 1.2) * SIDE * 10) / 10;
    const pressure = event.pointerType === "pen" ? Math.round(event.pressure * 100) / 100 : 0.5;
    return [inside((event.clientX - box.left) / box.width), inside((event.clientY - box.top) / box.height), pressure];
  }

  #draw() {
    const pen = this.#canvas.getContext("2d");
    const line = (from, to, width) => {
      pen.lineWidth = width;
      pen.beginPath();
      pen.moveTo(from[0], from[1]);
      pen.lineTo(to[0] + 0.01, to[1]);
      pen.stroke();
    };
    pen.clearRect(0, 0, SIDE, SIDE);
    pen.lineCap = "round";
    pen.strokeStyle = "#efd3cf";
    pen.setLineDash([14, 16]);
    line([SIDE / 2, 0], [SIDE / 2, SIDE], 3);
    line([0, SIDE / 2], [SIDE, SIDE / 2], 3);
    pen.setLineDash([]);
    pen.strokeStyle = "#1b2447";
    for (const stroke of [...this.#strokes, this.#stroke?.points ?? []]) {
      stroke.forEach((point, at) => line(stroke[at - 1] ?? point, point, 43 * (point[2] + 0.25)));
    }
  }
}
