// The suggestions by proposed intent. A group is named, or merged into an intent, in one step.

import { checklist } from "./checklist.js";
import { decide, namesFor, summaryOf } from "./decisions.js";
import { fill, formatted, h, textInput } from "./dom.js";
import { letterOf } from "./keys.js";
import { ask } from "./server.js";
import { utterance } from "./utterance.js";

const HINT = "The most typical lines come first. Untick strays, with Shift for a range: they stay undecided.";

export function groupsPane(shared, review) {
  const [list, card] = [h("ol.queue.groups"), h("div", { tabIndex: -1 })];
  const search = Object.assign(textInput("Filter the groups"), { oninput: draw });
  let [groups, current, form] = [[], null, null];

  const shown = () => {
    const wanted = search.value.trim().toLowerCase();
    const words = (group) => [group.intent, group.sample, ...group.accepted_as].join(" ").toLowerCase();
    return groups.filter((group) => words(group).includes(wanted));
  };

  async function open(intent, isTicked = true) {
    const { items } = await ask(`ui/group?${new URLSearchParams({ intent })}`);
    const group = groups.find((each) => each.intent === intent);
    const deciding = (accepts) => async (ticked, name) => {
      const body = { ids: ticked.map((item) => item.id), intent: accepts ? name : null };
      const { step } = await decide("ui/group", body, (records) => ({
        summary: summaryOf(records, ticked.length, body.intent),
        pane: "groups",
        place: intent,
      }));
      review.inTurn(async () => {
        await load(intent, ticked.length === items.length); // Strays stay unticked.
        review.report(step.summary);
      });
    };
    current = intent;
    form = items.length > 0 && checklist(items.map((item) => ({ ...item, isTicked })), {
      intent: group.accepted_as[0] ?? intent,
      intents: namesFor(shared.model).intents,
      describe: (item) => [utterance(item), item.count > 1 && h("span.figure", `×${formatted(item.count)}`)],
      actions: [
        { label: "Accept", run: deciding(true), needsIntent: true },
        { label: "Dismiss", run: deciding(false) },
      ],
    });
    fill(card, h("section.card",
      h("p.verdict", h("strong", intent), h("span.quiet", form ? HINT : "All of this group is decided.")),
      form?.element,
    )).focus({ preventScroll: true });
    card.parentElement?.scrollTo(0, 0);
  }

  /** Without `intent`, the open group stays as it is, with its ticks and its name. */
  async function load(intent, isTicked) {
    ({ groups } = await ask("ui/groups"));
    const find = (name) => groups.find((group) => group.intent === name);
    const kept = !intent && form && find(current)?.open;
    const group = find(intent ?? current) ?? groups.find((each) => each.open) ?? groups[0];
    if (!group) fill(card, h("p.quiet", "The suggestions propose no intents."));
    else if (!kept) await open(group.intent, isTicked);
  }

  function draw() {
    const row = ({ intent, size, open: left, accepted_as: names, sample }) =>
      h("li", { onclick: () => review.inTurn(() => open(intent)), ariaCurrent: intent === current },
        h(`span.state.${left ? "open" : "accepted"}`, !left && "✓"),
        h("span.text",
          h("span", intent, names.length > 0 && ` → ${names.join(", ")}`),
          h("span.quiet", sample),
        ),
        h("span.figure", left > 0 && left < size && `${formatted(left)} of `, formatted(size)),
      );
    const sections = Map.groupBy(shown(), (group) => (group.is_new ? "Proposed new intents" : "Other intents"));
    fill(list, [...sections].map(([title, members]) => [h("li.title", title), members.map(row)]));
    list.querySelector("[aria-current=true]")?.scrollIntoView({ block: "nearest" });
  }

  function move(count) {
    const names = shown().map((group) => group.intent);
    const intent = names[names.indexOf(current) + count];
    return intent && open(intent);
  }

  const keys = { j: () => move(1), k: () => move(-1), u: review.undo };
  function onKey(event) {
    const key = letterOf(event);
    if (key === "e" && form) form.field.input.select();
    else if (key in keys && !(event.repeat && key === "u")) review.inTurn(keys[key]);
    else return false;
    return true;
  }

  return { side: [search, list], main: card, load, draw, onKey };
}
