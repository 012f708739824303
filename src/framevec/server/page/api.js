// API: the server's OpenAPI description, with a way to send each request.

import { button, fault, fill, h } from "./dom.js";
import { ask, refresher, send } from "./server.js";

const LONGEST_ANSWER = 20_000;

export function apiView() {
  const element = h("div.view");
  const enter = refresher(element, async () => {
    const { paths, components, info } = await ask("openapi.json");
    const operations = Object.entries(paths).flatMap(([path, methods]) =>
      Object.entries(methods).map(([method, operation]) => ({ path, method, ...operation })),
    );
    const resolved = (schema) => components.schemas[nameOf(schema)] ?? schema;
    return [
      h("p.quiet", prose(info.description), " ", h("a", { href: "openapi.json" }, "openapi.json")),
      [...Map.groupBy(operations, ({ tags }) => tags[0])].map(([tag, members]) => [
        h("h2", tag),
        members.map((operation) => entry(operation, resolved)),
      ]),
      h("h2", "Shapes"),
      Object.entries(components.schemas).map(([name, schema]) =>
        h("details.operation", h("summary", h("code", name)), fields(schema)),
      ),
    ];
  });
  return { element, enter, update: () => element.querySelector(".operation") || enter() };
}

function entry({ path, method, description, requestBody, responses }, resolved) {
  const schemaIn = (part) => part?.content?.["application/json"]?.schema;
  const asked = requestBody && resolved(schemaIn(requestBody));
  const answer = schemaIn(responses[200]);
  const value = JSON.stringify(asked?.examples[0], null, 2);
  const body = asked && h("textarea", { value, rows: value.split("\n").length, ariaLabel: "Body" });
  const output = h("div");
  const call = () => send(`.${path}`, body?.value).then(shown, fault).then((each) => fill(output, each));
  return h("details.operation",
    h("summary", h("span.badge", method.toUpperCase()), h("code", path), h("span.quiet", prose(description))),
    asked && fields(asked),
    h("p.quiet", "Answers with ", h("code", answer ? typeOf(answer) : "text")),
    body,
    button("Send", call, { className: "primary" }),
    output,
  );
}

async function shown(response) {
  const isJson = response.headers.get("content-type") === "application/json";
  const text = isJson ? JSON.stringify(await response.json(), null, 2) : await response.text();
  const cut = text.length > LONGEST_ANSWER ? `${text.slice(0, LONGEST_ANSWER)}…` : text;
  return h("pre", `${response.status} ${response.statusText}\n${cut}`);
}

function fields({ properties, required = [], description }) {
  const row = ([name, schema]) =>
    h("tr",
      h("td", h("code", name, !required.includes(name) && "?")),
      h("td.quiet", typeOf(schema)),
      h("td", prose(schema.description)),
    );
  return [description && h("p", prose(description)), h("table", Object.entries(properties).map(row))];
}

function nameOf(schema) {
  return schema.$ref?.split("/").at(-1);
}

function typeOf(schema) {
  if (schema.anyOf) return schema.anyOf.map(typeOf).join(" | ");
  if (schema.items) return `[${typeOf(schema.items)}]`;
  return nameOf(schema) ?? schema.type ?? "any";
}

/** Text with `code` in backticks. */
function prose(text = "") {
  return text.split("`").map((part, at) => (at % 2 ? h("code", part) : part));
}
