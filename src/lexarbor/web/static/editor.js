// One entry, and every decision on it. Each is saved at once, with the revision that is on the screen.
import { changed, get, send } from "./api.js";
import { dialog, forgetVocabulary, form, pickLabel, pickParent, pickRole } from "./dialogs.js";
import { fill, h, isTyping, latest, toast } from "./dom.js";
import { badge, drawTrees, entryLink, inline, isSememe, meter, nameOf, posOf, posSelect } from "./parts.js";
import { t } from "./text.js";

const ALTERNATIVES = 4;
const preorder = (trees) => trees.flatMap((tree) => [tree, ...preorder(tree.children)]);

// This tab's decisions, newest last, and the revision that each entry had after its own last one.
const decisions = [];
const revisions = new Map();

export class Editor {
  element = h("article.editor");
  #detail;
  #alternatives = [];
  #at = 0;
  #busy = Promise.resolve();

  /** `onchange(detail)` follows every save, `ondecide()` an accept or reject, and `onstep(±1)` the keys j and k. */
  constructor(hooks) {
    this.hooks = hooks;
  }

  get entry() {
    return this.#detail?.entry;
  }

  open = latest(
    (id) => get("entry", { id }),
    (detail) => this.#show(detail),
  );

  close() {
    this.#detail = null;
    fill(this.element);
  }

