// Cards that move between the seats and the middle of the table.

const FLIGHT = { duration: 380, easing: "ease-out", fill: "backwards" };
const MOST_IN_FLIGHT = 4;

const isStill = () => matchMedia("(prefers-reduced-motion: reduce)").matches;
const find = (selector) => document.querySelector(`.felt ${selector}`);
const seatOf = (player) => find(`[data-player="${player}"] .avatar`);

function centreOf(node) {
  const { x, y, width, height } = node.getBoundingClientRect();
  return [x + width / 2, y + height / 2];
}

/** Brings a play that has just been drawn from where its cards were. */
export function throwIn(node, { player, fromStock }) {
  const origin = fromStock ? find(".signs") : seatOf(player);
  if (isStill() || !origin || !node.closest(".felt")) return;
  const [[fromX, fromY], [x, y]] = [origin, node].map(centreOf);
  node.animate({ transform: [`translate(${fromX - x}px, ${fromY - y}px) scale(0.3)`, "none"] }, FLIGHT);
}

/** Shows the cards that an event moves out of sight. `before` is the view that is still on the screen. */
export function animate({ dealStarted, stockCardDrawn, pileWon, cardsMoved, cardsDiscarded }, before) {
  const middle = find(".centre");
  if (isStill() || !middle) return;
  if (dealStarted) for (const { number } of before.players) fly(middle, seatOf(number), MOST_IN_FLIGHT);
  if (stockCardDrawn) fly(find(".signs"), seatOf(stockCardDrawn.player), 1);
  if (cardsMoved) fly(seatOf(cardsMoved.giver), seatOf(cardsMoved.receiver), cardsMoved.count);
  if (cardsDiscarded) fly(seatOf(cardsDiscarded.player), middle, cardsDiscarded.cards.length);
  for (const { player, cards } of pileWon?.shares ?? []) fly(middle, seatOf(player), cards.length);
}

function fly(from, to, count) {
  const translate = [from, to].map((node) => `${centreOf(node).join("px ")}px`);
  for (let index = 0; index < Math.min(count, MOST_IN_FLIGHT); index++) {
    const card = Object.assign(document.createElement("span"), { className: "card back flying" });
    document.body.append(card);
    card.animate({ translate }, { ...FLIGHT, delay: index * 70 }).onfinish = () => card.remove();
  }
}
