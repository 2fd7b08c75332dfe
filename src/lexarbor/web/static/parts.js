// Small pieces that several views show.
import { link } from "./address.js";
import { h, options } from "./dom.js";
import { locale, t, translated } from "./text.js";
import { inline } from "./trees.js";

export const nameOf = (entry) => entry.words.join(", ") || entry.id;
export const entryLink = (entry) => h("a", { href: link("browse", { id: entry.id }), "data-key": `link ${entry.id}` }, entry.words[0] ?? entry.id);
export const badge = (status) => h(`span.badge.${status}`, t(status));
export const posOf = (entry) => entry.pos && h("span.pos", t(POS[entry.pos]));
export const POS = { n: "noun", v: "verb", a: "adjective", r: "adverb" };

export const time = (text) => h("time.muted", { datetime: text }, new Date(text).toLocaleString(locale, { dateStyle: "medium", timeStyle: "short" }));

export const posSelect = (value = "") =>
  h("select", { name: "pos", "aria-label": t("Part of speech") }, options(translated({ "": "any part of speech", ...POS }), value));

export function meter(value, label = t("Confidence")) {
  if (value == null) return null;
  const bar = h("meter", { min: 0, max: 1, low: 0.35, high: 0.6, optimum: 1, value, "aria-label": label });
  return h("span.meter", { title: label }, bar, value.toFixed(2));
}

export const captioned = (value, label = t("Confidence")) => value != null && h("span.captioned", label, meter(value, label));

/** The fields of an entry's text, for a form. */
export const textFields = ({ words, pos, definition, language }) => [
  h("label", t("Words, with commas between"), h("input", { name: "words", value: words, required: true })),
  h("label", t("Part of speech"), posSelect(pos)),
  h("label", t("Definition"), h("textarea", { name: "definition", rows: 3 }, definition)),
  h("label", t("Language, as a tag such as en or de"), h("input", { name: "language", value: language })),
];

function languageName(tag) {
  try {
    return new Intl.DisplayNames(locale, { type: "language" }).of(tag);
  } catch {
    return tag || t("No language given"); // a file's tag may be ill-formed
  }
}

/** An entry's labels and definitions, if it has them in several languages. */
export function languages({ labels, definitions }) {
  const tags = Object.keys({ ...labels, ...definitions }).filter((tag) => labels[tag]?.length || definitions[tag]);
  const texts = (tag) => [
    h("dt", languageName(tag)),
    h("dd", { dir: "auto", lang: tag }, h("b", labels[tag]?.join(", ")), " ", definitions[tag]),
  ];
  return tags.length > 1 && h("dl.languages", tags.map(texts));
}

/** A table that scrolls sideways by itself. */
export const table = (label, headers, rows) =>
  h(
    ".scrolling",
    { tabindex: 0, role: "group", "aria-label": label },
    h(
      "table",
      h("thead", h("tr", headers.map((header) => h(header ? "th" : "td", header)))),
      h("tbody", rows.map((cells) => h("tr", cells.map((cell) => h("td", cell))))),
    ),
  );

export const summary = (entry) => (entry.trees.length ? inline(entry.trees[0]) : h("span.muted", t("No tree yet")));

export const neighbours = (found) =>
  h(
    "ul.rows",
    found.map(({ entry, similarity }) =>
      h("li", entryLink(entry), h("span.grow.muted", summary(entry)), meter(similarity, t("Similarity"))),
    ),
  );

export const emptyLexicon = () =>
  h(".empty", h("p", t("The lexicon is empty.")), h("a.button.primary", { href: "#grow" }, t("Add a glossary")));