  #show(detail) {
    const [before, { entry }] = [this.entry, detail];
    this.#detail = detail;
    if (before?.id !== entry.id) this.#at = 0;
    if (before?.id !== entry.id || before.definition !== entry.definition) {
      this.#alternatives = [];
      this.#suggest(entry);
    }
    this.#draw();
  }

  // The numbers stay with their trees while the entry is open, whichever is chosen.
  #suggest = latest(
    async ({ definition, words, pos, kdml }) => {
      if (!definition) return [];
      const best = await send("POST", "predict", {}, { definition, word: words.join(", "), pos, top: ALTERNATIVES + 1 });
      return [best, ...best.alternatives].filter((other) => other.kdml !== kdml).slice(0, ALTERNATIVES);
    },
    (found) => {
      this.#alternatives = found;
      if (this.entry) this.#draw();
    },
    () => {}, // a definition that the model cannot read has no alternatives
  );

  // [keys, name, action]; those with a name are in the help, in this order.
  #commands = [
    [["a", "Enter"], "Accept", () => this.#decide("accepted")],
    [["x"], "Reject", () => this.#decide("rejected")],
    [["1", "2", "3", "4"], "Take an alternative", (key) => this.#take(this.#alternatives[key - 1])],
    [["j", "k"], "Next or previous entry", (key) => this.hooks.onstep?.(key === "j" ? 1 : -1)],
    [["ArrowRight", "ArrowLeft", "ArrowDown", "ArrowUp"], "Select a node", (key) => this.#select(key)],
    [["e"], "Change sememe", () => this.#relabel()],
    [["r"], "Change role", () => this.#rerole()],
    [["n"], "Add child", () => this.#addChild()],
    [["d", "Delete"], "Delete node", () => this.#remove()],
    [["t"], "Edit as KDML", () => this.#editKdml()],
    [["w"], "Edit words", () => this.#editWords()],
    [["m"], "Move", () => this.#move()],
    [["u"], "Undo", () => this.#undo()],
    [["?"], "Keys", () => this.#help()],
  ];

  key(event) {
    const undo = (event.ctrlKey || event.metaKey) && event.key === "z";
    const key = undo ? "u" : event.key.length === 1 ? event.key.toLowerCase() : event.key;
    if (isTyping(event) || (!undo && (event.ctrlKey || event.metaKey || event.altKey))) return;
    if (key === "Enter" && event.target.closest("a, button, summary")) return;
    if (!this.#commands.some(([keys]) => keys.includes(key))) return;
    event.preventDefault();
    if (!event.repeat || /^(Arrow|[jk]$)/.test(key)) this.#run(key); // a held key must not accept a whole queue
  }

  /** Commands run in the order they were given, so fast typing acts on the entry that it was meant for. */
  #run(key) {
    const [, , action] = this.#commands.find(([keys]) => keys.includes(key));
    this.#inTurn(() => (this.entry || key === "u") && action(key));
  }

  #inTurn(action) {
    this.#busy = this.#busy.then(action).catch((error) => toast(error.message, true));
  }

  async #save(changes) {
    const { id, revision } = this.entry;
    const detail = await this.#send("PATCH", "entry", id, { revision, ...changes });
    if (detail.entry.revision !== revision) decisions.push(id);
  }

  async #send(method, path, id, body) {
    try {
      const detail = await send(method, path, { id }, body);
      revisions.set(id, detail.entry.revision);
      this.#saved(detail);
      return detail;
    } catch (error) {
      if (error.status !== 409) throw error;
      this.#saved(await get("entry", { id }));
      throw new Error(t("Someone else changed this entry. It now shows their version; yours was not saved."));
    }
  }

  #saved(detail) {
    this.#show(detail);
    this.hooks.onchange?.(detail);
    changed();
  }

  async #decide(status) {
    if (status === "accepted" && !this.entry.kdml) throw new Error(t("There is no tree to accept. Press e to start one."));
    const name = nameOf(this.entry);
    if (status !== "accepted" || this.entry.status !== "edited") await this.#save({ status });
    toast(`${name}: ${t(this.entry.status)}`);
    await this.hooks.ondecide?.();
  }

  async #undo() {
    const id = decisions.pop();
    if (id === undefined) return toast(t("Nothing to undo."));
    try {
      const { entry } = await this.#send("POST", "entry/undo", id, { revision: revisions.get(id) });
      toast(t("Undone: {}", nameOf(entry)));
    } catch (error) {
      if (this.entry?.id !== id || this.entry.revision === revisions.get(id)) decisions.push(id); // no conflict: retry
      throw error;
    }
  }

  #take(alternative) {
    return alternative && this.#save({ kdml: alternative.kdml });
  }

  #select(key) {
    const count = preorder(this.entry.trees).length;
    this.#at = Math.max(0, Math.min(count - 1, this.#at + (/Right|Down/.test(key) ? 1 : -1)));
    this.#draw();
  }

  /** A copy of the trees, the selected node in it, and the list that holds that node. */
  #copy() {
    const trees = structuredClone(this.entry.trees);
    const node = preorder(trees)[this.#at];
    return { trees, node, siblings: preorder(trees).find((above) => above.children.includes(node))?.children ?? trees };
  }

  #suggested(field) {
    return preorder(this.#alternatives.map((other) => other.tree)).flatMap((node) => node[field] ?? []);
  }

  async #saveTrees(trees) {
    await this.#save({ trees });
    forgetVocabulary();
  }

  async #relabel() {
    const { trees, node } = this.#copy();
    const head = await pickLabel(t("Change sememe"), this.#suggested("head"));
    if (head === undefined) return;
    if (node) node.head = head;
    await this.#saveTrees(node ? trees : [{ head }]);
  }

  async #rerole() {
    const { trees, node, siblings } = this.#copy();
    if (siblings === trees) return toast(t("The root has no role. Select another node with the arrow keys."));
    node.role = await pickRole(this.#suggested("role"));
    if (node.role !== undefined) await this.#saveTrees(trees);
  }

  async #addChild() {
    const { trees, node } = this.#copy();
    if (!node) return this.#relabel();
    if (!isSememe(node.head)) return toast(t("Only a sememe can have children."));
    const head = await pickLabel(t("Add child"), this.#suggested("head"));
    const role = head && (await pickRole(this.#suggested("role")));
    if (role === undefined) return;
    node.children.push({ head, role, children: [] });
    this.#at = preorder(trees).indexOf(node.children.at(-1));
    await this.#saveTrees(trees);
  }

  async #remove() {
    const { trees, node, siblings } = this.#copy();
    if (siblings === trees && trees.length < 2) return toast(t("The root can be changed but not deleted."));
    siblings.splice(siblings.indexOf(node), 1);
    await this.#saveTrees(trees);
  }

  #editKdml() {
    const field = h("textarea.kdml", { name: "kdml", rows: 4, spellcheck: "false", "aria-label": "KDML" }, this.entry.kdml);
    return form(t("Edit as KDML"), field, (values) => this.#save(values));
  }

  #editWords() {
    const { words, pos, definition } = this.entry;
    const fields = [
      h("label", t("Words, with commas between"), h("input", { name: "words", value: words.join(", ") })),
      h("label", t("Part of speech"), posSelect(pos)),
      h("label", t("Definition"), h("textarea", { name: "definition", rows: 3 }, definition)),
    ];
    // Only what was changed is sent: after a conflict, saving again must not put back the other person's fields.
    const was = { words: words.join(", "), pos, definition };
    const edited = (values) => Object.entries(values).filter(([name, value]) => value !== was[name]);
    return form(t("Edit words"), fields, (values) => this.#save(Object.fromEntries(edited(values))));
  }

  async #move() {
    const parents = await pickParent(this.entry);
    if (parents) await this.#save({ parents });
  }

  #help() {
    const cap = (key) => h("kbd", { ArrowRight: "→", ArrowLeft: "←", ArrowDown: "↓", ArrowUp: "↑" }[key] ?? key);
    const rows = this.#commands.map(([keys, name]) => [h("dt", keys.map(cap)), h("dd", t(name))]);
    return dialog(t("Keys"), (finish) => [h("dl.keys", rows), h("button", { onclick: () => finish() }, t("Close"))]);
  }

  #button(key, classes = "") {
    const [, name] = this.#commands.find(([keys]) => keys[0] === key);
    return h(`button${classes}`, { onclick: () => this.#run(key), "aria-keyshortcuts": key }, t(name), h("kbd", key));
  }

  #draw() {
    const { entry, paths, history } = this.#detail;
    const nodes = preorder(entry.trees);
    this.#at = Math.max(0, Math.min(this.#at, nodes.length - 1));
    const onpick = (node, role) => {
      const again = nodes[this.#at] === node;
      this.#at = nodes.indexOf(node);
      this.#draw();
      if (role || again) this.#run(role ? "r" : "e");
    };
    const path = (entries) => h("p.path", entries.map((above) => [entryLink(above), " › "]), h("span", entry.words[0]));
    const alternative = (other, index) =>
      h(
        "button.choice",
        { onclick: () => this.#run(String(index + 1)), title: other.kdml, "aria-pressed": String(other.kdml === entry.kdml) },
        h("kbd", index + 1),
        h("span.grow", inline(other.tree)),
        meter(other.confidence),
      );
    const past = ({ time, action, before }) =>
      h(
        "li",
        h("time.muted", new Date(time).toLocaleString()),
        h("b", t(action)),
        before?.trees[0] && h("span.grow.muted", t("was"), " ", inline(before.trees[0])),
      );
    const extra = Object.entries(entry.extra).map(([name, value]) => h("li", h("b", name), h("span", String(value))));
    const open = this.element.querySelector("details")?.open;
    fill(
      this.element,
      h(".title", h("h1", nameOf(entry)), posOf(entry), badge(entry.status), h("span.grow"), meter(entry.confidence)),
      h("p.definition", entry.definition),
      h(
        ".place",
        h(".grow", paths.length ? paths.map(path) : h("p.path", t("No parent"))),
        paths.length > 0 && meter(entry.parent_score, t("Probability of the parent")),
        this.#button("m", ".quiet"),
      ),
      h(
        ".canvas",
        nodes.length ? drawTrees(entry.trees, { selected: nodes[this.#at], onpick }) : h("p.muted", entry.error || t("No tree yet")),
        h("code.kdml", entry.kdml),
      ),
      h(".actions", ["e", "r", "n", "d", "t", "w"].map((key) => this.#button(key, ".quiet"))),
      h(".actions", this.#button("a", ".primary"), this.#button("x"), this.#button("u"), h("span.grow"), this.#button("?", ".quiet")),
      this.#alternatives.length > 0 && [h("h2", t("Alternatives")), this.#alternatives.map(alternative)],
      h("details", { open }, h("summary", t("History and details")), h("ul.rows", h("li", h("b", "id"), entry.id), extra, history.map(past).reverse())),
    );
  }
}
