// One file on its way into the lexicon, as a card. Files take turns, and each has its own columns and encoding.
import { changed, get, send, write } from "./api.js";
import { chooseReading, isDoubtful } from "./columns.js";
import { fill, h, singly } from "./dom.js";
import { explained } from "./messages.js";
import { report, undoRun } from "./report.js";
import { locale, t } from "./text.js";

const MAX_UPLOAD = 50e6;
const POLL = 400; // ms
const STAGES = { "": "Reading", trees: "Predicting trees", parents: "Building the hierarchy" };
const TABLES = { grow: /./, import: /\.(xls[xm]?|ods|[ct]sv|jsonl)$/i };

const watched = new Set(); // the ids of the jobs that have a card
let turn = Promise.resolve();
let queued = 0;
let starting = false;

const pause = () => new Promise((resolve) => setTimeout(resolve, POLL));
const button = (name, action, classes = "") => h(`button${classes}`, { onclick: singly(action) }, name);

addEventListener("beforeunload", (event) => queued > 0 && event.preventDefault());

export class Upload {
  element = h("section.status", { "aria-live": "polite", tabindex: -1 });
  #reading = {}; // the encoding and columns that the person chose
  #mends = new Map(); // the cells that they mended, by the place of the row

  /** The jobs that have no card: the one that runs, and one that ran when the page was last open. */
  static unwatched(latest) {
    const jobs = [JSON.parse(localStorage.growing ?? "null"), latest].filter((job) => job?.state === "running" && !watched.has(job.id));
    return starting ? [] : [...new Map(jobs.map((job) => [job.id, job])).values()];
  }

  /** `path` is "grow" or "import". With no `file`, a grow predicts what the entries lack. */
  constructor(path, file, query, hooks) {
    Object.assign(this, { path, file, query, hooks, name: file?.name });
  }

  begin() {
    if (this.file?.size > MAX_UPLOAD) return this.#end(h("p.problem", t("The file is larger than 50 MB. Use the command line for it.")));
    const content = this.file?.arrayBuffer(); // what is applied must be what was shown, even if the file is saved again
    this.#inTurn(async () => {
      this.file &&= new Blob([await content]);
      const preview = await this.#preview({});
      return preview && isDoubtful(preview) ? this.#choose() : this.#try();
    });
  }

  #draw(state, ...rest) {
    fill(this.element, h(".title", h("b", this.name || t("Entries of the lexicon")), h(".grow", state)), rest);
  }

  #end(content, ...buttons) {
    this.#draw("", content, h(".actions", buttons, button(t("Close"), () => this.element.remove(), ".quiet")));
  }

  #inTurn(work) {
    this.#draw(t("Waiting its turn"));
    queued++;
    const run = () => {
      queued--;
      this.#draw(t("Reading"), h("progress", { "aria-label": t("Reading") }));
      return work();
    };
    turn = turn.then(run).catch((error) => this.#failed(error));
  }

  #failed(error) {
    if (error.status === 422 && this.file) return this.#choose(error.message);
    this.#end(h("p.problem", error.message), button(t("Try again"), () => this.#again()));
  }

  #again() {
    this.#inTurn(() => this.#try());
  }

  #preview(reading) {
    return this.file && TABLES[this.path].test(this.name) ? send("POST", "preview", { name: this.name, ...reading }, this.file) : null;
  }

  #choose(problem) {
    const onchosen = (reading) => {
      this.#reading = reading;
      this.#mends.clear();
      this.#again();
    };
    const preview = (encoding) => this.#preview({ encoding });
    this.#end(chooseReading({ preview, encoding: this.#reading.encoding, problem, onchosen }));
  }

  #send(query) {
    const mend = [...this.#mends].map(([place, cells]) => JSON.stringify({ place, cells }));
    return write("POST", this.path, { name: this.name, ...this.query, ...this.#reading, mend, ...query }, this.file);
  }

  #report(outcome, tried = false) {
    const onmend = (mends) => {
      for (const [place, cells] of mends) this.#mends.set(place, { ...this.#mends.get(place), ...cells });
      this.#again();
    };
    return report(outcome, tried, this.file && onmend);
  }

  /** A grow starts at once. An import is shown first. */
  async #try() {
    if (this.path === "grow") return this.watch(await this.#start());
    const outcome = await this.#send({ dry_run: true });
    const apply = () => this.#inTurn(async () => this.#done(await this.#send()));
    this.#end(this.#report(outcome, true), button(t("Apply"), apply, ".primary"), button(t("Columns and encoding"), () => this.#choose()));
  }

  /** Another tab's glossary may be growing. */
  async #start() {
    for (;;) {
      starting = true;
      try {
        return await this.#send();
      } catch (error) {
        if (error.status !== 409) throw error;
      } finally {
        starting = false;
      }
      this.#draw(t("Waiting its turn"));
      do await pause();
      while ((await get("grow")).state === "running");
    }
  }

  /** Follows a job to its end, however often the server fails to answer. */
  async watch(job) {
    const { id, notes = [] } = job;
    watched.add(id);
    this.name = job.file;
    for (let trouble; job.state === "running"; ) {
      localStorage.growing = JSON.stringify({ ...job, newest: null });
      const count = job.done > 0 && ` ${job.done.toLocaleString(locale)} / ${job.total.toLocaleString(locale)}`;
      const bar = h("progress", { max: job.total || 1, value: job.done || null, "aria-label": t(STAGES[job.stage]) });
      this.#draw([t(STAGES[job.stage]), count], bar, trouble && h("p.problem", trouble));
      await pause();
      try {
        [job, trouble] = [await get("grow", { id }), null];
        this.hooks.onprogress(job);
        changed();
      } catch (error) {
        if (error.status === 404) job = { ...job, state: "lost" };
        trouble = `${error.message} ${t("Trying again.")}`;
      }
    }
    if (JSON.parse(localStorage.growing ?? "null")?.id === id) localStorage.removeItem("growing");
    await (job.state === "done" ? this.#done({ ...job.outcome, notes }) : this.#interrupted(job));
  }

  #done(outcome) {
    const undo = async () => {
      const undone = await undoRun(outcome.run, this.name);
      if (undone) this.#end(h("p", undone));
      this.hooks.onchange();
    };
    const links = [h("a.button.primary", { href: "#review" }, t("Review")), h("a.button", { href: "#browse" }, t("Browse"))];
    this.#end(this.#report(outcome), links, outcome.run && button(t("Undo"), undo));
    this.hooks.onchange();
  }

  /** The log tells how much was saved, which may be more than the last poll saw. */
  async #interrupted({ file, started, entries, error }) {
    const own = (await get("runs")).filter((run) => run.action === "grow" && run.time >= started && run.file === file);
    const missing = entries - (own[0]?.entries ?? 0);
    const again = this.file || missing <= 0 || !file;
    const state = missing > 0 ? t("Interrupted: {} of {} entries are missing.", missing, entries) : t("Interrupted: the entries are there, but some may have no parent yet.");
    if (!this.file) this.name = undefined;
    this.#end(
      [error && h("p.problem", explained(error)), h("p.problem", state), !again && h("p", t("Add {} again to finish.", file))],
      again && button(t("Finish"), () => this.#again(), ".primary"),
    );
    this.hooks.onchange();
  }
}
