// Replays a finished deal with every hand open, by filling in the events' hidden cards from the exported record.

import { applyEvent } from "./sdk/index.js";

/** A step for each decision and one for the end: its `game`, every player's `hands`, and the `moments` since the last. */
export function stepsOf(game, moments, dealNumber, record) {
  const first = moments.findIndex(({ event }) => event.dealStarted?.dealNumber === dealNumber);
  const last = moments.findIndex(({ event }) => event.dealEnded?.result.dealNumber === dealNumber);
  const reveal = revealer(record);
  let views = game.players.map(({ number }) => ({ ...game, results: [], you: { player: number } }));
  const steps = [];
  let since = [];
  for (const moment of moments.slice(first, last + 1)) {
    if (moment.event.seatChanged || moment.event.pauseChanged) continue;
    const event = reveal(moment.event);
    views = views.map((view) =>
      applyEvent({ ...view, sequence: event.sequence - 1 }, dealtTo(view.you, event, record)),
    );
    since.push({ ...moment, event });
    if (!event.turnStarted && !event.dealEnded) continue;
    steps.push({ game: views[0], hands: views.map(({ you }) => you), moments: since });
    since = [];
  }
  return steps;
}

/** A function that is given each event in order, and fills in the cards that it moved. */
function revealer({ stock, moves }) {
  const undrawn = [...stock];
  const transfers = moves.flatMap(({ move, drawnCards }) => {
    if (move.action === "MOVE_ACTION_DRAW") return [drawnCards];
    return move.action === "MOVE_ACTION_GIVE" ? [move.cards] : [];
  });
  return (event) => {
    if (event.cardsPlayed?.play.fromStock) undrawn.shift();
    if (event.stockCardDrawn) return { ...event, stockCardDrawn: { ...event.stockCardDrawn, card: undrawn.shift() } };
    return event.cardsMoved ? { ...event, cardsMoved: { ...event.cardsMoved, cards: transfers.shift() } } : event;
  };
}

const dealtTo = ({ player }, event, { hands }) =>
  event.dealStarted ? { ...event, dealStarted: { ...event.dealStarted, hand: hands[player - 1].cards } } : event;
