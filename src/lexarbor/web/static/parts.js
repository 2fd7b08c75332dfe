// Small pieces that several views show.
import { h } from "./dom.js";
import { t, chinese } from "./text.js";

export const nameOf = (entry) => entry.words.join(", ") || entry.id;
export const link = (view, query) => `#${view}?${new URLSearchParams(query)}`;
export const entryLink = (entry) => h("a", { href: link("browse", { id: entry.id }) }, entry.words[0] ?? entry.id);
export const badge = (status) => h(`span.badge.${status}`, t(status));
export const posOf = (entry) => entry.pos && h("span.pos", t(POS[entry.pos]));
export const POS = { n: "noun", v: "verb", a: "adjective", r: "adverb" };

export function posSelect(value = "") {
  const options = Object.entries({ "": "any part of speech", ...POS });
  return h(
    "select",
    { name: "pos", "aria-label": t("Part of speech") },
    options.map(([code, name]) => h("option", { value: code, selected: code === value }, t(name))),
  );
}

export function meter(value, label = t("Confidence")) {
  if (value == null) return null;
  const bar = h("meter", { min: 0, max: 1, low: 0.35, high: 0.6, optimum: 1, value, "aria-label": label });
  return h("span.meter", { title: label }, bar, value.toFixed(2));
}

/** `human|人` as two names, the reader's own first. */
export function label(text) {
  const [english, ...rest] = text.replace(/^"|"$/g, "").split("|");
  const names = [h("span", { lang: "en" }, english), rest.length && h("span", { lang: "zh" }, rest.join("|"))];
  return h("span.label", chinese ? names.filter(Boolean).reverse() : names.filter(Boolean));
}

export const isSememe = (head) => !/^(".*|[~?$])$/.test(head);
const PLACEHOLDERS = { "~": "the sense itself", "?": "filled by the context", $: "the thing affected" };

/** Trees from left to right. With `onpick(node, editRole)`, nodes and roles are buttons. */
export function drawTrees(trees, { selected, onpick, notes = [] } = {}) {
  let count = 0;
  const draw = (node, depth) => {
    const kind = isSememe(node.head) ? (depth ? "sememe" : "root") : node.head.length > 1 ? "constant" : "placeholder";
    const part = (classes, role, extra, content) =>
      onpick
        ? h(`button.${classes}`, { tabindex: -1, onclick: () => onpick(node, role), ...extra }, content)
        : h(`span.${classes}`, extra, content);
    const note = notes[count++]?.join(", ");
    const about = { "aria-current": node === selected && "true", title: t(PLACEHOLDERS[node.head] ?? "") || null };
    return h(
      "li",
      depth > 0 && (node.role || onpick) && part(node.role ? "role" : "role.none", true, {}, node.role ?? t("role")),
      part(`node.${kind}`, false, about, [label(node.head), note && h("small", note)]),
      node.children.length > 0 && h("ul", node.children.map((child) => draw(child, depth + 1))),
    );
  };
  return h(".trees", trees.map((tree) => h("ul", draw(tree, 0))));
}

/** A tree on one line, for lists. */
export function inline(node) {
  const [english, name] = node.head.replace(/^"|"$/g, "").split("|");
  const children = node.children.map((child, index) => [index ? ", " : "", inline(child)]);
  return h(
    "span.inline",
    node.role && h("i", `${node.role} `),
    (chinese && name) || english,
    children.length > 0 && [" (", children, ")"],
  );
}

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
