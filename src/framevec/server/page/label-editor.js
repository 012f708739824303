// A form that changes the intent and slots of one text.

import { attempt, button, fill, h, submitButton, textInput } from "./dom.js";
import { withKeys } from "./keys.js";
import { nameField } from "./name-field.js";
import { labelOf, utterance } from "./utterance.js";

const HINT = "To add a slot, select its words above, or press “Add a slot” and type them.";

/** `names` are those to offer, from `namesFor`. `save` gets `{intent, slots}`. */
export function labelEditor({ text, intent, slots }, names, save, cancel) {
  const known = new Map([...names.labels, ...slots].map((label) => [labelOf(label), label]));
  const intentField = nameField("Intent", intent ?? "", names.intents);
  const preview = h("p.preview", { onmouseup: addSelected });
  const list = h("div.slots");
  const problem = h("div");
  /** Each row of the form, with the span that it began as. */
  const rows = new Set();

  function addRow(span = {}) {
    const label = nameField("Slot", span.name ? labelOf(span) : "", names.slots);
    const words = Object.assign(textInput("Words"), { value: covered(text, span) });
    const row = { label, words, span };
    const remove = () => {
      rows.delete(row);
      line.remove();
      intentField.input.focus();
      redraw();
    };
    const line = h("div.slot", label.element, words, button("Remove", remove));
    rows.add(row);
    list.append(line);
    redraw();
    return label.input;
  }

  function addSelected() {
    const span = selectedIn(preview);
    if (span) addRow(span).focus();
  }

  /** The rows' spans. A blank name, or words that cannot be placed, keep the form from being sent. */
  function spans() {
    const isKept = ({ words, span }) => words.value.trim() && words.value.trim() === covered(text, span).trim();
    const placed = [];
    for (const row of [...rows].sort((one, other) => Boolean(isKept(other)) - Boolean(isKept(one)))) {
      const options = isKept(row) ? [row.span] : occurrences(text, row.words.value.trim());
      const isFree = ({ start, end }) => placed.every((span) => end <= span.start || start >= span.end);
      const place = options.find(isFree);
      row.words.setCustomValidity(place ? "" : "Give words of the text that no other slot has.");
      const { name, role, group } = known.get(row.label.name()) ?? labelFrom(row.label.name());
      row.label.input.setCustomValidity(name ? "" : "Give the slot a name.");
      // A synonym's value belongs to its slot's name.
      const value = name === row.span.name ? place?.value : undefined;
      if (place) placed.push({ name, role, group, start: place.start, end: place.end, value });
    }
    return placed;
  }

  function redraw() {
    intentField.input.setCustomValidity(intent === null || intentField.name() ? "" : "Give an intent.");
    fill(preview, utterance({ text, slots: spans() }));
  }

  function onsubmit(event) {
    event.preventDefault();
    const fields = [intentField, ...[...rows].map((row) => row.label)];
    const [doubtful] = fields.filter((field) => !field.confirm());
    if (doubtful) doubtful.input.focus();
    else attempt(element, problem, () => save({ intent: intentField.name() || null, slots: spans() }));
  }

  function onKey(event) {
    if (event.key === "Escape" && !event.isComposing) cancel();
    else if (event.key === "Enter" && !event.target.closest("input, button, a")) element.requestSubmit();
    else return false;
    return true;
  }

  /** The keys that are typed in a field, which `withKeys` leaves alone. */
  function onkeydown(event) {
    if (onKey(event)) event.preventDefault();
  }

  slots.forEach(addRow);
  redraw();
  const element = h("form.editor", { oninput: redraw, onsubmit, onkeydown },
    preview,
    h("h2", "Intent"),
    intentField.element,
    h("h2", "Slots"),
    list,
    h("p.quiet", HINT),
    problem,
    h("div.toolbar",
      button("Add a slot", () => addRow().focus()),
      submitButton([h("kbd", "Enter"), "Save"], { className: "primary" }),
      button([h("kbd", "Esc"), "Cancel"], cancel),
    ),
  );
  return { element: withKeys(element, onKey), focus: () => intentField.input.select() };
}

function labelFrom(typed) {
  const [, name, role, group] = typed.match(/^(.*?)(?::([^#]*))?(?:#(.*))?$/s);
  return { name: name.trim(), role: role?.trim() || undefined, group: group?.trim() || undefined };
}

const codePoints = (text) => [...text].length;

function covered(text, { start = 0, end = 0 }) {
  return [...text].slice(start, end).join("");
}

/** Where the words stand in the text. Whole words come before parts of longer ones. */
function occurrences(text, words) {
  const found = [];
  for (let at = text.indexOf(words); words && at >= 0; at = text.indexOf(words, at + 1)) {
    const start = codePoints(text.slice(0, at));
    const isPart = /[\p{L}\d]/u.test((text[at - 1] ?? "") + (text[at + words.length] ?? ""));
    found.push({ start, end: start + codePoints(words), isPart });
  }
  return found.sort((one, other) => one.isPart - other.isPart);
}

function selectedIn(element) {
  const range = getSelection().rangeCount > 0 && getSelection().getRangeAt(0);
  const selected = range ? range.toString() : "";
  if (!selected.trim() || !element.contains(range.commonAncestorContainer)) return null;
  const before = new Range();
  before.setStart(element, 0);
  before.setEnd(range.startContainer, range.startOffset);
  const start = codePoints(before.toString()) + selected.length - selected.trimStart().length;
  return { start, end: start + codePoints(selected.trim()) };
}
