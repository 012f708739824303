// Utterances, intents and search hits as they look in every view.

import { coloured } from "./colours.js";
import { h } from "./dom.js";

export function labelOf({ name, role, group }) {
  return name + (role ? `:${role}` : "") + (group ? `#${group}` : "");
}

/** A text with its slots marked. Labels are drawn by CSS, so copying it gives the text alone. */
export function utterance({ text, slots = [] }) {
  const characters = [...text]; // Offsets count code points, not UTF-16 units.
  const between = (start, end) => characters.slice(start, end).join("");
  const parts = [];
  let copied = 0;
  for (const slot of slots.toSorted((one, other) => one.start - other.start)) {
    if (slot.start < copied) continue;
    const words = between(slot.start, slot.end);
    const mark = h("mark", words);
    const value = slot.resolved ? spelled(slot.resolved) : slot.value ?? words;
    mark.dataset.label = labelOf(slot) + (value === words ? "" : ` = ${value}`);
    parts.push(between(copied, slot.start), mark);
    copied = slot.end;
  }
  return h("span.utterance", { dir: "auto" }, parts, between(copied));
}

/** A typed value: a number, an amount, a date or time, a duration, or a stretch of time. */
function spelled({ type, value, currency, start, end }) {
  if (value === undefined) return `${start ?? "…"} to ${end ?? "…"}`;
  return [value, type === "duration" ? "s" : currency].filter((part) => part != null).join(" ");
}

export function intentChip(intent, absent = "no intent") {
  return coloured(h("span.intent", intent ?? absent), intent);
}

function verdictChip({ intent, in_scope, negated }) {
  if (in_scope !== false) return intentChip(intent);
  return intentChip(null, negated ? `not ${intent}` : "out of scope");
}

export function placeOf(source) {
  return source && (source.line ? `${source.file}:${source.line}` : source.file);
}

export function hitList(hits) {
  const row = (hit) =>
    h("li",
      h("div.said",
        utterance(hit),
        h("span.figure.place", placeOf(hit.source), hit.count > 1 && ` ×${hit.count}`),
      ),
      (hit.requests?.length > 1 ? hit.requests : [hit]).map(verdictChip),
      hit.score > 0 && h("span.figure", { title: "Cosine to the query" }, hit.score.toFixed(2)),
    );
  return h("ol.hits", hits.map(row));
}
