// Building elements. Strings only ever become text nodes, so users' text is never markup.

/** `h("p.quiet", { title: "why" }, "text", child)`. The properties may be left out. */
export function h(selector, ...children) {
  const [tag, ...classes] = selector.split(".");
  const element = document.createElement(tag);
  element.classList.add(...classes);
  if (children[0]?.constructor === Object) Object.assign(element, children.shift());
  return fill(element, children);
}

/** Replace an element's content, leaving out whatever is null, false or undefined. */
export function fill(element, ...children) {
  const present = (child) => child != null && child !== false;
  element.replaceChildren(...children.flat(Infinity).filter(present));
  return element;
}

export function styled(element, properties) {
  for (const [name, value] of Object.entries(properties)) element.style.setProperty(name, value);
  return element;
}

export function textInput(label, placeholder = label) {
  const plain = { autocomplete: "off", spellcheck: false, dir: "auto" };
  return h("input", { type: "text", ariaLabel: label, placeholder, ...plain });
}

export function button(label, onclick, properties = {}) {
  return h("button", { type: "button", onclick, ...properties }, label);
}

/** A click handler for which the rest of a double click does nothing. */
export function singleClick(onclick) {
  return (event) => (event.detail > 1 ? event.preventDefault() : onclick?.(event));
}

export function submitButton(label, properties) {
  return h("button", { onclick: singleClick(), ...properties }, label);
}

/** Keep a form still while `work` runs. If that fails, say why in `problem`, and go on editing. */
export async function attempt(form, problem, work) {
  const focused = document.activeElement;
  fill(problem);
  form.inert = true;
  await work().catch((error) => fill(problem, fault(error)));
  form.inert = false;
  if (document.activeElement === document.body) focused.focus();
}

/** Buttons of which one is pressed. `choose` gets the index of the one that is clicked. */
export function switcher(labels, choose, pressed = 0) {
  const buttons = labels.map((label, index) =>
    button(label, () => {
      buttons.forEach((each, at) => (each.ariaPressed = at === index));
      choose(index);
    }, { ariaPressed: index === pressed }),
  );
  return h("div.switcher", buttons);
}

export function fault(error) {
  return h("p.fault", { role: "alert" }, error.message);
}

export function formatted(count) {
  return count.toLocaleString("en");
}

export function counted(count, noun) {
  return `${formatted(count)} ${noun}${count === 1 ? "" : "s"}`;
}

export function percent(share) {
  return `${Math.round(100 * share)}%`;
}
