// Making the font, typing in it, and writing a letter.
import { $, change, isBusy, make, on, showJobs, state } from "./page.js";
import { t } from "./words.js";

const fields = (form) => Object.fromEntries(new FormData(form));
const latest = (kind) => state.jobs.filter((job) => job.kind === kind).slice(-1);
const missing = (chars) => chars && t("missing", chars);
let face = null;

$("font-form").elements.name.value = t("font.mine");
$("font-form").onsubmit = (event) => {
  event.preventDefault();
  const options = fields(event.target);
  return change("POST", "font", { ...options, charset: options.charset || null });
};

$("letter-form").onsubmit = (event) => {
  event.preventDefault();
  const [{ ruling, vertical }, { neatness, weight }] = [fields(event.target), fields($("font-form"))];
  return change("POST", "letter", { text: $("typing").value, ruling, vertical: !!vertical, neatness, weight });
};

async function show() {
  showJobs($("font-jobs"), latest("font"), (result) => ({ lines: [t("font.made", result.characters), missing(result.left_out)] }));
  showJobs($("letter-jobs"), latest("letter"), (result) => ({
    lines: [t("letter.made", result.pages), missing(result.missing)],
    link: make("a", { className: "button", href: "api/made/letter", download: "" }, t("download")),
  }));
  $("make").disabled = latest("font").some(isBusy);
  const made = state.jobs.findLast((job) => job.kind === "font" && job.state === "done");
  $("stale").hidden = made?.result.stamp === state.stamp;
  if (!made) $("made").hidden = true;
  else if (face?.job !== made.id) {
    if (face) document.fonts.delete(face);
    face = Object.assign(new FontFace("mine", `url(api/made/font?${made.id})`), { job: made.id });
    document.fonts.add(await face.load());
    $("made").hidden = false;
  }
}

on("jobs", show);
on("samples", show);
