// Shows one step at a time, and keeps the page in step with the server, which other tabs may change.
import "./font.js";
import "./paper.js";
import "./preview.js";
import "./review.js";
import { $, isBusy, refresh, state, tell } from "./page.js";
import { switchLanguage, translate } from "./words.js";

function showStep() {
  const sections = [...document.querySelectorAll("section")];
  const current = sections.find((section) => `#${section.id}` === location.hash) ?? sections[0];
  for (const section of sections) section.hidden = section !== current;
  for (const link of document.querySelectorAll("nav a")) link.ariaCurrent = link.hash === `#${current.id}` ? "step" : null;
  scrollTo(0, 0);
  tell("step");
}

let idle = 0;

async function watch() {
  if (!document.hidden && (state.jobs.some(isBusy) || idle++ % 6 === 0)) await refresh().catch(() => {});
  setTimeout(watch, 250);
}

$("language").onclick = () => {
  switchLanguage();
  for (const list of document.querySelectorAll(".jobs")) list.replaceChildren();
  for (const name of ["samples", "jobs", "step"]) tell(name);
};
onhashchange = showStep;
translate();
showStep();
watch();
