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
    const added = rows.filter((row) => !taken.has(row));
    const entries = added.map((row) => ({ row, isTicked: !this.accept || !hasLogs || this.points.isLog(row) }));
    if (added.length) this.#show([...this.#entries, ...entries.sort((one, other) => other.isTicked - one.isTicked)]);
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
    const { canvas, points, accept } = this;
    this.#entries = entries;
    const keeps = this.#keepsSlots;
    const hasGuesses = entries.some(({ row }) => points.isLog(row) && points.slots[row].length);
    const rowsOf = (ticked) => ticked.map((entry) => entry.row);
    const pointing = (row) => () => canvas.update({ hovered: row });
    const highlight = () => {
      const chosen = new Uint8Array(points.count);
      for (const { row, isTicked } of entries) chosen[row] = isTicked;
      canvas.update({ chosen: entries.length ? chosen : null, hovered: null });
    };
    this.#form = !entries.length ? null : checklist(entries, {
      intent,
      intents: this.intents(),
      describe: ({ row }) => h("div", { onpointerenter: pointing(row), onpointerleave: pointing(null) }, this.describe(row)),
      actions: [
        accept && { label: "Accept", run: (ticked, name) => accept(rowsOf(ticked), name, keeps.checked), needsIntent: true },
        { label: "Save", run: (ticked, name) => download(points, rowsOf(ticked), name, keeps.checked) },
      ].filter(Boolean),
      extras: [
        button("Clear", () => this.clear()),
        hasGuesses && h("label.quiet", keeps, " Keep the slots that the model found"),
      ],
      onTick: highlight,
    });
    highlight();
    fill(this.element, this.#legend(!entries.length), this.#form?.element).scrollTop = 0;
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
    const totals = [`● ${counted(examples, "example")}`, hasLogs && `   ○ ${counted(count - examples, "log line")}`];
    return h("details", { open }, h("summary.quiet", totals), h("div.legend", groups.map(entry)));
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
