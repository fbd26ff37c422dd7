// Checking the samples: the doubtful first.
import { $, change, make, on, state, toast } from "./page.js";
import { said, t } from "./words.js";

const undo = () => change("POST", "undo");

function card({ key, label, doubt, state: standing }) {
  const [chosen, replaced] = [standing === "chosen", standing === "replaced"];
  const relabel = (to) => change("PUT", `samples/${key}`, { label: to });
  const remove = async () => {
    await change("DELETE", `samples/${key}`);
    toast(t("removed", label), t("undo"), undo);
  };
  const input = make("input", { value: label, disabled: chosen, ariaLabel: t("label"), lang: "zh" });
  input.onfocus = () => input.select();
  input.onchange = () => relabel(input.value).finally(() => (input.value = label));
  return make(
    "li",
    { className: replaced ? "replaced" : "" },
    make("img", { loading: "lazy", src: `api/samples/${key}.png`, alt: label }),
    input,
    make("button", { className: "remove", ariaLabel: t("remove"), title: t("remove"), onclick: remove }, "×"),
    standing !== "in use" && make("p", {}, doubt ? said(doubt) : t(standing)),
    (doubt || replaced) && make("button", { className: "keep", onclick: () => relabel(label) }, t(doubt ? "keep" : "use")),
  );
}

function show() {
  const doubtful = state.samples.filter((sample) => sample.doubt);
  Object.assign($("doubt-count"), { hidden: !doubtful.length, textContent: doubtful.length });
  if (location.hash !== "#check") return;
  $("check-lead").textContent = t(doubtful.length ? "check.doubts" : state.samples.length ? "check.fine" : "check.none");
  $("doubtful").replaceChildren(...doubtful.map(card));
  $("accepted").replaceChildren(...state.samples.filter((sample) => !sample.doubt).map(card));
  $("undo").disabled = !state.undo;
}

$("undo").onclick = undo;
on("samples", show);
on("step", show);
