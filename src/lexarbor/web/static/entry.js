// How the editor's entry looks.
import { past } from "./changes.js";
import { COMMANDS } from "./commands.js";
import { h, singly } from "./dom.js";
import { explained } from "./messages.js";
import { badge, captioned, entryLink, languages, meter, nameOf, posOf } from "./parts.js";
import { t } from "./text.js";
import { drawTrees, inline } from "./trees.js";

/** `choices` is the place of the alternatives, which arrive later. */
export function drawEntry(editor, choices) {
  const { entry, parents, paths, history, synonym } = editor.detail;
  const button = (id, classes = "") => {
    const { name, keys: [key] } = COMMANDS[id];
    const onclick = singly(() => editor.run(COMMANDS[id], key));
    return h(`button${classes}`, { onclick, "data-key": id, "aria-keyshortcuts": key }, t(name), h("kbd", key));
  };
  const onpick = (place, isRole) => {
    const again = editor.at === place;
    editor.select(place);
    editor.element.focus({ preventScroll: true });
    if (isRole || again) editor.run(isRole ? COMMANDS.rerole : COMMANDS.relabel);
  };
  const path = (parent) => {
    const above = paths.find((entries) => entries.at(-1).id === parent.id)?.map(entryLink) ?? [h("del", entryLink(parent))];
    const name = t("Remove the parent {}", nameOf(parent));
    const onclick = singly(() => editor.run(COMMANDS.dropParent, parent));
    return h(
      ".beside",
      h("p.path", above.map((link) => [link, " › "]), h("span", entry.words[0])),
      h("button.quiet", { onclick, "aria-label": name, title: name }, "×"),
    );
  };
  const placing = editor.hooks.reviewsParents?.();
  const guessed = entry.parents_by === "model" && parents.length > 0;
  const proposed = "proposed" in entry.extra && h("span.count", t("Proposed class"));
  const extra = Object.entries(entry.extra).map(([name, value]) => [h("dt", name), h("dd", String(value))]);
  return [
    h(".title", h("h1", { dir: "auto" }, nameOf(entry)), posOf(entry), badge(entry.status), proposed, h("span.grow"), captioned(entry.confidence)),
    h("p.definition", { dir: "auto" }, entry.definition),
    languages(entry),
    synonym && [
      h(
        ".place",
        h("p.path", t("Likely the same as"), " ", entryLink(synonym), h("span", { dir: "auto" }, synonym.definition && ` — ${synonym.definition}`)),
        captioned(Number(entry.extra.likely_synonym_score) || null, t("Probability")),
      ),
      h(".actions", button("join"), button("apart")),
    ],
    h(
      ".place",
      h(".paths", parents.length ? parents.map(path) : h("p.path", t("No parent"))),
      guessed && captioned(entry.parent_score, t("Probability of the parent")),
    ),
    h(".actions", (guessed || placing) && button("confirm", placing ? ".primary" : ".quiet"), button("move", ".quiet"), button("addParent", ".quiet")),
    h(
      ".canvas",
      entry.kdml ? drawTrees(entry.trees, { onpick }) : h("p.muted", entry.error ? explained(entry.error) : t("No tree yet")),
      h("code.kdml", entry.kdml),
    ),
    h(".actions", ["relabel", "rerole", "addChild", "remove", "editKdml", "editWords"].map((id) => button(id, ".quiet"))),
    h(
      ".actions",
      entry.status === "rejected" ? button("restore", ".primary") : button("accept", placing ? "" : ".primary"),
      button("reject"),
      button("undo"),
      h("span.grow"),
      button("help", ".quiet"),
    ),
    choices,
    h(
      "details",
      { open: editor.element.querySelector("details")?.open },
      h("summary", { "data-key": "history" }, t("History and details")),
      h("dl.fields", h("dt", "id"), h("dd", entry.id), extra),
      h("ul.history", history.map((change) => past(change)).reverse()),
    ),
  ];
}

export function drawAlternatives(editor) {
  const { entry, alternatives } = editor;
  const choice = ({ kdml, tree, confidence }, index) => {
    const onclick = singly(() => editor.run(COMMANDS.take, index + 1));
    const about = { title: kdml, "data-key": `take ${index}`, "aria-pressed": String(kdml === entry.kdml) };
    return h("button.choice", { onclick, ...about }, h("kbd", index + 1), h(".grow", inline(tree, entry.trees[0])), meter(confidence));
  };
  return alternatives.length > 0 && [h("h2.title", h("span.grow", t("Alternatives")), t("Confidence")), alternatives.map(choice)];
}
