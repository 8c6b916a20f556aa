// Gives a list of what is wrong with the table's layout.
() => {
  const all = (selector) => [...document.querySelectorAll(selector)];
  const box = (node) => node.getBoundingClientRect();
  const name = (node) => (node.closest("[aria-label]")?.ariaLabel ?? "") + ` <${node.getAttribute("class")}>`;
  const overlap = (one, other) =>
    Math.min(one.right, other.right) - Math.max(one.left, other.left) > 1 &&
    Math.min(one.bottom, other.bottom) - Math.max(one.top, other.top) > 1;
  const faults = [];

  const cards = all(".pile .play:last-child .card, .rounds .card, .transfers .card, .slot .card");
  const seats = all(".seat .plate, .seat .avatar");
  const others = [...seats, ...all(".seat .remark, .emote, .signs > *, .caption p, .question, .controls button, .bar")];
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
  for (const slot of all(".slot")) {
    const { left, top } = box(slot.querySelector(".card"));
    const corners = [document.elementFromPoint(left + 4, top + 6), document.elementFromPoint(left + 20, top + 20)];
    if (!corners.every((node) => slot.contains(node))) faults.push(`a tap on the index of ${name(slot)} misses it`);
  }
  for (const text of all(".plate > *, .row .name, .question, .controls button")) {
    const isCut = text.scrollWidth > text.clientWidth + 1 || text.scrollHeight > text.clientHeight + 2;
    if (isCut) faults.push(`${name(text)} is cut`);
  }
  if (document.documentElement.scrollHeight > innerHeight) faults.push("the page scrolls");
  return faults;
}
