// Writing on screen: samples, one after another, and the pad that recognizes.
import { Pad } from "./pad.js";
import { $, ask, change, make, on, toast } from "./page.js";
import { said, t } from "./words.js";

const skipped = new Set();
let queue = [];
let saving = false;

const pad = new Pad($("pad"), () => ($("save").disabled = $("unstroke").disabled = !pad.strokes.length));
pad.replace([]);

export function askFor(char) {
  $("prompt").value = char;
  pad.replace([]);
  showQueue();
}

function showQueue() {
  queue = queue.filter((char) => !skipped.has(char) && char !== $("prompt").value);
  $("coming").textContent = t("write.coming", queue.slice(0, 6).join(" "));
}

async function plan() {
  if (location.hash !== "#write") return;
  queue = [...(await ask("GET", `next?traditional=${$("script").value}`)).chars];
  showQueue();
  if (!$("prompt").value) $("prompt").value = queue[0] ?? "";
  showQueue();
}

$("save").onclick = async () => {
  if (saving) return;
  saving = true;
  // The strokes stay on the pad until they are safe in the file.
  const body = { label: $("prompt").value.trim(), strokes: pad.strokes };
  const saved = await change("POST", "samples", body).finally(() => (saving = false));
  if (saved.doubt) {
    const keep = () => change("PUT", `samples/${saved.key}`, { label: saved.label });
    toast(t("write.doubt", saved.label, said(saved.doubt)), t("keep"), keep);
  }
  askFor(queue.shift() ?? "");
};
$("skip").onclick = () => {
  skipped.add($("prompt").value);
  askFor(queue.shift() ?? "");
};
$("unstroke").onclick = () => pad.undo();
$("prompt").onfocus = (event) => event.target.select();
$("script").onchange = () => askFor("");
on("step", plan);
on("samples", () => setTimeout(plan, 600)); // after the preview, which matters more

let asked = 0;
const reader = new Pad($("reader"), async () => {
  const mine = ++asked;
  const { candidates = [], scores } = reader.strokes.length ? await ask("POST", "recognize", { strokes: reader.strokes }) : {};
  const rows = candidates.map((char, at) => make("li", {}, make("span", {}, char), make("small", {}, `${Math.round(100 * scores[at])}%`)));
  if (mine === asked) $("candidates").replaceChildren(...rows);
});
$("unread").onclick = () => reader.undo();
$("wipe").onclick = () => reader.replace([]);
