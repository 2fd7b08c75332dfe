// The open entry, and the rule for every key and click: it acts on the entry that was on the screen, or not at all.
import { amend } from "./address.js";
import { get, send, write } from "./api.js";
import { askWhose } from "./changes.js";
import { commandOf } from "./commands.js";
import { latestDecision, remember, undoLatest } from "./decisions.js";
import { fill, h, latest, painted, toast } from "./dom.js";
import { drawAlternatives, drawEntry } from "./entry.js";
import { isTyping, stop, tooSoon } from "./keys.js";
import { nameOf } from "./parts.js";
import { learn, loadVocabulary } from "./pickers.js";
import { t } from "./text.js";

const ALTERNATIVES = 4;

export class Editor {
  element = h("article.editor", { tabindex: -1 });
  detail = null;
  /** The place of the selected node, in pre-order. */
  at = 0;
  alternatives = [];
  /** Resolves when the open entry's alternatives are there. */
  suggesting = Promise.resolve();

  #choices = h("div");
  #wanted = null;
  #opening = null;
  #visit = 0; // counts the entries that were asked for
  #failures = 0;
  #queued = 0;
  #turn = Promise.resolve();

  /**
   * `view` is the one in whose address the entry is named. Of the hooks, `onshow(detail)` follows every opening and
   * save, and `reload()` a change to many entries. `step(±1)` and `afterDecision()` give the id to go to, if any.
   */
  constructor(view, hooks) {
    this.view = view;
    this.hooks = hooks;
  }

  get entry() {
    return this.detail?.entry;
  }

