// Every decision on an entry. Each is saved at once, with the revision that is on the screen.
import { cancel, dialog, form } from "./dialogs.js";
import { h, toast } from "./dom.js";
import { nameOf, textFields } from "./parts.js";
import { pickLabel, pickOneOf, pickParent, pickRole } from "./pickers.js";
import { t } from "./text.js";
import { isSememe, preorder } from "./trees.js";

const ARROWS = { ArrowRight: "→", ArrowLeft: "←", ArrowDown: "↓", ArrowUp: "↑" };

// In the order of the help. One that `asks` opens a dialog, and one that works `anywhere` needs no open entry.
// Only one that `repeats` goes on while its key is held, which must not accept a whole queue.
export const COMMANDS = {
  accept: { keys: ["a"], name: "Accept", run: accept },
  reject: { keys: ["x"], name: "Reject", run: (editor) => decide(editor, { status: "rejected" }) },
  restore: { keys: ["s"], name: "Restore", run: restore },
  take: { keys: ["1", "2", "3", "4"], name: "Take an alternative", run: take },
  step: { keys: ["j", "k"], name: "Next or previous entry", run: step, anywhere: true, repeats: true },
  select: { keys: Object.keys(ARROWS), name: "Select a node", run: select, repeats: true },
  relabel: { keys: ["e"], name: "Change sememe", run: relabel, asks: true },
  rerole: { keys: ["r"], name: "Change role", run: rerole, asks: true },
  addChild: { keys: ["n"], name: "Add child", run: addChild, asks: true },
  remove: { keys: ["d", "Delete"], name: "Delete node", run: remove },
  editKdml: { keys: ["t"], name: "Edit as KDML", run: editKdml, asks: true },
  editWords: { keys: ["w"], name: "Edit words", run: editWords, asks: true },
  confirm: { keys: ["c"], name: "Confirm parents", run: (editor) => decide(editor, { parents: editor.entry.parents }) },
  move: { keys: ["m"], name: "Move", run: move, asks: true },
  addParent: { keys: ["p"], name: "Add parent", run: addParent, asks: true },
  dropParent: { keys: ["o"], name: "Remove parent", run: dropParent, asks: true },
  join: { keys: ["="], name: "Join the synonyms", run: join },
  apart: { keys: ["i"], name: "Keep them apart", run: keepApart },
  undo: { keys: ["u"], name: "Undo", run: (editor) => editor.undo(), anywhere: true },
  help: { keys: ["?"], name: "Keys", run: help, anywhere: true, asks: true },
};

export const commandOf = (key) => Object.values(COMMANDS).find(({ keys }) => keys.includes(key));

function decide(editor, changes) {
  return editor.goTo(async () => {
    const entry = await editor.save(editor.entry, changes);
    toast(`${nameOf(entry)}: ${changes.parents ? t("parents confirmed") : t(entry.status)}`);
    return editor.hooks.afterDecision?.(entry);
  });
}

function accept(editor) {
  const { status, kdml } = editor.entry;
  if (status === "rejected") throw new Error(t("This entry is rejected. Restore it first."));
  if (!kdml) throw new Error(t("There is no tree to accept. Press e to start one."));
  return decide(editor, { status: status === "edited" ? status : "accepted" });
}

async function restore(editor) {
  if (editor.entry.status !== "rejected") return;
  const entry = await editor.save(editor.entry, {}, { method: "POST", path: "entry/restore" });
  toast(`${nameOf(entry)}: ${t(entry.status)}`);
}

function join(editor) {
  const { entry, synonym } = editor.detail;
  if (!synonym) throw new Error(t("This entry has no likely synonym."));
  return editor.goTo(async () => {
    const rejected = await editor.saveRun(entry, "entry/join");
    toast(t("{} is now a word of {}.", nameOf(entry), nameOf(synonym)));
    return editor.hooks.afterDecision?.(rejected);
  });
}

function keepApart(editor) {
  if (!editor.detail.synonym) throw new Error(t("This entry has no likely synonym."));
  return editor.goTo(async () => {
    const entry = await editor.save(editor.entry, {}, { method: "POST", path: "entry/apart" });
    return editor.hooks.afterDecision?.(entry);
  });
}

async function take(editor, key) {
  await editor.still(editor.suggesting);
  const alternative = editor.alternatives[key - 1];
  if (!alternative) throw new Error(t("There is no alternative {}.", key));
  await editor.save(editor.entry, { kdml: alternative.kdml });
}

