// The steps on paper: getting the sheet, and handing in photos.
import { $, change, make, on, request, showJobs, state, toast } from "./page.js";
import { said, t } from "./words.js";

const MOST_BYTES = 100 * 2 ** 20 - 2 ** 17;

$("sheet-form").onsubmit = async (event) => {
  event.preventDefault();
  const response = await request("GET", `sheet?${new URLSearchParams(new FormData(event.target))}`);
  make("a", { href: URL.createObjectURL(await response.blob()), download: "zihand-sheet.pdf" }).click();
};

async function upload(files) {
  for (const file of files) {
    const form = new FormData();
    form.append("file", file);
    form.append("transcript", $("transcript").value);
    form.append("one_writer", $("one-writer").checked);
    form.append("restore", $("restore").checked);
    if (file.size > MOST_BYTES) toast(t("photos.large", file.name));
    else await change("POST", "photos", form).catch((error) => toast(`${file.name}: ${error.message}`));
  }
}

$("files").onchange = (event) => {
  upload([...event.target.files]);
  event.target.value = "";
};

// Anywhere on the page, or a near miss would make the browser leave it to show the photo.
document.ondragover = (event) => event.preventDefault();
document.ondrop = (event) => {
  if (!event.dataTransfer.files.length) return;
  event.preventDefault();
  location.hash = "photos";
  upload([...event.dataTransfer.files]);
};

on("jobs", () => {
  const shown = ({ words, picture }) =>
    make("span", {}, said(words), make("a", { href: picture, target: "_blank" }, make("img", { src: picture, alt: t("photos.read"), loading: "lazy" })));
  const outcome = (result) => ({ lines: [t("photos.added", result.added, result.aside), ...result.notes.map(said), ...result.pages.map(shown)] });
  showJobs($("photo-jobs"), state.jobs.filter((job) => job.kind === "photo"), outcome);
});
