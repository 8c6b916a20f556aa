// Browses /openapi.json: an overview, and a page for each call at #CallName.

import { element, prose, verbBadge } from "./dom.js";
import { parametersView, resolve, schemaView } from "./schema.js";
import { trialPanel } from "./trial.js";

const FIRST_STEPS = [
  ["CreateGame", "deals you in against two bots. The game's id and your token are then filled in for you."],
  ["WatchGame", "streams what happens. It stays open while you make the other calls, and is shown beside them."],
  ["GetGame", "shows your hand and, on your turn, your choices."],
  ["SuggestMove", "gives a good move."],
  ["MakeMove", "plays it. Its form follows the stream, so you can go on pressing Send."],
];

const nav = document.querySelector("nav");
const main = document.querySelector("main");

function callsOf(api) {
  return Object.entries(api.paths).flatMap(([path, operations]) =>
    Object.entries(operations).map(([verb, operation]) => ({
      ...operation,
      path,
      verb: verb.toUpperCase(),
      body: operation.requestBody?.content["application/json"],
      credential: path.includes("{gameId}") && !operation.tags.includes("PlatformService") ? "token" : "key",
      streams: "text/event-stream" in (operation.responses[200]?.content ?? {}),
      socketMessages: operation["x-client-messages"],
    })),
  );
}

function menu(api, calls) {
  const link = ({ operationId, verb }) => element("a", { href: `#${operationId}` }, operationId, " ", verbBadge(verb));
  return api.tags.flatMap(({ name }) => [
    element("h2", {}, name),
    ...calls.filter((call) => call.tags.includes(name)).map(link),
  ]);
}

function overview(api) {
  const step = ([name, what]) => element("li", {}, element("a", { href: `#${name}` }, name), ` ${what}`);
  const error = api.components.responses.Error;
  return element(
    "article",
    {},
    element("h1", {}, `${api.info.title} API`),
    prose(api.info.description),
    element("h2", {}, "Play a move from this page"),
    element("ol", {}, FIRST_STEPS.map(step)),
    api.tags.flatMap(({ name, description }) => [element("h2", {}, name), ...prose(description)]),
    element("h2", {}, "Errors"),
    responseView(api, error),
  );
}

function description(api, call) {
  const responses = Object.entries(call.responses).flatMap(([status, response]) => [
    element("h2", {}, status === "default" ? "Errors" : `Response ${status}`),
    ...responseView(api, resolve(api, response)),
  ]);
  return element(
    "article",
    {},
    call.parameters.length > 0 && [element("h2", {}, "Parameters"), parametersView(api, call.parameters)],
    call.body && [element("h2", {}, "Body"), schemaView(api, call.body.schema)],
    call.socketMessages && [element("h2", {}, "Messages to send"), schemaView(api, call.socketMessages)],
    responses,
  );
}

function heading(call) {
  return element(
    "div",
    { className: "heading" },
    element("h1", {}, call.operationId),
    element("p", { className: "route" }, verbBadge(call.verb), element("code", {}, call.path)),
    prose(call.description),
  );
}

function responseView(api, { description, content = {} }) {
  const streamed = content["text/event-stream"]?.schema.properties.data.contentSchema.anyOf[0];
  const message = streamed ?? content["application/json"]?.schema;
  return [...prose(description), message && schemaView(api, message)];
}

function browse(api) {
  const calls = callsOf(api);
  let page = new AbortController();
  const show = () => {
    page.abort();
    page = new AbortController();
    const call = calls.find(({ operationId }) => `#${operationId}` === location.hash);
    const trial = call && !call.socketMessages ? [trialPanel(api, call, page.signal)] : [];
    main.replaceChildren(...(call ? [heading(call), ...trial, description(api, call)] : [overview(api)]));
    document.title = call ? `${call.operationId} · President API` : "President API";
    for (const link of nav.querySelectorAll("a")) link.ariaCurrent = link.hash === location.hash ? "page" : null;
  };
  nav.append(...menu(api, calls));
  show();
  addEventListener("hashchange", () => {
    show();
    main.focus({ preventScroll: true });
    scrollTo(0, 0);
  });
}

try {
  const response = await fetch(new URL("../openapi.json", import.meta.url));
  if (!response.ok) throw new Error(`the server answered ${response.status}`);
  browse(await response.json());
} catch (error) {
  main.append(element("p", { role: "alert" }, `Could not load /openapi.json: ${error.message}. Reload to try again.`));
}
