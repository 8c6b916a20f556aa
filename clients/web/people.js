// The people whom this browser has muted or blocked. Quick match also avoids those who are blocked.

import { recallList, remember } from "./saved.js";

/** As many as a quick match can avoid. */
const KEPT = 200;

/** A player who has only a seat's token is known in this game alone. */
export const personIn = ({ gameId }, { personId, number, name }) => ({ id: personId || `${gameId}/${number}`, name });

/** `list` is "muted" or "blocked". */
export const isListed = (list, { id }) => recallList(list).some((person) => person.id === id);

export function setListed(list, person, listed) {
  const others = recallList(list).filter(({ id }) => id !== person.id);
  remember(list, listed ? [person, ...others].slice(0, KEPT) : others);
}

export const isSilenced = (person) => isListed("muted", person) || isListed("blocked", person);
