// Cards: as pictures, as small labels, and in words.

import { h } from "../dom.js";
import { known, listOf, t } from "../i18n.js";

const SPRITES = new URL("../art/sprites.svg", import.meta.url);
const COURTS = { J: "jack", Q: "queen", K: "king" };

const pair = (y) => [
  [36, y],
  [64, y],
];
const middle = (...ys) => ys.map((y) => [50, y]);
const CORNERS = [...pair(26), ...pair(114)];
const SIX = [...CORNERS, ...pair(70)];
const EIGHT = [...CORNERS, ...pair(55), ...pair(85)];
const PIPS = {
  2: middle(26, 114),
  3: middle(26, 70, 114),
  4: CORNERS,
  5: [...CORNERS, ...middle(70)],
  6: SIX,
  7: [...SIX, ...middle(48)],
  8: [...SIX, ...middle(48, 92)],
  9: [...EIGHT, ...middle(70)],
  10: [...EIGHT, ...middle(40.5, 99.5)],
};

const parts = (card) => ({ rank: card.slice(0, -1), suit: card.slice(-1) });
const isRed = (card) => /[DH]$/.test(card);
const sprite = (name, props) => h("use", { href: `${SPRITES}#${name}`, ...props });
const withMirror = (half) => [half, h("g", { transform: "rotate(180 50 70)" }, half)];

function pip(suit, x, y, size) {
  const transform = y > 70 ? `rotate(180 ${x} ${y})` : null;
  return sprite(suit, { x: x - size / 2, y: y - size / 2, width: size, height: size, transform });
}

function naturalFace({ rank, suit }) {
  const squeezed = rank === "10" ? { textLength: 21, lengthAdjust: "spacingAndGlyphs" } : {};
  const index = withMirror([h("text", { x: 13.5, y: 24, ...squeezed }, rank), pip(suit, 13.5, 37, 16)]);
  if (rank === "A") return [index, pip(suit, 50, 70, 46)];
  if (rank in COURTS) return [index, sprite("frame"), withMirror([sprite(COURTS[rank]), pip(suit, 31.5, 19.5, 10)])];
  return [index, PIPS[rank].map(([x, y]) => pip(suit, x, y, rank < 9 ? 21 : 18))];
}

function jokerFace() {
  const letters = [..."JOKER"].map((letter, row) => h("text.joker-index", { x: 12, y: 17 + row * 12.5 }, letter));
  return [withMirror(letters), sprite("jester")];
}

const faces = new Map();

/** A card's picture. It has no label of its own: whatever holds it says what it is. */
export function cardFace(card) {
  if (!faces.has(card)) {
    const props = { key: card, viewBox: "0 0 100 140", class: { red: isRed(card) }, "aria-hidden": true };
    faces.set(card, h("svg.card", props, card === "JK" ? jokerFace() : naturalFace(parts(card))));
  }
  return faces.get(card);
}

export const cardBack = () => h("span.card.back");

export const icon = (name) => h("svg.icon", { key: name, viewBox: "0 0 20 20", "aria-hidden": true }, sprite(name));

export function cardName(card) {
  if (card === "JK") return t("card.joker");
  const { rank, suit } = parts(card);
  return t(`card.${suit}`, { rank: known(`rank.${rank}`) });
}

export const cardNames = (cards) => listOf(cards.map(cardName));

function chip(text, red, label) {
  return h("span.chip", { class: { red }, role: "img", "aria-label": label }, text);
}

/** Cards as inline labels, for use in a line of text. */
export const cardChips = (cards) =>
  cards.map((card) => {
    const { rank, suit } = parts(card);
    return chip(card === "JK" ? "JK" : [rank, icon(suit)], isRed(card), cardName(card));
  });

export const suitChips = (suits) => suits.map((suit) => chip(icon(suit), isRed(suit), t(`suit.${suit}`)));

/** Cards side by side, overlapping as much as they must. */
export function spread(cards, count = cards.length) {
  const pictures = cards.length ? cards.map(cardFace) : Array.from({ length: count }, cardBack);
  const label = cards.length ? cardNames(cards) : t("common.cards", { count });
  return h(
    "span.spread",
    { role: "img", "aria-label": label },
    pictures.map((picture) => h("span", {}, picture)),
  );
}
