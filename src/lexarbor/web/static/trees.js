// Drawing sememe trees.
import { h } from "./dom.js";
import { roleName } from "./roles.js";
import { chinese, t } from "./text.js";

const PLACEHOLDERS = { "~": "the sense itself", "?": "filled by the context", $: "the thing affected" };

export const preorder = (trees) => trees.flatMap((tree) => [tree, ...preorder(tree.children)]);
export const isSememe = (head) => !/^(".*|[~?$])$/.test(head);

/** `human|人` as two names, the reader's own first. */
export function label(text) {
  const [english, ...rest] = text.replace(/^"|"$/g, "").split("|");
  const names = [h("span", { lang: "en" }, english), rest.length && h("span", { lang: "zh" }, rest.join("|"))];
  return h("span.label", chinese ? names.filter(Boolean).reverse() : names.filter(Boolean));
}

/**
 * Trees from left to right, or as an outline where that would not fit. `notes` has a list of words for each node.
 * With `onpick(place, isRole)`, nodes and roles are buttons. Places count in pre-order. `named` draws a head.
 */
export function drawTrees(trees, { onpick, notes = [], named = label } = {}) {
  let count = 0;
  const draw = (node, depth) => {
    const place = count++;
    const kind = isSememe(node.head) ? (depth ? "sememe" : "root") : node.head.length > 1 ? "constant" : "placeholder";
    const part = (classes, isRole, title, content) =>
      onpick
        ? h(`button.${classes}`, { tabindex: -1, title, onclick: () => onpick(place, isRole) }, content)
        : h(`span.${classes}`, { title }, content);
    const note = notes[place]?.join(", ");
    return h(
      "li",
      depth > 0 && (node.role || onpick) && part(node.role ? "role" : "role.none", true, node.role, node.role ? roleName(node.role) : t("role")),
      part(`node.${kind}`, false, t(PLACEHOLDERS[node.head] ?? "") || null, [named(node.head), note && h("small", note)]),
      node.children.length > 0 && h("ul", node.children.map((child) => draw(child, depth + 1))),
    );
  };
  const ruler = h(".ruler"); // as wide as the box, and never any higher
  const box = h(".trees", trees.map((tree) => h("ul", draw(tree, 0))), ruler);
  new ResizeObserver(() => {
    box.classList.remove("outline");
    box.classList.toggle("outline", box.scrollWidth > box.clientWidth);
  }).observe(ruler);
  return box;
}

const pathsOf = (node, above = "") => {
  const path = `${above}/${node.role ?? ""}=${node.head}`;
  return [path, ...node.children.flatMap((child) => pathsOf(child, path))];
};

/** A tree as running text, for lists. The nodes that `other` lacks are marked. */
export function inline(tree, other) {
  const [paths, theirs] = [pathsOf(tree), other && pathsOf(other)];
  const draw = (node) => {
    const path = paths.shift();
    const [english, name] = node.head.replace(/^"|"$/g, "").split("|");
    const own = [node.role && h("i", `${roleName(node.role)} `), (chinese && name) || english];
    const children = node.children.map((child, index) => [index ? ", " : "", draw(child)]);
    return [theirs && !theirs.includes(path) ? h("mark", own) : own, children.length > 0 && [" (", children, ")"]];
  };
  return h("span.inline", draw(tree));
}
