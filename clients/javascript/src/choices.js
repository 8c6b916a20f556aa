// Builds a move from one of the choices that the server lists. This needs no knowledge of the rules.

/** @import * as sdk from "../types/index.js" */

/** @type {typeof sdk.fits} */
export const fits = ({ required, pool, pick, positionCount }, selection) => {
  const picked = without(/** @type {(string | number)[]} */ (selection), required);
  return picked?.length === pick && without([...pool, ...range(positionCount)], picked) !== undefined;
};

/** @type {typeof sdk.moveFrom} */
export const moveFrom = (choice, selection) => {
  if (selection && !fits(choice, selection)) throw new RangeError(`[${selection}] does not fit this choice`);
  const { action, required, pool, pick, jokerAs } = choice;
  return action === "MOVE_ACTION_DRAW"
    ? { action, cards: [], jokerAs, positions: (selection ?? range(pick)).map(Number) }
    : { action, cards: (selection ?? [...required, ...pool.slice(0, pick)]).map(String), jokerAs, positions: [] };
};

/**
 * Removes one copy for each of `taken`. Undefined if there are not enough.
 * @template Item
 * @param {readonly Item[]} items
 * @param {readonly Item[]} taken
 */
export function without(items, taken) {
  const left = [...items];
  for (const item of taken) {
    if (!left.includes(item)) return undefined;
    left.splice(left.indexOf(item), 1);
  }
  return left;
}

/** @param {number} length */
const range = (length) => Array.from({ length }, (_, index) => index);
