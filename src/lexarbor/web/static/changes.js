// Showing how an entry differs: from its past, after an import, or from someone else's version.
import { ask } from "./dialogs.js";
import { h } from "./dom.js";
import { explained } from "./messages.js";
import { nameOf, POS, table, time } from "./parts.js";
import { t } from "./text.js";
import { inline } from "./trees.js";

const FIELDS = {
  word: "Word",
  pos: "Part of speech",
  definition: "Definition",
  language: "Language",
  kdml: "Tree",
  confidence: "Confidence",
  model: "Model",
  status: "Status",
  parents: "Parents' ids",
  parent_words: "Parents",
  parent_score: "Probability of the parent",
  error: "Error",
  deprecated: "Deprecated",
  text_by: "Text decided by",
  tree_by: "Tree decided by",
  parents_by: "Parents decided by",
};
const BOOKKEEPING = ["confidence", "model", "language", "parent_score", "text_by", "tree_by", "parents_by"];

export function fieldName(name) {
  const [kind, tag] = name.split("@");
  return Object.hasOwn(FIELDS, kind) ? t(FIELDS[kind]) + (tag ? ` (${tag})` : "") : name;
}

function shown(name, value) {
  if (value == null || value === "") return "—";
  if (name === "pos") return t(POS[value]);
  if (name === "error") return explained(value);
  if (name === "status" || name.endsWith("_by")) return t(value);
  if (name === "confidence" || name === "parent_score") return value.toFixed(2);
  return Array.isArray(value) ? value.join(", ") : typeof value === "object" ? JSON.stringify(value) : String(value);
}

/** `fields` is { name: [before, after] }. */
export function differences(fields, brief = false) {
  const names = Object.keys(fields).filter((name) => name !== "parents" || !fields.parent_words);
  const telling = names.filter((name) => !BOOKKEEPING.includes(name));
  const line = (name) => {
    const [before, after] = fields[name];
    return [h("dt", fieldName(name)), h("dd", before != null && [h("del", shown(name, before)), " → "], shown(name, after))];
  };
  return h("dl.fields", (brief && telling.length ? telling : names).map(line));
}

export const past = (change, brief) =>
  h("li", h(".title", time(change.time), h("b", t(change.action)), change.reviewer), change.before && differences(change.fields, brief));

/** Someone else's version beside what it would be with `mine`. Resolves to "theirs", "mine" or undefined. */
export function askWhose({ entry, parents, history }, mine) {
  const theirs = { ...entry, words: nameOf(entry), parents };
  const cells = {
    word: (version) => version.words,
    pos: (version) => shown("pos", version.pos),
    definition: (version) => version.definition,
    language: (version) => version.language,
    kdml: (version) => (mine.trees ? version.trees.map((tree) => h("div", inline(tree))) : h("span.kdml", version.kdml)),
    parent_words: (version) => version.parents.map(nameOf).join("; "),
  };
  const rows = Object.entries(cells).map(([name, cell]) => {
    const both = [theirs, { ...theirs, ...mine }].map((version) => h("div", cell(version)));
    if (both[0].textContent !== both[1].textContent) both.forEach((one) => one.classList.add("differs"));
    return [fieldName(name), ...both];
  });
  const title = t("Someone else changed this entry");
  return ask(
    title,
    [h("ul.history", past(history.at(-1), true)), table(title, ["", t("Theirs"), t("With your change")], rows)],
    { theirs: t("Keep theirs"), mine: t("Save mine over it") },
  );
}
