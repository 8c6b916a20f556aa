// Reads the server's `choices`: all of `required`, plus any `pick` cards of `pool`. This is all that the table knows
// about which moves are legal.

/** `cards` without `taken`. Each card of `taken` removes one copy. */
function without(cards, taken) {
  const left = [...cards];
  for (const card of taken) {
    const index = left.indexOf(card);
    if (index >= 0) left.splice(index, 1);
  }
  return left;
}

/** Whether `cards` are a move of this choice, or could become one by adding cards. */
export function leadsTo(choice, cards) {
  const picked = without(cards, choice.required);
  return picked.length <= choice.pick && without(picked, choice.pool).length === 0;
}

/** Whether `cards` are a move of this choice as they are. */
export const completes = (choice, cards) =>
  cards.length === choice.required.length + choice.pick && leadsTo(choice, cards);
