// The page's words come from zihand's catalogue, in which their codes begin with "page.". {0} and {1} are filled in.
const WORDS = await (await fetch("api/words")).json();

let language = (localStorage.language ?? navigator.language).startsWith("zh") ? "zh" : "en";

// A message from the server has its wording in each language.
export const said = (message) => message?.[language];
export const t = (key, ...values) => said(WORDS[key]).replace(/\{(\d)\}/g, (_, n) => values[n].toLocaleString());

export function translate() {
  document.documentElement.lang = language;
  for (const node of document.querySelectorAll("[data-t]")) node.textContent = t(node.dataset.t);
  for (const node of document.querySelectorAll("[data-hint]")) node.placeholder = t(node.dataset.hint);
  for (const node of document.querySelectorAll("[data-name]")) node.ariaLabel = t(node.dataset.name);
}

export function switchLanguage() {
  localStorage.language = language = language === "zh" ? "en" : "zh";
  translate();
}
