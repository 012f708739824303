// The map's side panel: its legend, and the selected points, which can be named and saved.

import { checklist } from "./checklist.js";
import { button, counted, fill, formatted, h } from "./dom.js";
import { intentChip, utterance } from "./utterance.js";

export class SelectionPanel {
  element = h("div.panel");
  /** `{row, isTicked}` for each selected point, in the order of selection. */
  #entries = [];
  #form = null;
  #keepsSlots = h("input", { type: "checkbox", checked: true });

  /** `intents()` gives the names to offer. With `accept(rows, intent, keepsSlots)`, points can be labelled. */
  constructor(canvas, { intents, accept }) {
    Object.assign(this, { canvas, points: canvas.points, intents, accept });
    this.clear();
  }

  /** Extend the selection. Examples that come with log lines start unticked: they have labels. */
  add(rows) {
    const taken = new Set(this.#entries.map((entry) => entry.row));
    const hasLogs = rows.some((row) => this.points.isLog(row));
    const isTicked = (row) => !this.accept || !hasLogs || this.points.isLog(row);
    const added = rows.filter((row) => !taken.has(row)).map((row) => ({ row, isTicked: isTicked(row) }));
    added.sort((one, other) => other.isTicked - one.isTicked);
    if (added.length) this.#show([...this.#entries, ...added]);
  }

  clear() {
    this.#show([], "");
  }

  /** Take over the selection of an earlier drawing, whose rows were other ones. */
  inherit(earlier) {
    if (!earlier.#entries.length) return;
    const rows = Map.groupBy(this.points.texts.keys(), (row) => this.points.keyOf(row));
    const moved = ({ row, isTicked }) => ({ row: rows.get(earlier.points.keyOf(row))?.shift(), isTicked });
    this.#show(earlier.#entries.map(moved).filter(({ row }) => row !== undefined), earlier.#form.field.name());
  }

  describe(row) {
    const { points } = this;
    return [
      utterance({ text: points.texts[row], slots: points.slots[row] }),
      h("p", this.#chip(points.intents[row]), points.isLog(row) && h("span.badge", "log")),
      points.sources[row] && h("p.quiet", points.sources[row]),
    ];
  }

  #chip(intent) {
    return intentChip(intent, this.points.names.length ? "out of scope" : "no intent");
  }

  #show(entries, intent = this.#form?.field.name() ?? "") {
    this.#entries = entries;
    this.#form = entries.length ? this.#checklist(intent) : null;
    this.#highlight();
    fill(this.element, this.#legend(!entries.length), this.#form?.element).scrollTop = 0;
  }

  #highlight() {
    const chosen = new Uint8Array(this.points.count);
    for (const { row, isTicked } of this.#entries) chosen[row] = isTicked;
    this.canvas.update({ chosen: this.#entries.length ? chosen : null, hovered: null });
  }

  #checklist(intent) {
    const { canvas, points, accept } = this;
    const pointing = (row) => () => canvas.update({ hovered: row });
    const describe = ({ row }) =>
      h("div", { onpointerenter: pointing(row), onpointerleave: pointing(null) }, this.describe(row));
    const onRows = (act) => (ticked, name) => act(ticked.map(({ row }) => row), name, this.#keepsSlots.checked);
    const save = { label: "Save", run: onRows((...chosen) => download(points, ...chosen)) };
    const hasGuesses = this.#entries.some(({ row }) => points.isLog(row) && points.slots[row].length);
    return checklist(this.#entries, {
      intent,
      intents: this.intents(),
      describe,
      actions: accept ? [{ label: "Accept", run: onRows(accept), needsIntent: true }, save] : [save],
      extras: [
        button("Clear", () => this.clear()),
        hasGuesses && h("label.quiet", this.#keepsSlots, " Keep the slots that the model found"),
      ],
      onTick: () => this.#highlight(),
    });
  }

  #legend(open) {
    const { count, examples, groups } = this.points;
    const hasLogs = count > examples;
    const entry = ({ intent, rows, logs }) =>
      button([
        this.#chip(intent),
        h("span.figure", { title: "Examples" }, `● ${formatted(rows.length - logs)}`),
        hasLogs && h("span.figure", { title: "Log lines" }, `○ ${formatted(logs)}`),
      ], () => this.add(rows));
    const totals = h("summary.quiet",
      `● ${counted(examples, "example")}`,
      hasLogs && `   ○ ${counted(count - examples, "log line")}`,
    );
    return h("details", { open }, totals, h("div.legend", groups.map(entry)));
  }
}

/** Save JSON Lines. A log line's intent is only the model's guess, so it is saved only if named. */
function download(points, rows, name, keepsSlots) {
  const record = (row) => ({
    text: points.texts[row],
    intent: name || (points.isLog(row) ? null : points.intents[row]),
    slots: keepsSlots || !points.isLog(row) ? points.slots[row] : [],
  });
  const lines = rows.map((row) => `${JSON.stringify(record(row))}\n`);
  const href = URL.createObjectURL(new Blob(lines, { type: "application/jsonl" }));
  h("a", { href, download: "selection.jsonl" }).click();
  URL.revokeObjectURL(href);
}
