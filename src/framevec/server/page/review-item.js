// How a finding or a suggested label looks: in the queue, and in full.

import { counted, h, percent } from "./dom.js";
import { hitList, intentChip, placeOf, utterance } from "./utterance.js";

/** The sign and the name of each state of an item. */
export const STATES = {
  open: ["", "open"],
  accept: ["✓", "accepted"],
  dismiss: ["✕", "dismissed"],
  applied: ["✓", "applied"],
};

/** What would be done: the reviewer's edit if there is one, or else the file's suggestion. */
export function proposalOf(item) {
  return item.decided?.suggestion ?? item.suggestion;
}

export function queueRow(item) {
  const [sign, state] = STATES[item.decided?.decision ?? "open"];
  return [
    h("span.figure.row", item.row + 1),
    h(`span.state.${state}`, { role: "img", ariaLabel: state }, sign),
    h("span.text", { dir: "auto" }, item.text),
    item.kind === "label" ? intentChip(proposalOf(item).intent) : h("span.badge", item.kind),
  ];
}

export function heading(item) {
  const state = STATES[item.decided?.decision]?.[1];
  return h("p.verdict",
    h("span.badge", item.kind),
    state && h(`span.badge.${state}`, state),
    item.in_scope === false && h("span.badge.warning", "out of scope"),
    h("span.quiet.aside", placeOf(item.source), item.copies > 1 && `, and ${item.copies - 1} more`),
  );
}

export function details(item) {
  const proposal = proposalOf(item);
  const labelled = (title, { intent, slots }) =>
    h("div.labelled", h("h2", title), h("p", utterance({ text: item.text, slots })), intentChip(intent));
  return [
    item.reason && h("p.reason", item.reason),
    item.kind !== "label" && labelled("Now", item),
    proposal?.action === "delete" && h("div.labelled", h("h2", "Proposed"), h("p", "Delete this example.")),
    proposal?.slots && labelled("Proposed", proposal),
    item.count && h("p.quiet",
      `Confidence ${percent(item.confidence)} · seen ${counted(item.count, "time")} · nearest example: `,
      utterance({ text: item.nearest ?? "none" }),
    ),
  ];
}

export function evidence(item) {
  return item.neighbours?.length > 0 && [h("h2", "Nearest examples"), hitList(item.neighbours)];
}
