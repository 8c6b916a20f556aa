// The panel in which a call is tried against this server.

import { element, jsonBlock } from "./dom.js";
import { filledIn, notes, noteTaking, takeNotes } from "./notes.js";
import { asCurl, buildRequest, serverSentEvents } from "./request.js";
import { resolve } from "./schema.js";

const MESSAGES_KEPT = 200;
const CREDENTIALS = {
  token: { label: "Token or API key", placeholder: "None: a spectator" },
  key: { label: "API key", placeholder: "Or a user's JWT or a guest's token, if the call needs one" },
};

/** The latest stream: its `panel`, whether it `isOpen`, and its `output`. It goes on while the reader makes other calls. */
let stream = {};

/** `leaving` is aborted when the reader goes to another page. */
export function trialPanel(api, call, leaving) {
  if (call.streams && stream.isOpen && stream.call === call) {
    stream.panel.append(stream.output);
    return stream.panel;
  }
  const panel = newPanel(api, call, leaving);
  if (stream.isOpen) panel.append(element("h2", { className: "live" }, "Live events"), stream.output);
  return panel;
}

function newPanel(api, call, leaving) {
  const inputs = call.parameters.map((parameter) => parameterInput(api, parameter));
  const { label, placeholder } = CREDENTIALS[call.credential];
  const credential = element("input", { placeholder, spellcheck: false });
  const tokenButtons = element("div", { className: "tokens" });
  const body = call.body && bodyInput(call.body.example ?? {});
  const stop = element("button", { type: "button", hidden: true }, "Stop");
  const curl = element("pre");
  const status = element("p", { className: "status", role: "status" });
  const ariaLabel = call.streams ? "Events" : "Response";
  const output = element("div", { className: "output", tabIndex: 0, role: "region", ariaLabel });
  const form = element(
    "form",
    { autocomplete: "off" },
    labelled(label, credential),
    call.credential === "token" && tokenButtons,
    inputs.map((input) => labelled(input.name, input)),
    body && labelled("Body", body),
    element("div", { className: "actions" }, element("button", { className: "send" }, "Send"), stop, status),
  );

  const request = () => buildRequest(call, Object.fromEntries(new FormData(form)), notes[call.credential], body?.value);
  const showCurl = () => (curl.textContent = asCurl(request(), call.streams));
  const showTokens = () => {
    credential.value = notes[call.credential];
    tokenButtons.replaceChildren(...[...notes.tokens].map(([owner, secret]) => tokenButton(owner, secret, showTokens)));
    showCurl();
  };
  let running = new AbortController();

  credential.oninput = () => {
    notes[call.credential] = credential.value.trim();
    for (const button of tokenButtons.children) button.ariaPressed = "false";
  };
  form.oninput = showCurl;
  stop.onclick = () => running.abort();
  form.onsubmit = async (event) => {
    event.preventDefault();
    running.abort();
    const attempt = (running = new AbortController());
    stop.hidden = false;
    if (call.streams) {
      stream.running?.abort();
      stream = { call, panel, output, running, isOpen: true };
    }
    const signal = call.streams ? attempt.signal : AbortSignal.any([attempt.signal, leaving]);
    const outcome = await send(request(), signal, status, output);
    if (attempt === stream.running) stream.isOpen = false;
    if (attempt !== running) return;
    status.textContent = outcome;
    stop.hidden = true;
    showTokens();
  };
  showTokens();
  if (body) keepFilledIn(body, call.body.example ?? {}, showCurl, leaving);

  const asCommand = element("details", {}, element("summary", {}, "As curl"), curl);
  const panel = element("section", { className: "trial" }, element("h2", {}, "Try it"), form, asCommand, output);
  return panel;
}

/** Shows the response as it comes, and returns a line on how the call ended. */
async function send({ url, ...init }, signal, status, output) {
  status.textContent = "Waiting…";
  status.dataset.ok = "";
  output.replaceChildren();
  try {
    const response = await fetch(url, { ...init, signal });
    const type = response.headers.get("Content-Type") ?? "";
    const line = `${response.status} ${response.statusText}`;
    status.dataset.ok = response.ok;
    if (type.startsWith("text/event-stream")) {
      status.textContent = `${line}, streaming`;
      for await (const event of serverSentEvents(response)) showEvent(event, output);
      return `${line}, the stream has ended`;
    }
    if (type.startsWith("application/json")) {
      const message = await response.json();
      const { gameId } = notes.fields;
      takeNotes(message);
      if (notes.fields.gameId !== gameId) stream.running?.abort();
      output.append(jsonBlock(message));
    } else {
      output.append(element("pre", {}, await response.text()));
    }
    return line;
  } catch (error) {
    if (signal.aborted) return "Stopped";
    status.dataset.ok = false;
    return `The call did not get through: ${error.message}`;
  }
}

function showEvent({ event, id, data }, output) {
  const message = JSON.parse(data);
  takeNotes(message);
  const payloads = message.events?.map(({ sequence, time, ...payload }) => Object.keys(payload)[0]) ?? [];
  const title = event ?? `${parseInt(id)}: ${[...payloads, ...(message.game ? ["game"] : [])].join(", ")}`;
  const summary = element("summary", {}, title);
  output.prepend(element("details", { open: event === "status" }, summary, jsonBlock(message)));
  output.children[MESSAGES_KEPT]?.remove();
}

function parameterInput(api, { name, required, schema }) {
  const { type, "x-extensible-enum": values, examples } = resolve(api, schema);
  const choices = type === "boolean" ? ["true", "false"] : values;
  if (choices) return element("select", { name }, ["", ...choices].map((value) => element("option", {}, value)));
  const placeholder = examples?.[0] ?? "";
  return element("input", { name, required, placeholder, value: notes.fields[name] ?? "", spellcheck: false });
}

function bodyInput(example) {
  const value = jsonBlock(filledIn(example)).textContent;
  return element("textarea", { value, rows: Math.max(3, value.split("\n").length), spellcheck: false });
}

/** Updates the body from new notes, until the reader has edited it. */
function keepFilledIn(body, example, onChange, signal) {
  const fillIn = () => {
    body.value = bodyInput(example).value;
    onChange();
  };
  noteTaking.addEventListener("change", fillIn, { signal });
  body.addEventListener("input", () => noteTaking.removeEventListener("change", fillIn));
}

function tokenButton(owner, secret, onChosen) {
  const onclick = () => {
    notes.token = secret;
    onChosen();
  };
  return element("button", { type: "button", ariaPressed: String(secret === notes.token), onclick }, owner);
}

function labelled(text, input) {
  return element("label", {}, element("span", {}, text), input);
}
