// Gives a list of what is wrong with the layout of the table, or of the review that is open.
() => {
  const root = document.querySelector("dialog") ?? document;
  const all = (selector) => [...root.querySelectorAll(selector)].filter((node) => node.checkVisibility());
  const box = (node) => node.getBoundingClientRect();
  const inked = (node) => {
    if (!node.matches(".name")) return box(node);
    const range = new Range();
    range.selectNodeContents(node);
    return range.getBoundingClientRect();
  };
  const name = (node) => (node.closest("[aria-label]")?.ariaLabel ?? "") + ` <${node.getAttribute("class")}>`;
  const overlap = (one, other) =>
    Math.min(one.right, other.right) - Math.max(one.left, other.left) > 1 &&
    Math.min(one.bottom, other.bottom) - Math.max(one.top, other.top) > 1;
  const faults = [];

  const cards = all(".pile .play:last-child .card, .rounds .card, .transfers .card, .slot .card");
  const seats = all(".seat .plate, .seat .avatar");
  const others = [...seats, ...all(".seat .remark, .emote, .signs > *, .round small, .caption p, .question, .controls button, .bar")];
  for (const node of [...cards, ...others]) {
    const { left, top, right, bottom } = box(node);
    if (left < 0 || top < 0 || right > innerWidth || bottom > innerHeight) faults.push(`${name(node)} is out of view`);
  }
  for (const card of cards) {
    for (const other of others) if (overlap(box(card), box(other))) faults.push(`${name(other)} covers ${name(card)}`);
  }
  for (const part of seats) {
    const rivals = [...seats, ...all(".signs > *, .caption .name")].filter((other) => !part.closest(".seat").contains(other));
    for (const other of rivals) if (overlap(box(part), box(other))) faults.push(`${name(part)} overlaps ${name(other)}`);
  }
  const labels = all(".signs > *, .round small, .row .name, .seat .plate");
  for (const [index, label] of labels.entries()) {
    for (const other of labels.slice(0, index)) {
      if (overlap(inked(label), inked(other))) faults.push(`${name(label)} overlaps ${name(other)}`);
    }
  }
  for (const cover of all(".emote, .clock b")) {
    const text = cover.closest(".seat").querySelector(".plate > .name");
    if (overlap(box(cover), inked(text))) faults.push(`${name(cover)} covers its player's name`);
  }
  for (const baize of all(".baize")) {
    const { left, top, right, bottom } = box(baize);
    const isOff = (each) => each.left < left || each.top < top || each.right > right || each.bottom > bottom;
    for (const node of [...cards, ...labels]) if (isOff(inked(node))) faults.push(`${name(node)} is off the felt`);
  }
  for (const text of all(".plate > *")) {
    if (getComputedStyle(text).overflowWrap !== "normal") faults.push(`${name(text)} may break inside a word`);
  }
  for (const slot of all(".slot")) {
    const { left, top } = box(slot.querySelector(".card"));
    const corners = [document.elementFromPoint(left + 4, top + 6), document.elementFromPoint(left + 20, top + 20)];
    if (!corners.every((node) => slot.contains(node))) faults.push(`a tap on the index of ${name(slot)} misses it`);
  }
  for (const text of all(".plate > *, .row .name, .question, .joker-choice, .told, .controls button")) {
    const isCut = text.scrollWidth > text.clientWidth + 1 || text.scrollHeight > text.clientHeight + 2;
    if (isCut) faults.push(`${name(text)} is cut`);
  }
  if (root === document && document.documentElement.scrollHeight > innerHeight) faults.push("the page scrolls");
  return faults;
}
