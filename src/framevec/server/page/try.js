// Try: what the model makes of a text, as it is typed.

import { coloured } from "./colours.js";
import { button, fill, h, percent, styled, textInput } from "./dom.js";
import { ask, refresher } from "./server.js";
import { hitList, intentChip, utterance } from "./utterance.js";

const NEAREST = 6;
const GUESSES = 5;
const STARTERS = 6;

export function tryView(shared) {
  const input = textInput("Utterance", "Say something to the model");
  const result = h("div.result");
  const refresh = refresher(result, () => (input.value.trim() ? reading(input.value) : starters()));
  const expected = h("select", { onchange: enter });
  const question = h("label.question.quiet", "As the answer to a question about ", expected);
  input.oninput = refresh;

  async function reading(text) {
    const [parse, { hits }] = await Promise.all([
      ask("v1/parse", { text, expect: expected.value || undefined }),
      ask("v1/search", { text, k: NEAREST }),
    ]);
    shared.query = { text };
    return [
      h("section.card.parse", requestsOf(parse).map(request), scope(parse, shared.model)),
      h("div.columns",
        h("section", h("h2", "Intents"), ranking(parse.ranking.slice(0, GUESSES))),
        h("section", h("h2", "Nearest examples", h("a", { href: "#map" }, "On the map")), hitList(hits)),
      ),
    ];
  }

  async function starters() {
    shared.query = null;
    const { intents } = shared.model;
    const stride = Math.ceil(intents.length / STARTERS);
    async function typical({ spelled }) {
      const { hits } = await ask("v1/search", { frame: spelled, k: 8 });
      return hits.toSorted((one, other) => other.slots.length - one.slots.length)[0].text;
    }
    const found = await Promise.all(intents.filter((_, at) => at % stride === 0).map(typical));
    const starter = (text) =>
      button(text, () => {
        input.value = text;
        enter();
      });
    return found.length > 0 && [h("h2", "Or start from an example"), h("div.starters", found.map(starter))];
  }

  function enter() {
    input.focus();
    update();
  }

  function update() {
    const { slots, finds_spans } = shared.model;
    const option = ({ spelled }) => new Option(spelled, spelled, false, spelled === expected.value);
    fill(expected, new Option("nothing", ""), slots.map(option));
    question.hidden = !finds_spans || !slots.length;
    refresh();
  }

  return { element: h("div.view", h("div.prompt", input), question, result), enter, update };
}

/** Each request as a parse of its own words. A single one keeps the whole text. */
function requestsOf(parse) {
  if (parse.requests.length < 2) return [parse];
  return parse.requests.map(({ start, end, slots, ...rest }) => ({
    ...rest,
    text: [...parse.text].slice(start, end).join(""),
    slots: slots.map((slot) => ({ ...slot, start: slot.start - start, end: slot.end - start })),
  }));
}

function request(parsed) {
  const [refusal, relation] = parsed.negated ? ["negated", "don't:"] : ["out of scope", "nearest:"];
  const title = "The chance that the intent and every slot are right";
  return h("div.request",
    h("p.verdict",
      !parsed.in_scope && [h("span.badge.warning", refusal), h("span.quiet", relation)],
      intentChip(parsed.intent),
      h("span.figure", percent(parsed.confidence)),
      h("span.figure.aside", { title }, `Whole frame ${percent(parsed.frame_confidence)}`),
    ),
    utterance(parsed),
  );
}

function scope(parse, model) {
  return h("p.quiet", `Familiarity ${parse.familiarity.toFixed(2)}, threshold ${model.threshold.toFixed(2)}`);
}

function ranking(guesses) {
  const row = ({ intent, confidence }) => {
    const bar = styled(coloured(h("span.bar"), intent), { "--share": percent(confidence) });
    return h("li", h("span", intent), h("span.figure", percent(confidence)), bar);
  };
  return h("ol.ranking", guesses.map(row));
}
