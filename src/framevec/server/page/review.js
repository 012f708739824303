// Review: a pane for each list and one for the groups, with the latest step and a way to undo it.

import { lastStep, loadOverview, overview, undo } from "./decisions.js";
import { button, fault, fill, h, singleClick, switcher } from "./dom.js";
import { withKeys } from "./keys.js";
import { groupsPane } from "./review-groups.js";
import { listPane } from "./review-list.js";

const USAGE = `framevec audit data/ -o findings.jsonl
framevec suggest MODEL logs.txt -o suggestions.jsonl
framevec serve MODEL --findings findings.jsonl --suggestions suggestions.jsonl`;

export function reviewView(shared) {
  const element = withKeys(h("div.whole"), (event) => panes[current]?.onKey(event));
  const [side, main, status, saving] = [h("aside"), h("div.item"), h("div.status"), h("p.quiet")];
  const layout = h("div.review", side, h("div.work", main, h("footer", status, saving)));
  const panes = {};
  let [names, current, turn] = [[], null, Promise.resolve()];

  const review = {
    /** Steps run in order, so a quick second key acts on the item after the first one's. */
    inTurn(step) {
      const fail = (error) => fill(element.contains(layout) ? status : element, fault(error));
      turn = turn.then(() => status.querySelector(".fault")?.remove()).then(step).catch(fail)
        .then(() => panes[current]?.draw());
    },

    report(summary) {
      const undoing = singleClick(() => review.inTurn(review.undo));
      const canUndo = lastStep()?.summary === summary;
      fill(status, h("span", { role: "status" }, summary), canUndo && button("Undo", undoing));
    },

    async undo() {
      const step = lastStep();
      if (!step) return review.report("There is nothing to undo.");
      await undo();
      await (names.includes(step.pane) ? show(step.pane, step.place) : show(current));
      review.report(`Undone: ${step.summary}`);
    },
  };

  async function show(name, place) {
    panes[name] ??= name === "groups" ? groupsPane(shared, review) : listPane(name, shared, review);
    const pane = panes[name];
    await pane.load(place);
    if (name !== current) {
      current = name;
      const titles = names.map((each) => each[0].toUpperCase() + each.slice(1));
      const choose = (index) => review.inTurn(() => show(names[index]));
      fill(side, switcher(titles, choose, names.indexOf(name)), pane.side);
      fill(main, pane.main);
    }
    if (!element.contains(layout)) fill(element, layout);
  }

  async function load() {
    await loadOverview();
    const listed = overview.lists.flatMap((name) => (name === "suggestions" ? [name, "groups"] : name));
    const name = listed.includes(current) ? current : listed[0];
    if (String(listed) !== String(names)) [names, current] = [listed, null];
    if (!name) return fill(element, instructions());
    fill(saving, "Decisions are saved at once. To apply them: ", h("code", overview.command));
    await show(name);
  }

  const update = () => review.inTurn(load);
  return { element, enter: update, update };
}

function instructions() {
  return h("div.view",
    h("h2", "Nothing to review"),
    h("p", "Give the server an audit's findings, or suggested labels for your logs:"),
    h("pre", USAGE),
  );
}
