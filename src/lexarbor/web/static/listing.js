// A list of entries that is read from the server a page at a time.
import { get } from "./api.js";

const PAGE = 200;

export class Listing {
  more = true;
  #read = [];
  #pinned = [];
  #turn = Promise.resolve();

  constructor(path, query) {
    this.page = (offset) => get(path, { ...query, limit: PAGE, offset });
  }

  get entries() {
    const pinned = this.#pinned.filter((entry) => !this.#read.some(({ id }) => id === entry.id));
    return [...new Map([...pinned, ...this.#read].map((entry) => [entry.id, entry])).values()];
  }

  #inTurn(work) {
    return (this.#turn = this.#turn.catch(() => {}).then(work));
  }

  /** Reads the first page, unless it is there. */
  start() {
    return this.#inTurn(() => this.#read.length || !this.more || this.#readOn());
  }

  extend() {
    return this.#inTurn(() => this.#readOn());
  }

  /** Reads again as far as it had got. */
  reload() {
    return this.#inTurn(async () => {
      const read = [];
      await this.#readOn(read);
      while (this.more && read.length < this.#read.length) await this.#readOn(read);
      [this.#read, this.#pinned] = [read, []];
    });
  }

  async #readOn(read = this.#read) {
    // One whose status has changed may have left the server's list. Reading some twice is better than missing one.
    const page = await this.page(read.filter((entry) => !entry.dropped).length);
    read.push(...page);
    this.more = page.length === PAGE;
  }

  /** Lists an entry that lies past the pages read so far. */
  pin(entry) {
    if (!this.entries.some(({ id }) => id === entry.id)) this.#pinned.push(entry);
  }

  /** Shows an entry's new state where it stands. */
  update(entry) {
    for (const list of [this.#read, this.#pinned]) {
      const at = list.findIndex(({ id }) => id === entry.id);
      if (at >= 0) list[at] = { ...entry, dropped: list[at].dropped || list[at].status !== entry.status };
    }
  }
}
