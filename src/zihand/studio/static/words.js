// The page's words come from zihand's catalogue, in which their codes begin with "page.". {0} and {1} are filled in.
import { state } from "./server.js";

const WORDS = await (await fetch("api/words")).json();

export const language = () => state.settings?.language ?? (navigator.language.startsWith("zh") ? "zh" : "en");

// A message from the server has its wording in each language.
export const said = (message) => message?.[language()];
export const t = (key, ...values) => said(WORDS[key]).replace(/\{(\d)\}/g, (_, n) => values[n].toLocaleString());

// The library's messages are clauses. One that begins with a file's name keeps its case.
export function sentence(message) {
  const text = said(message).replace(/^[a-z](?=[a-z]* )(?![^:]*\.\w+[:,])/, (letter) => letter.toUpperCase());
  return /[.。]$/.test(text) ? text : text + (language() === "zh" ? "。" : ".");
}

export const describe = (failure) => (failure.worded ? sentence(failure.worded) : t(failure.message, failure.subject));
