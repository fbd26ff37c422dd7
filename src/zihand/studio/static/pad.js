// A square to write in with a mouse, a finger or a stylus. Strokes are lists of [x, y, pressure], 1000 units across.
const SIDE = 1000;
const PALM = 45; // pixels; a broader touch is the side of a hand
const PEN_NEAR = 5000; // milliseconds after a stylus was seen during which any touch is a palm

let penSeen = -Infinity;

export class Pad {
  strokes = [];
  #pointer = null;
  #touched = new WeakSet();

  constructor(canvas, onchange) {
    Object.assign(this, { canvas, onchange });
    canvas.width = canvas.height = SIDE;
    canvas.onpointerdown = (event) => this.#down(event);
    canvas.onpointermove = (event) => this.#move(event);
    canvas.onpointerup = canvas.onpointercancel = (event) => this.#up(event);
    canvas.oncontextmenu = (event) => event.preventDefault();
    this.#draw();
  }

  undo() {
    this.replace(this.strokes.slice(0, -1));
  }

  replace(strokes) {
    this.strokes = strokes;
    this.#pointer = null;
    this.#draw();
    this.onchange();
  }

  #down(event) {
    if (event.pointerType === "pen") {
      penSeen = event.timeStamp;
      // A hand often lands before its stylus does.
      if (this.#pointer !== null && this.#touched.has(this.strokes.at(-1))) this.undo();
    }
    const isPalm = event.pointerType === "touch" && (Math.max(event.width, event.height) > PALM || event.timeStamp - penSeen < PEN_NEAR);
    if (isPalm || this.#pointer !== null || event.button !== 0) return;
    this.#pointer = event.pointerId;
    this.canvas.setPointerCapture(event.pointerId);
    this.strokes.push([this.#point(event)]);
    if (event.pointerType === "touch") this.#touched.add(this.strokes.at(-1));
    this.#draw();
  }

  #move(event) {
    if (event.pointerType === "pen") penSeen = event.timeStamp;
    if (event.pointerId !== this.#pointer) return;
    const moves = event.getCoalescedEvents?.() ?? [];
    this.strokes.at(-1).push(...(moves.length ? moves : [event]).map((move) => this.#point(move)));
    this.#draw();
  }

  #up(event) {
    if (event.pointerId !== this.#pointer) return;
    if (event.type === "pointercancel") this.undo();
    else this.replace(this.strokes);
  }

  #point(event) {
    const box = this.canvas.getBoundingClientRect();
    const inside = (share) => Math.round(Math.min(Math.max(share, -0.2), 1.2) * SIDE * 10) / 10;
    const pressure = event.pointerType === "pen" ? Math.round(event.pressure * 100) / 100 : 0.5;
    return [inside((event.clientX - box.left) / box.width), inside((event.clientY - box.top) / box.height), pressure];
  }

  #draw() {
    const pen = this.canvas.getContext("2d");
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
    for (const stroke of this.strokes) stroke.forEach((point, at) => line(stroke[at - 1] ?? point, point, 43 * (point[2] + 0.25)));
  }
}
