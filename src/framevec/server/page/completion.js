// A list of completions under an input, worked by arrows, Tab, Enter, Escape or the mouse.

import { fill, h } from "./dom.js";

const SHOWN = 200;
let lists = 0;

/**
 * Wrap an input. `offer(before, after)` gets the text on each side of the caret. It gives nothing,
 * or the `names` that may stand from `start` to `end`, with any `ending` to put after the chosen
 * one. With `allowsNew`, Enter keeps what is typed unless the arrows have picked a name.
 */
export function completing(input, offer, { allowsNew = false } = {}) {
  const list = h("ul.completions", { id: `completions-${++lists}`, role: "listbox", hidden: true });
  let [options, active, context, typed] = [[], 0, null, ""];

  function update() {
    const before = input.value.slice(0, input.selectionStart);
    context = offer(before, input.value.slice(input.selectionEnd));
    typed = context ? before.slice(context.start) : "";
    show(context ? matching(context.names, typed) : [], allowsNew ? -1 : 0);
  }

  function show(names, index) {
    [options, active] = [names, index];
    const option = (name, at) =>
      h("li", {
        id: `${list.id}-${at}`,
        role: "option",
        ariaSelected: at === active,
        onmousedown(event) {
          event.preventDefault(); // The input keeps the focus.
          choose(name);
        },
      }, name);
    fill(list, options.map(option)).hidden = !options.length;
    input.ariaExpanded = !list.hidden;
    input.setAttribute("aria-activedescendant", list.children[active]?.id ?? "");
    list.children[active]?.scrollIntoView({ block: "nearest" });
  }

  function choose(name) {
    input.setRangeText(name + (context.ending ?? ""), context.start, context.end, "end");
    input.dispatchEvent(new Event("input", { bubbles: true }));
    // The list stays open only if it has moved on, as from intents to slots.
    if (context?.names?.includes(name)) close();
  }

  const close = () => show([], 0);
  const extension = () => options.find((name) => name.toLowerCase().startsWith(typed.toLowerCase()));
  input.addEventListener("keydown", (event) => {
    if (event.isComposing || event.shiftKey) return;
    if (list.hidden && event.key === "ArrowDown") update();
    else if (list.hidden) return;
    else if (event.key === "ArrowDown") show(options, (active + 1) % options.length);
    else if (event.key === "ArrowUp") show(options, (active > 0 ? active : options.length) - 1);
    else if (event.key === "Escape") close();
    else if (event.key === "Enter" && active >= 0) choose(options[active]);
    else if (event.key === "Tab" && (options[active] ?? extension())) choose(options[active] ?? extension());
    // Any other key may move the caret away from what the list was made for.
    else return close();
    event.preventDefault();
    event.stopPropagation();
  });
  input.addEventListener("pointerdown", close);
  input.addEventListener("input", update);
  input.addEventListener("blur", close);
  input.role = "combobox";
  input.setAttribute("aria-controls", list.id);
  return h("div.completing", input, list);
}

/** The names that hold what is typed: an equal one first, then those that start with it. */
function matching(names, typed) {
  const wanted = typed.toLowerCase();
  const rank = (name) => (name === typed ? -1 : name.toLowerCase().indexOf(wanted));
  const found = names.filter((name) => name.toLowerCase().includes(wanted));
  return found.sort((one, other) => rank(one) - rank(other)).slice(0, SHOWN);
}
