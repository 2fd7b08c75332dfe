import { send } from "./api.js";
import { fill, h, latest, whenTyped } from "./dom.js";
import { drawTrees, meter, posSelect } from "./parts.js";
import { t } from "./text.js";

const EXAMPLES = ["a person who teaches at a school", "a building where sick people are treated", "给病人治病的人"];

export function predictView() {
  const definition = h("textarea", { name: "definition", rows: 2, placeholder: t("Type a definition in English or Chinese"), "aria-label": t("Definition") });
  const word = h("input", { name: "word", placeholder: t("Word (optional)"), "aria-label": t("Word (optional)") });
  const pos = posSelect();
  const results = h("section", { "aria-live": "polite" });

  const card = (found) =>
    h(".canvas", meter(found.confidence), drawTrees([found.tree], { notes: found.support }), h("code.kdml", found.kdml));
  const example = (text) => h("button", { onclick: () => ((definition.value = text), update()) }, text);
  const update = latest(
    () =>
      definition.value.trim() &&
      send("POST", "predict", {}, { definition: definition.value, word: word.value, pos: pos.value, top: 5, explain: true }),
    (best) =>
      best
        ? fill(results, card(best), best.alternatives.length > 0 && [h("h2", t("Alternatives")), h(".stack", best.alternatives.map(card))])
        : fill(results, h("h2", t("Try")), h(".actions", EXAMPLES.map(example))),
    (error) => fill(results, h("p.problem", error.message)),
  );

  const fields = h("form", { onsubmit: (event) => event.preventDefault() }, definition, h(".actions", word, pos));
  whenTyped(fields, update, 250);
  update();
  return { element: h(".page", fields, results), show: () => definition.focus() };
}
