// Strings become text nodes and never markup, so a player's name in a response stays plain text.

export function element(tag, properties = {}, ...children) {
  const node = Object.assign(document.createElement(tag), properties);
  node.append(...children.flat().filter(Boolean));
  return node;
}

/** The protos' comments use two bits of Markdown: paragraphs and `code`. */
export function prose(text = "") {
  const spans = (paragraph) => paragraph.split("`").map((span, at) => (at % 2 ? element("code", {}, span) : span));
  return text.split("\n\n").map((paragraph) => element("p", {}, spans(paragraph)));
}

export function verbBadge(verb) {
  return element("span", { className: `verb ${verb.toLowerCase()}` }, verb);
}

/** Indented JSON with its keys and strings coloured, and plain lists and one-field objects on one line. */
export function jsonBlock(value) {
  const text = JSON.stringify(value, null, 2)
    .replace(/\[\n[^[\]{}]*\n *\]/g, (list) => list.replace(/,\n */g, ", ").replace(/\n */g, ""))
    .replace(/\{\n *(.*)\n *\}/g, "{ $1 }");
  const pieces = text.split(/("(?:[^"\\]|\\.)*":?)/).map((piece, at) => {
    return at % 2 ? element("span", { className: piece.endsWith(":") ? "key" : "string" }, piece) : piece;
  });
  return element("pre", {}, pieces);
}
