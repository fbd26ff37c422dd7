// The frame of the page, and which screen is in it.
import { send } from "./desk.js";
import { notify, overlays } from "./overlays.js";
import { preview } from "./preview.js";
import { check } from "./screens/check.js";
import { font } from "./screens/font.js";
import { attach, letter, letterPreview } from "./screens/letter.js";
import { addPhotos, photos } from "./screens/photos.js";
import { proof } from "./screens/proof.js";
import { recognize, recognizePhoto } from "./screens/recognize.js";
import { sheet } from "./screens/sheet.js";
import { write } from "./screens/write.js";
import { refresh, set, state, watch } from "./server.js";
import { html, nothing, show } from "./view.js";
import { describe, language, t } from "./words.js";

const STEPS = { sheet, photos, write, check, proof, font, letter };
const SCREENS = { ...STEPS, recognize };
const BESIDE = { letter: letterPreview, recognize: () => nothing };
const TAKES_FILES = { letter: attach, recognize: recognizePhoto };

const current = () => Object.keys(SCREENS).find((name) => `#${name}` === location.hash) ?? "sheet";

function link(name) {
  const doubts = name === "check" && state.samples.filter((one) => one.doubt).length;
  return html`<a href="#${name}" aria-current=${name === current() ? "page" : nothing}>${t(`nav.${name}`)}${doubts ? html`<i>${doubts}</i>` : nothing}</a>`;
}

function page() {
  const name = current();
  document.documentElement.lang = language();
  document.title = `${t(`nav.${name}`)} · zihand`;
  return html`
    <header>
      <a class="brand" href="#sheet"><img src="icon.svg" alt="">zihand</a>
      <nav>${Object.keys(STEPS).map(link)}</nav>
      <div class="tools">${link("recognize")}<button @click=${() => set({ language: language() === "zh" ? "en" : "zh" })}>${t("language")}</button></div>
    </header>
    ${state.lost ? html`<p id="lost" role="alert">${describe(state.lost)}</p>` : nothing}
    ${state.settings ? html`<main class=${name}><section id="screen" tabindex="-1">${SCREENS[name]()}</section>${(BESIDE[name] ?? preview)()}</main>` : nothing}
    ${overlays()}`;
}

onhashchange = () => {
  document.querySelector("dialog").close();
  notify(null);
  scrollTo(0, 0);
  document.getElementById("screen")?.focus({ preventScroll: true });
};

// Anywhere on the page, or a near miss would make the browser leave it to show the file.
document.addEventListener("dragover", (event) => event.dataTransfer.types.includes("Files") && event.preventDefault());
document.ondrop = (event) => {
  if (!event.dataTransfer.files.length) return;
  event.preventDefault();
  (TAKES_FILES[current()] ?? addPhotos)([...event.dataTransfer.files]);
};

await refresh();
if (state.settings && !state.settings.language) set({ language: language() });
if (!location.hash && state.samples.length) history.replaceState(null, "", state.made.font ? "#font" : "#check");
show(page);
watch();
send();
