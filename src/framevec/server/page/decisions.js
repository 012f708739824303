// Sending decisions, and taking them back. The steps to undo last as long as the tab.

import { counted, formatted } from "./dom.js";
import { ask } from "./server.js";
import { labelOf } from "./utterance.js";

const KEPT_STEPS = 500;
const steps = JSON.parse(sessionStorage.getItem("steps") ?? "[]");
const keepSteps = () => sessionStorage.setItem("steps", JSON.stringify(steps.slice(-KEPT_STEPS)));

/** The lists under review, the command that applies decisions, and the names that they use. */
export const overview = { lists: [], command: "", intents: [], slots: [] };

export async function loadOverview() {
  Object.assign(overview, await ask("ui/review"));
}

/** The intents and slots for a form to offer: the model's, and those of any item or decision. */
export function namesFor(model) {
  const both = (trained, others) => ({ trained, offered: [...new Set([...trained, ...others])] });
  return {
    intents: both(model.intents.map(({ name }) => name), overview.intents),
    slots: both(model.slots.map(labelOf), overview.slots.map(labelOf)),
    labels: [...model.slots, ...overview.slots],
  };
}

/** Take a step. `describe(records)` gives its `summary`, and the `pane` and `place` to return to. */
export async function decide(path, body, describe) {
  const { step: id, records } = await ask(path, body);
  const step = { id, ...describe(records) };
  if (Object.keys(records).length) steps.push(step);
  keepSteps();
  const { intent, slots = [] } = body.labels ?? body;
  if (intent) overview.intents.push(intent);
  overview.slots.push(...slots);
  return { step, records };
}

export function lastStep() {
  return steps.at(-1);
}

/** Undo the last step. One that the server can never undo is dropped too. */
export async function undo() {
  const step = steps.pop();
  try {
    await ask("ui/undo", { step: step.id });
  } catch (error) {
    if (error.status !== 409) steps.push(step);
    throw error;
  } finally {
    keepSteps();
  }
}

/** What a step on `count` texts has done. Without an intent, it dismissed them. */
export function summaryOf(records, count, intent) {
  const { length } = Object.keys(records);
  const [texts, left] = [counted(length, "text"), count - length];
  const done = intent ? `Accepted ${texts} as ${intent}.` : `Dismissed ${texts}.`;
  return left ? `${done} Left as they were: ${formatted(left)} with a decision or that intent.` : done;
}
