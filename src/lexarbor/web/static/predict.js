// The tree of a definition as it is typed, and keeping one as an entry.
import { send, write } from "./api.js";
import { remember } from "./decisions.js";
import { form } from "./dialogs.js";
import { fill, h, latest, whenTyped } from "./dom.js";
import { captioned, entryLink, posSelect, textFields } from "./parts.js";
import { t } from "./text.js";
import { drawTrees } from "./trees.js";

const EXAMPLES = ["a person who teaches at a school", "a building where sick people are treated", "给病人治病的人"];
// Taking one of these out unsettles the model too, but tells a reader nothing.
const FUNCTION_WORDS = new Set(
  `a an the this that these those of to in on at by for from with as into and or but is are was were be been being
  it its which whom whose such 的 地 得 了 着 过 之 所 其 而 和 与 或 及 在 是 于 以 把 被 等 个`.split(/\s+/),
);

export function predictView() {
  const definition = h("textarea", { name: "definition", rows: 2, placeholder: t("Type a definition in English or Chinese"), "aria-label": t("Definition") });
  const word = h("input", { name: "word", placeholder: t("Word (optional)"), "aria-label": t("Word (optional)") });
  const pos = posSelect();
  const results = h("section", { "aria-live": "polite", tabindex: -1 });

  async function keep(asked, kdml, place) {
    const add = ({ words, ...rest }) => write("POST", "entries", {}, { word: words, ...rest, kdml });
    const fields = [textFields({ ...asked, words: asked.word }), h("code.kdml", kdml)];
    const added = await form(t("Keep as an entry"), fields, add);
    if (!added) return;
    remember({ run: added.history[0].run });
    fill(place, t("Kept as"), " ", entryLink(added.entry));
  }

  function card(found, asked) {
    const notes = found.support.map((words) => words.filter((one) => !FUNCTION_WORDS.has(one.toLowerCase())));
    const place = h("span", h("button.quiet", { onclick: () => keep(asked, found.kdml, place) }, t("Keep as an entry")));
    return h(
      ".canvas",
      h(".title", captioned(found.confidence), h("span.grow"), place),
      drawTrees([found.tree], { notes }),
      notes.flat().length > 0 && h("p.caption", t("Under a node are the words of the definition that support it.")),
      h("code.kdml", found.kdml),
    );
  }

  const example = (text) => h("button", { onclick: () => ((definition.value = text), look()) }, text);
  const update = latest(
    (asked) => asked.definition.trim() && send("POST", "predict", {}, { ...asked, top: 5, explain: true }),
    (best, asked) => {
      if (!best) return fill(results, h("h2", t("Try")), h(".actions", EXAMPLES.map(example)));
      const others = best.alternatives.map((other) => card(other, asked));
      fill(results, card(best, asked), others.length > 0 && [h("h2", t("Alternatives")), h(".stack", others)]);
    },
    (error) => fill(results, h("p.problem", error.message)),
  );
  const look = () => update({ definition: definition.value, word: word.value, pos: pos.value });

  const fields = h("form", { onsubmit: (event) => event.preventDefault() }, definition, h(".actions", word, pos));
  whenTyped(fields, look, 250);
  look();
  return { element: h(".page", fields, results), show: () => definition.focus() };
}
