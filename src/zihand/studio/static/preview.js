// The text that takes on the user's hand, and choosing among a character's versions.
import { $, ask, change, make, on, state } from "./page.js";
import { askFor } from "./screen.js";
import { t } from "./words.js";

const FEW = 20;
let asked = 0;

function drawing({ path, advance }) {
  const [svg, outline] = ["svg", "path"].map((tag) => document.createElementNS("http://www.w3.org/2000/svg", tag));
  svg.setAttribute("viewBox", `0 0 ${advance} 1`);
  svg.setAttribute("width", `${advance}em`);
  outline.setAttribute("d", path);
  svg.append(outline);
  return svg;
}

async function offerVersions(char) {
  const { stamp, versions } = await ask("GET", `versions?char=${encodeURIComponent(char)}`);
  const buttons = versions.map((glyph, version) => {
    const onclick = () => ($("versions").close(), change("POST", "chosen", { char, version, stamp }));
    return make("button", { onclick, ariaLabel: t("version", version + 1) }, drawing(glyph));
  });
  $("choices").replaceChildren(...buttons);
  $("myself").onclick = () => {
    $("versions").close();
    askFor(char);
    location.hash = "write";
  };
  $("versions").showModal();
}

async function show() {
  const written = new Set(state.samples.filter((one) => one.state === "in use").map((one) => one.label)).size;
  $("count").textContent = t("preview.count", written);
  $("enough").value = written;
  $("preview-hint").textContent = t(written >= FEW ? "preview.click" : written ? "preview.few" : "preview.none");
  $("private").textContent = t("private", state.file);

  const [mine, text] = [++asked, $("text").value];
  const glyphs = await ask("POST", "glyphs", { text });
  if (mine !== asked) return;
  const nodes = [...text].map((char) => {
    if (char === "\n") return make("br");
    if (!Object.hasOwn(glyphs, char)) return make("span", { className: "absent" }, char);
    const properties = glyphs[char].hanzi ? { onclick: () => offerVersions(char) } : {};
    return make(glyphs[char].hanzi ? "button" : "span", { ariaLabel: char, ...properties }, drawing(glyphs[char]));
  });
  $("preview").replaceChildren(...nodes);
}

$("text").oninput = show;
on("samples", show);