function step(editor, key) {
  return editor.goTo(() => editor.hooks.step(key === "j" ? 1 : -1));
}

function select(editor, key) {
  editor.select(editor.at + (/Right|Down/.test(key) ? 1 : -1));
}

/** A copy of the trees, the selected node in it, the list that holds that node, and a way to save the copy. */
function draft(editor) {
  const { entry } = editor;
  const trees = structuredClone(entry.trees);
  const node = preorder(trees)[editor.at];
  const siblings = preorder(trees).find((above) => above.children.includes(node))?.children ?? trees;
  const suggested = preorder(editor.alternatives.map((other) => other.tree));
  return { trees, node, siblings, suggested, save: () => editor.save(entry, { trees }, { mine: { trees } }) };
}

async function relabel(editor) {
  const { trees, node, suggested, save } = draft(editor);
  const head = await pickLabel(t("Change sememe"), suggested);
  if (head === undefined) return;
  if (node) node.head = head;
  else trees.push({ head, children: [] });
  await save();
}

async function rerole(editor) {
  const { trees, node, siblings, suggested, save } = draft(editor);
  if (siblings === trees) throw new Error(t("The root has no role. Select another node with the arrow keys."));
  node.role = await pickRole(suggested);
  if (node.role !== undefined) await save();
}

async function addChild(editor) {
  const { trees, node, suggested, save } = draft(editor);
  if (!node) return relabel(editor);
  if (!isSememe(node.head)) throw new Error(t("Only a sememe can have children."));
  const head = await pickLabel(t("Add child"), suggested);
  const role = head && (await pickRole(suggested));
  if (role === undefined) return;
  node.children.push({ head, role, children: [] });
  await save();
  editor.select(preorder(trees).indexOf(node.children.at(-1)));
}

async function remove(editor) {
  const { trees, node, siblings, save } = draft(editor);
  if (siblings === trees && trees.length < 2) throw new Error(t("The root can be changed but not deleted."));
  siblings.splice(siblings.indexOf(node), 1);
  await save();
}

function editKdml(editor) {
  const { entry } = editor;
  const field = h("textarea.kdml", { name: "kdml", rows: 4, spellcheck: "false", "aria-label": "KDML" }, entry.kdml);
  return form(t("Edit as KDML"), field, (mine) => editor.save(entry, mine, { mine }));
}

function editWords(editor) {
  const { entry } = editor;
  const was = { ...entry, words: entry.words.join(", ") };
  return form(t("Edit words"), textFields(was), (values) => {
    // Only what was changed is sent, so that saving over someone else's version keeps their other fields.
    const mine = Object.fromEntries(Object.entries(values).filter(([name, value]) => value !== was[name]));
    return editor.save(entry, mine, { mine });
  });
}

/** Takes one parent away, adds one, or both. The others stay. */
function changeParents(editor, { entry, parents: before }, gone, added) {
  const parents = before.includes(gone) ? before.map((parent) => (parent === gone ? added : parent)) : [...before, added];
  const kept = parents.filter(Boolean);
  return editor.save(entry, { parents: kept.map((parent) => parent.id) }, { mine: { parents: kept } });
}

async function move(editor) {
  const { detail, entry } = editor;
  const several = detail.parents.length > 1;
  const gone = several ? await pickOneOf(t("Which parent is to be replaced?"), detail.parents) : detail.parents[0];
  const added = (gone || !several) && (await pickParent(t("Move {} under", nameOf(entry)), entry));
  if (added) await changeParents(editor, detail, gone, added);
}

async function addParent(editor) {
  const { detail, entry } = editor;
  const added = await pickParent(t("Also put {} under", nameOf(entry)), entry);
  if (added) await changeParents(editor, detail, null, added);
}

/** A button names its parent; the key asks which. */
async function dropParent(editor, { id }) {
  const { detail } = editor;
  const gone = detail.parents.find((parent) => parent.id === id) ?? (await pickOneOf(t("Remove parent"), detail.parents));
  if (gone) await changeParents(editor, detail, gone, null);
}

function help() {
  const rows = Object.values(COMMANDS).map(({ keys, name }) => [h("dt", keys.map((key) => h("kbd", ARROWS[key] ?? key))), h("dd", t(name))]);
  return dialog(t("Keys"), (finish) => [h("dl.keys", rows), cancel(finish, t("Close"))]);
}
