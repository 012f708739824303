// A field for the name of an intent or slot. It says when a name is new, and queries a likely typo.

import { completing } from "./completion.js";
import { button, fill, h, textInput } from "./dom.js";

/** `offered` are the completions, and `trained` those of them that the model has. */
export function nameField(label, value, { offered, trained }) {
  const input = Object.assign(textInput(label), { value });
  const badge = h("span.badge.warning", `new ${label.toLowerCase()}`);
  const note = h("p.note", { role: "status" });
  const name = () => input.value.trim();
  let queried = null;

  function annotate() {
    const meant = name() !== value && lookalike(name(), offered);
    const use = () => {
      input.value = meant;
      input.dispatchEvent(new Event("input", { bubbles: true }));
      input.focus();
    };
    badge.hidden = !name() || trained.includes(name());
    fill(note,
      meant && ["Did you mean ", button(meant, use, { className: "link" }), "?"],
      meant && queried === name() && " Save again to keep the new name.",
    );
    return meant;
  }

  /** Whether the name may be saved. One that looks like a typo passes only the second time. */
  function confirm() {
    const wasQueried = queried === name();
    queried = name();
    return !annotate() || wasQueried;
  }

  const offer = () => !offered.includes(input.value) && { names: offered, start: 0, end: input.value.length };
  const box = completing(input, offer, { allowsNew: true });
  input.addEventListener("input", annotate);
  annotate();
  return { element: h("div.name", box, badge, note), input, name, confirm };
}

/** Another name that is a slip or two away, letter case aside. */
function lookalike(typed, names) {
  if (!typed || names.includes(typed)) return null;
  const slips = Math.min(Math.floor(typed.length / 4), 2);
  const distances = names.map((name) => editDistance(typed.toLowerCase(), name.toLowerCase()));
  const least = Math.min(...distances);
  return least <= slips ? names[distances.indexOf(least)] : null;
}

/** Levenshtein's distance, with a swap of two neighbours as one edit. */
function editDistance(one, other) {
  let [older, above] = [[], Array.from({ length: other.length + 1 }, (_, at) => at)];
  for (let down = 1; down <= one.length; down++) {
    const row = [down];
    for (let at = 1; at <= other.length; at++) {
      const isSwap = at > 1 && one[down - 1] === other[at - 2] && one[down - 2] === other[at - 1];
      const replaced = above[at - 1] + Number(one[down - 1] !== other[at - 1]);
      row[at] = Math.min(above[at] + 1, row[at - 1] + 1, replaced, isSwap ? older[at - 2] + 1 : Infinity);
    }
    [older, above] = [above, row];
  }
  return above.at(-1);
}
