// One list under review: its filter, a page of it at a time, and the place in it.

import { decide } from "./decisions.js";
import { ask } from "./server.js";

const VERBS = { accept: "Accepted", dismiss: "Dismissed", reopen: "Reopened" };

export class Queue {
  filter = { text: "", state: "", category: "" };
  page = null;
  /** The current item's row in the whole list. */
  at = null;

  constructor(name) {
    this.name = name;
  }

  get item() {
    return this.page.items.find((item) => item.row === this.at);
  }

  /** Fetch the page around `row`, or around the first undecided item from there on. */
  async load(row = this.at ?? 0, seekOpen = !this.page) {
    const query = new URLSearchParams({ ...this.filter, row, seek_open: seekOpen });
    this.page = await ask(`ui/review/${this.name}?${query}`);
    this.at = this.page.at;
  }

  /** Go up or down by some items, but no further than the nearest one of another page. */
  async move(count) {
    const { items, previous, next } = this.page;
    const index = items.indexOf(this.item) + count;
    const [beyond, end] = count < 0 ? [previous, items[0]] : [next, items.at(-1)];
    if (items[index] || beyond === null) this.at = (items[index] ?? end).row;
    else await this.load(beyond);
  }

  /** Save a decision on the current item. If another tab has been quicker, show what that did. */
  async decide(decision, labels) {
    const { item } = this;
    const as = labels?.intent ? ` as ${labels.intent}` : "";
    const summary = `${VERBS[decision]} “${item.text}”${as}.`;
    const describe = () => ({ summary, pane: this.name, place: item.row });
    const body = { id: item.id, decision, labels, seen: item.decided };
    const { step, records } = await decide("ui/review", body, describe).catch(async (error) => {
      if (error.status === 409) await this.load();
      throw error;
    });
    this.page.open += Boolean(item.decided) - Boolean(records[item.id]);
    item.decided = records[item.id];
    return step;
  }
}
