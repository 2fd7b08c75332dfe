// A word's senses, its hypernyms, its neighbours, and how like another word it is.
import { amend, link } from "./address.js";
import { get } from "./api.js";
import { fill, h, latest, whenTyped } from "./dom.js";
import { hypernymGraph } from "./hypernyms.js";
import { badge, captioned, languages, meter, nameOf, neighbours, posOf } from "./parts.js";
import { t } from "./text.js";
import { drawTrees } from "./trees.js";

export function wordsView() {
  const word = h("input.grow", { type: "search", placeholder: t("A word, in any form"), "aria-label": t("Word") });
  const other = h("input", { type: "search", placeholder: t("Compare with"), "aria-label": t("Compare with") });
  const results = h("section", { "aria-live": "polite" });
  const [graph, nearest] = [hypernymGraph(), h("section")];

  const sense = (entry) =>
    h(
      "article.sense",
      h(
        ".title",
        h("h1", entry.origin === "own" ? h("a", { href: link("browse", { id: entry.id }) }, nameOf(entry)) : nameOf(entry)),
        posOf(entry),
        entry.origin === "bundled" ? h("span.muted", t("From the bundled lexicon")) : badge(entry.status),
        h("span.grow"),
        captioned(entry.confidence),
      ),
      h("p.definition", entry.id ? entry.definition : h("span.muted", t("Not in the lexicon. This tree is predicted from the word alone."))),
      languages(entry),
      h(".canvas", entry.kdml ? [drawTrees(entry.trees), h("code.kdml", entry.kdml)] : t("No tree yet")),
    );
  const discovered = ({ translations, count, neighbours: near, examples }) =>
    h(
      ".canvas",
      h(".title", h("b.grow", translations.join(", ")), h("span.muted", t("{} uses", count.toLocaleString()))),
      near.length > 0 && h("p", h("span.muted", t("Near")), " ", near.join(", ")),
      examples.map(({ source, target }) => h("p.muted", source, h("br"), target)),
    );

  // The corpus may know a word that neither the lexicon nor the sememe model does.
  const unreadable = (error) => (error.status === 404 ? [] : Promise.reject(error));
  const update = latest(
    async (text, second) =>
      text &&
      Promise.all([
        get("lookup", { word: text }).catch(unreadable),
        get("nearest", { word: text, count: 12 }).catch(unreadable),
        get("senses", { word: text }),
        second && get("similarity", { word1: text, word2: second }),
      ]),
    (found, text, second) => {
      fill(nearest);
      if (!found) return fill(results);
      const [senses, near, mined, alike] = found;
      fill(
        results,
        alike && h("p.title.alike", t("Similarity of {} and {}", text, second), meter(alike.similarity, t("Similarity"))),
        alike?.guessed && h("p.guess", t("This is a guess: the lexicon has no tree for {}.", alike.guessed.join(", "))),
        senses.length + mined.length ? senses.map(sense) : h("p.muted", t("Nothing matches.")),
        mined.length > 0 && [h("h2", t("Senses found in the corpus")), h(".cards", mined.map(discovered))],
      );
      fill(nearest, near.length > 0 && [h("h2", t("Nearest entries")), neighbours(near)]);
    },
    (error) => [fill(results, h("p.problem", error.message)), fill(nearest)],
  );
  const form = h(".actions", word, other);
  whenTyped(form, () => amend("words", { word: word.value.trim(), other: other.value.trim() }), 250);

  return {
    element: h(".page", form, results, graph.element, nearest),
    show({ word: first = "", other: second = "" }, arriving) {
      if (word.value.trim() !== first) word.value = first;
      if (other.value.trim() !== second) other.value = second;
      if (arriving) word.focus();
      update(first, second);
      graph.show(first);
    },
  };
}
