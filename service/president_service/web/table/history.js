// Finds in recent events what a view no longer shows. A commit can play a card, clear the table and deal again, and
// people still want to see that card.

const clearsTable = (event) => event.trickEnded || event.pileWon || event.dealStarted;

/** The events after the last one that passes `test`. */
const since = (events, test) => events.slice(events.findLastIndex(test) + 1);

/** The latest trick's plays and who took them, if it has ended. */
export function lastTrick(events) {
  const lastPlay = events.findLastIndex((event) => event.cardsPlayed);
  const end = events.slice(lastPlay + 1).find(clearsTable);
  const plays = since(events.slice(0, lastPlay + 1), clearsTable).flatMap((event) => event.cardsPlayed?.play ?? []);
  return { plays, end };
}

/** The gifts and blind draws since the last card was played. */
export const recentTransfers = (events) =>
  since(events, (event) => event.cardsPlayed || event.dealStarted).flatMap((event) => event.cardsMoved ?? []);

/** The cards that came to a player's hand since they last played or passed. */
export function newCards(events, player) {
  const moved = (event) => event.dealStarted || (event.cardsPlayed?.play ?? event.passed)?.player === player;
  return since(events, (event) => moved(event) || event.handsMerged).flatMap(({ cardsMoved, stockCardDrawn }) => {
    if (cardsMoved?.receiver === player) return cardsMoved.cards;
    return stockCardDrawn?.card || [];
  });
}