  /** Shows the entry that the address names, or none. */
  open(id = null) {
    if (id === this.#wanted && this.entry) return;
    const visit = ++this.#visit;
    [this.#wanted, this.#opening, this.element.ariaBusy] = [id, null, Boolean(id)];
    if (!id) return this.#clear();
    const arrived = (show) => (result) => {
      if (visit !== this.#visit) return;
      [this.#opening, this.element.ariaBusy] = [null, false];
      show(result);
    };
    this.#opening = get("entry", { id }).then(
      arrived((detail) => this.#show(detail)),
      arrived((error) => this.#clear(h("p.problem", error.message))),
    );
    loadVocabulary();
  }

  #clear(...content) {
    this.detail = null;
    fill(this.element, content);
  }

  #show(detail) {
    const [before, { entry }] = [this.entry, detail];
    if (entry.id !== this.#wanted || this.#opening) return this.hooks.onshow(detail); // the person has gone on
    this.detail = detail;
    const reads = (one) => JSON.stringify([one?.id, one?.words, one?.pos, one?.definition, one?.language]);
    if (reads(before) !== reads(entry)) {
      this.alternatives = [];
      this.suggesting = this.#suggest(entry);
    }
    fill(this.element, drawEntry(this, this.#choices));
    fill(this.#choices, drawAlternatives(this));
    if (before?.id === entry.id) this.select(this.at, false);
    else this.#arrive();
    this.hooks.onshow(detail);
  }

  #arrive() {
    this.select(0, false);
    this.element.parentElement.scrollTop = 0;
    if (document.activeElement === document.body) this.element.focus({ preventScroll: true });
  }

  // The numbers stay with their trees while the entry is open, whichever is chosen.
  #suggest = latest(
    async ({ id, definition, words, pos, kdml, language }) => {
      await painted();
      if (!definition || id !== this.entry?.id) return [];
      const tag = /^(en|zh)\b/.test(language) ? "" : language; // these two are shown side by side, so the text tells
      const best = await send("POST", "predict", {}, { definition, word: words.join(", "), pos, language: tag, top: ALTERNATIVES + 1 });
      return [best, ...best.alternatives].filter((other) => other.kdml !== kdml).slice(0, ALTERNATIVES);
    },
    (found) => {
      this.alternatives = found;
      if (this.entry) fill(this.#choices, drawAlternatives(this));
    },
    () => {}, // a definition that the model cannot read has no alternatives
  );

  select(place, reveal = true) {
    const nodes = [...this.element.querySelectorAll(".node")];
    this.at = Math.max(0, Math.min(place, nodes.length - 1));
    nodes.forEach((node, index) => (node.ariaCurrent = index === this.at || null));
    if (reveal) nodes[this.at]?.scrollIntoView({ block: "nearest", inline: "nearest" });
  }

  key(event) {
    const undo = (event.ctrlKey || event.metaKey) && event.key === "z";
    const key = undo ? "u" : event.key.length === 1 ? event.key.toLowerCase() : event.key;
    if (isTyping(event) || (!undo && (event.ctrlKey || event.metaKey || event.altKey))) return;
    if (!commandOf(key)) return;
    event.preventDefault();
    this.press(key, event.repeat);
  }

  press(key, held) {
    const command = commandOf(key);
    if (!held || (command.repeats && !this.#queued)) this.run(command, key);
  }

  /** Commands wait their turn. One whose entry has gone meanwhile is not run, and nor is one behind a failure. */
  run(command, value) {
    // What is typed after the key of a dialog is meant for that dialog, so it must open at once.
    if (command.asks && this.#queued) return tooSoon();
    if (!command.anywhere && (!this.entry || this.#opening)) return tooSoon();
    const [visit, failures] = [this.#visit, this.#failures];
    const act = () => {
      if (failures !== this.#failures) return;
      return command.anywhere || visit === this.#visit ? command.run(this, value) : tooSoon();
    };
    const fail = (error) => {
      this.#failures++;
      stop(error.message);
    };
    this.#queued++;
    this.#turn = this.#turn.then(() => this.#opening).then(act).catch(fail).finally(() => this.#queued--);
  }

  /** Waits for something, and fails if the person opens another entry meanwhile. */
  async still(promise) {
    const visit = this.#visit;
    const result = await promise;
    if (visit !== this.#visit) throw new Error(t("Not saved, since another entry was opened."));
    return result;
  }

  /** Goes to the id that `find()` gives, unless the person has gone elsewhere meanwhile. */
  async goTo(find) {
    const visit = this.#visit;
    const id = await find();
    if (id !== undefined && visit === this.#visit) amend(this.view, { id });
    await this.#opening;
  }

  /**
   * Saves `changes` to `entry`, as the person saw it, and gives the result. If someone else has changed it since,
   * `mine` is shown beside their version for a choice; with no `mine`, that is an error.
   */
  async save(entry, changes, { mine, method = "PATCH", path = "entry" } = {}) {
    const { id, revision } = entry;
    try {
      const detail = await write(method, path, { id }, { revision, ...changes });
      if (detail.entry.revision !== revision) remember({ id, revision: detail.entry.revision });
      if (detail.entry.kdml !== entry.kdml) learn(detail.entry.trees);
      this.#show(detail);
      return detail.entry;
    } catch (error) {
      if (error.status !== 409) throw error;
      const theirs = await get("entry", { id });
      this.#show(theirs);
      const choice = mine && (await askWhose(theirs, mine));
      if (choice) return choice === "mine" ? this.save(theirs.entry, changes, { mine }) : theirs.entry;
      throw new Error(t("Someone else changed {}. The page now shows their version; yours was not saved.", nameOf(entry)));
    }
  }

  /** Makes a decision on `entry` that changes others too, and gives the entry as it then is. */
  async saveRun({ id, revision }, path) {
    let detail;
    try {
      remember({ run: (await write("POST", path, { id }, { revision })).number });
    } finally {
      this.#show((detail = await get("entry", { id })));
    }
    return detail.entry;
  }

  async undo() {
    const decision = latestDecision();
    if (!decision) return toast(t("Nothing to undo."));
    let refusal;
    await this.goTo(async () => {
      if (decision.run) return this.#undoRun();
      const detail = await undoLatest().catch((error) => {
        if (error.status !== 409) throw error;
        refusal = new Error(t("Not undone: someone else has changed this entry since. The page now shows their version."));
        return get("entry", { id: decision.id });
      });
      this.#show(detail);
      if (!refusal) toast(t("Undone: {}", nameOf(detail.entry)));
      return decision.id;
    });
    if (refusal) throw refusal;
  }

  async #undoRun() {
    const { updated, removed } = await undoLatest();
    toast(t("Undone: {} updated, {} removed", updated, removed));
    this.hooks.reload();
  }
}
