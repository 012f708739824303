// Many texts that are labelled together: a group of suggestions, or a selection on the map.

import { attempt, button, fill, formatted, h, submitButton } from "./dom.js";
import { nameField } from "./name-field.js";

const LISTED_AT_ONCE = 200;

/**
 * A form with an intent's name and a tick for each of `entries`, which it keeps in `isTicked`.
 * `actions` are `{label, run(ticked, intent), needsIntent}`, and Enter runs the first. `extras` go
 * beside their buttons.
 */
export function checklist(entries, { intent, intents, describe, actions, extras, onTick = () => {} }) {
  const field = nameField("Intent", intent, intents);
  field.input.placeholder = "A new or existing intent";
  const [count, list, problem] = [h("strong"), h("ol.checklist"), h("div")];
  const more = button("Show more", () => show(list.children.length + 5 * LISTED_AT_ONCE));
  const ticked = () => entries.filter((entry) => entry.isTicked);
  let clicked = null;

  function recount() {
    const { length } = ticked();
    const part = length < entries.length && `${formatted(length)} of `;
    fill(count, part, `${formatted(entries.length)} selected`);
    onTick();
  }

  function show(length) {
    const row = (entry, at) => {
      const box = h("input", { type: "checkbox", checked: entry.isTicked, onclick: (event) => tick(at, event) });
      return h("li", h("label", box, describe(entry)));
    };
    fill(list, entries.slice(0, length).map(row));
    more.hidden = length >= entries.length;
    recount();
  }

  /** With Shift, all from the previous click to this one change alike. */
  function tick(at, { target, shiftKey }) {
    const [from, boxes] = [shiftKey ? clicked ?? at : at, list.querySelectorAll("input")];
    for (let each = Math.min(from, at); each <= Math.max(from, at); each++) {
      boxes[each].checked = entries[each].isTicked = target.checked;
    }
    clicked = at;
    recount();
  }

  const tickAll = (isTicked) => () => {
    for (const entry of entries) entry.isTicked = isTicked;
    show(list.children.length);
  };

  function onsubmit(event) {
    event.preventDefault();
    const { run, needsIntent } = actions[event.submitter?.value ?? 0];
    attempt(element, problem, async () => {
      if (!ticked().length) throw new Error("Tick at least one text.");
      if (needsIntent && !field.name()) throw new Error("Give an intent.");
      if (!needsIntent || field.confirm()) await run(ticked(), field.name());
    });
  }

  const buttons = actions.map(({ label }, value) =>
    submitButton(label, { value, className: value ? "" : "primary" }),
  );
  const element = h("form", { onsubmit },
    h("div.batch",
      h("div.toolbar", count, button("All", tickAll(true)), button("None", tickAll(false))),
      field.element,
      h("div.toolbar", buttons, extras),
      problem,
    ),
    list,
    more,
  );
  show(LISTED_AT_ONCE);
  return { element, field };
}
