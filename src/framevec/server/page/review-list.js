// A list of findings or suggested labels, decided one at a time from the keyboard.

import { lastStep, namesFor } from "./decisions.js";
import { button, fill, formatted, h, singleClick, textInput } from "./dom.js";
import { letterOf } from "./keys.js";
import { labelEditor } from "./label-editor.js";
import { details, evidence, heading, proposalOf, queueRow, STATES } from "./review-item.js";
import { Queue } from "./review-queue.js";

const LEAP = 10;
const APPLIED = "This is already applied. To change the example, edit its data file.";
const ALIASES = { ArrowUp: "k", ArrowDown: "j" };

/** `review` is the view around it, which runs steps in turn, reports them and undoes them. */
export function listPane(name, shared, review) {
  const queue = new Queue(name);
  const [progress, list, card] = [h("div.progress"), h("ol.queue"), h("div", { tabIndex: -1 })];
  let editor = null;
  /** Whether the user has gone to the current item, rather than been taken there by a decision. */
  let hasMoved = !lastStep();

  const moving = (move) => () => {
    [editor, hasMoved] = [null, true];
    return move();
  };
  const actions = {
    a: ["Accept", accept],
    e: ["Edit", edit],
    d: ["Dismiss", () => decide("dismiss")],
    u: ["Undo", undo],
    k: ["Previous", moving(() => queue.move(-1))],
    j: ["Next", moving(() => queue.move(1))],
    n: ["Next open", moving(() => queue.load(queue.at + 1, true))],
  };
  const jumps = {
    Home: moving(() => queue.load(0)),
    End: moving(() => queue.load(queue.page.total)),
    PageUp: moving(() => queue.move(-LEAP)),
    PageDown: moving(() => queue.move(LEAP)),
    "/": () => search.select(),
    g: () => rowInput.select(),
  };

  async function decide(decision, labels) {
    review.report((await queue.decide(decision, labels)).summary);
    [editor, hasMoved] = [null, false];
    if (decision !== "reopen") await queue.move(1);
  }

  /** An edit that is already saved stays as it is. */
  function accept() {
    hasMoved = false;
    if (["accept", "applied"].includes(queue.item.decided?.decision)) return queue.move(1);
    return proposalOf(queue.item) ? decide("accept") : edit();
  }

  /** Take back the latest step, or else the decision that the user has gone to. */
  function undo() {
    const step = lastStep();
    const isLatest = step?.pane === name && step.place === queue.at;
    return hasMoved && queue.item?.decided && !isLatest ? decide("reopen") : review.undo();
  }

  function edit() {
    const { item } = queue;
    if (item.decided?.decision === "applied") throw new Error(APPLIED);
    const { intent, slots } = proposalOf(item)?.slots ? proposalOf(item) : item;
    async function save(labels) {
      // The list may have been fetched again, and have another item in this one's place.
      if (queue.item?.id !== item.id) throw new Error("This item has left the list. Press Escape.");
      await decide("accept", labels).catch((error) => {
        const other = error.status === 409 && queue.item?.id === item.id && proposalOf(queue.item)?.intent;
        if (other) error.message += ` It now has the intent ${other}. Save again to replace that.`;
        throw error;
      });
      review.inTurn(() => {});
    }
    const close = () => review.inTurn(() => (editor = null));
    editor = labelEditor({ text: item.text, intent, slots }, namesFor(shared.model), save, close);
  }

  const filtering = (field) => (event) => {
    const value = (queue.filter[field] = event.target.value);
    review.inTurn(moving(() => queue.filter[field] === value && queue.load(0, true)));
  };
  function leaveField(event) {
    if (["Enter", "Escape"].includes(event.key) && !event.isComposing) card.focus();
  }
  const choosing = (field) => (event) => {
    filtering(field)(event);
    card.focus();
  };
  const search = textInput("Filter by text", "Filter");
  Object.assign(search, { oninput: filtering("text"), onkeydown: leaveField });
  const states = h("select", { ariaLabel: "State", onchange: choosing("state") },
    new Option("State", ""),
    Object.entries(STATES).map(([state, [, title]]) => new Option(title, state)),
  );
  const noun = name === "findings" ? "Kind" : "Proposal";
  const categories = h("select", { ariaLabel: noun, onchange: choosing("category") });
  const rowInput = h("input.row", { type: "number", min: 1, ariaLabel: "Go to row", placeholder: "Row" });
  rowInput.onkeydown = leaveField;
  rowInput.onchange = () => {
    const row = Math.floor(Math.min(rowInput.valueAsNumber, queue.page.total)) - 1;
    if (rowInput.value) review.inTurn(moving(() => queue.load(row)));
    rowInput.value = "";
  };
  const filters = h("div.filters", search, rowInput, states, categories);

  function drawList() {
    const { total, open, matching, items, previous, next } = queue.page;
    fill(progress,
      h("progress", { value: total - open, max: total || 1 }),
      h("span.quiet", `${formatted(total - open)} of ${formatted(total)} decided`),
      matching < total && h("span.badge", `${formatted(matching)} shown`),
    );
    const option = (each) => new Option(each, each, false, each === queue.filter.category);
    fill(categories, new Option(noun, ""), queue.page.categories.map(option));
    const going = (move) => () => review.inTurn(moving(move));
    const row = (item) => {
      const onclick = going(() => (queue.at = item.row));
      return h("li", { onclick, ariaCurrent: item.row === queue.at }, queueRow(item));
    };
    const turn = (label, to) => to !== null && h("li.turn", { onclick: going(() => queue.load(to)) }, label);
    fill(list, turn("Earlier rows", previous), items.map(row), turn("Later rows", next));
    list.querySelector("[aria-current=true]")?.scrollIntoView({ block: "nearest" });
  }

  function draw() {
    const { item, page } = queue;
    if (!page) return;
    drawList();
    if (editor?.element.isConnected) return;
    if (!item) return fill(card, h("p.quiet", page.total ? "Nothing passes the filter." : "It is empty."));
    const keyed = ([key, [label, step]]) => {
      const run = () => review.inTurn(step);
      return button([h("kbd", key), label], "jkn".includes(key) ? run : singleClick(run), {
        hidden: key === "a" && !proposalOf(item),
      });
    };
    const body = editor?.element ?? [details(item), h("div.toolbar", Object.entries(actions).map(keyed))];
    fill(card, h("section.card", heading(item), body), evidence(item));
    if (editor || !filters.contains(document.activeElement)) (editor ?? card).focus();
  }

  function onKey(event) {
    const key = ALIASES[event.key] ?? (event.key in jumps ? event.key : letterOf(event));
    const step = actions[key]?.[1] ?? jumps[key];
    // A key that is held down may move on, but never decides.
    if (!step || (event.repeat && "aedu".includes(key))) return false;
    if ("/g".includes(key)) step();
    else review.inTurn(() => editor || ((queue.item || key === "u") && step()));
    return true;
  }

  async function load(row) {
    if (row !== undefined) [editor, hasMoved] = [null, false];
    // An edit must be checked against the decision that it began from, not against a newer one.
    if (!editor) await queue.load(row);
  }

  return { side: [progress, filters, list], main: card, load, draw, onKey };
}
