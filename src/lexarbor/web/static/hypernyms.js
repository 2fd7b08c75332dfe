// Any word's hypernyms, as paths that lead from it to the top.
import { link } from "./address.js";
import { send } from "./api.js";
import { fill, h, latest } from "./dom.js";
import { explained } from "./messages.js";
import { t } from "./text.js";
import { drawTrees, preorder } from "./trees.js";

/** Paths share their nodes for as long as they agree. */
function joined(head, paths) {
  const next = [...new Set(paths.filter((path) => path.length).map(([first]) => first))];
  const onward = (name) => paths.filter(([first]) => first === name).map((path) => path.slice(1));
  return { head, children: next.map((name) => joined(name, onward(name))) };
}

function draw(word, { error, hypernyms, scores, paths }) {
  if (error) return h("p.muted", explained(error));
  if (!hypernyms.length) return h("p.muted", t("Nothing matches."));
  const graph = joined(word, paths);
  const score = (name) => scores[hypernyms.indexOf(name)]?.toFixed(2);
  const notes = preorder([graph]).map((node) => (node !== graph && score(node.head) ? [score(node.head)] : []));
  const others = hypernyms.filter((name) => !paths.some((path) => path.includes(name)));
  const other = (name) => [" ", h("a", { href: link("words", { word: name }), dir: "auto" }, name), h("span.muted", ` ${score(name)}`)];
  return h(
    ".canvas",
    drawTrees([graph], { notes, named: (name) => h("span", { dir: "auto" }, name) }),
    h("p.caption", t("From the word to the top. A number is the model's score for that class.")),
    others.length > 0 && h("p", h("span.muted", t("Less likely")), others.map(other)),
  );
}

/** It has a place of its own, since the model answers later than the lexicon does. */
export function hypernymGraph() {
  const element = h("section.hypernyms", { "aria-live": "polite" });
  const titled = (content) => fill(element, h("h2", t("A kind of")), content);
  const update = latest(
    async (term) => term && send("POST", "hierarchy/discover", {}, { terms: [{ term }] }),
    (found, word) => (found ? titled(draw(word, found[0])) : fill(element)),
    (error) => titled(h("p.problem", error.message)),
  );
  let shown;
  return {
    element,
    show(word) {
      if (word === shown) return;
      fill(element);
      update((shown = word));
    },
  };
}
