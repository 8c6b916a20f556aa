// Turns each event into a "moment": the event, the players' names at that time, and the "scene" of cards on the felt.

const NO_CARDS = { plays: [], end: null, transfer: null };
const NOTES_SHOWN = 2;
const NEW_HOLDER = ["JOINED", "LEFT", "REMOVED", "BOT_SEATED"].map((change) => `SEAT_CHANGE_${change}`);

/** The moment before `events`, from them and the view after them. A name that neither gives is undefined. */
export function momentBefore(events, { players, phase, table, turn, host }) {
  const changes = events.flatMap(({ seatChanged }) => seatChanged ?? []);
  const nameOf = ({ number, name }) => {
    const first = changes.find(({ player }) => player === number);
    return NEW_HOLDER.includes(first?.change) ? undefined : (first?.name ?? name);
  };
  const now = events.length ? { onTurn: 0 } : { plays: table, onTurn: turn?.player ?? 0 };
  const scene = { ...NO_CARDS, notes: [], skipped: [], phase, ...now };
  return { names: players.map(nameOf), host: changes.length ? undefined : host, scene };
}

/** For an event that records a move: its `player`, and whether it was `automatic`. */
export function moveIn({ cardsPlayed, passed, cardsDiscarded, cardsMoved }) {
  if (cardsPlayed) return !cardsPlayed.play.fromStock && { ...cardsPlayed, player: cardsPlayed.play.player };
  if (!cardsMoved) return passed ?? cardsDiscarded;
  return { ...cardsMoved, player: cardsMoved.action === "MOVE_ACTION_DRAW" ? cardsMoved.receiver : cardsMoved.giver };
}

/** An event, with the `names` and the `scene` after it. */
export function momentAfter(before, event) {
  const mover = moveIn(event)?.player;
  const moment = {
    event,
    names: namesAfter(before.names, event),
    formerNames: before.names,
    host: hostAfter(before.host, event),
    isJump: Boolean(mover && before.scene.onTurn) && mover !== before.scene.onTurn,
  };
  const isHandedOn = event.seatChanged && event.seatChanged.change !== "SEAT_CHANGE_JOINED";
  moment.newHost = isHandedOn && before.host !== undefined && moment.host !== before.host ? moment.host : 0;
  const onTurn = event.turnStarted?.turn.player ?? (mover ? 0 : before.scene.onTurn);
  moment.scene = {
    ...before.scene,
    ...sceneChange(before.scene, moment),
    onTurn,
    skipped: skippedAfter(before.scene, event),
  };
  return moment;
}

function namesAfter(names, { gameCreated, seatChanged, gameStarted }) {
  if (gameCreated) return gameCreated.game.players.map(({ name }) => name);
  if (seatChanged) return names.with(seatChanged.player - 1, seatChanged.name);
  return gameStarted ? gameStarted.lobbyNumbers.map((number) => names[number - 1]) : names;
}

const hostAfter = (host, { seatChanged, gameStarted }) =>
  seatChanged?.host ?? (gameStarted && host ? gameStarted.lobbyNumbers.indexOf(host) + 1 : host);

/** The view counts them as having passed, until the next play. */
function skippedAfter({ skipped }, { turnSkipped, cardsPlayed, trickEnded, dealStarted }) {
  if (turnSkipped) return [...skipped, turnSkipped.player];
  return cardsPlayed || trickEnded || dealStarted ? [] : skipped;
}

/** A finished trick stays on show until the next cards. `notes` are the moments that describe its outcome. */
function sceneChange(scene, moment) {
  const { event } = moment;
  const notes = [...scene.notes, moment].slice(-NOTES_SHOWN);
  if (event.phaseStarted) return { phase: event.phaseStarted.phase };
  if (event.dealStarted) return { ...NO_CARDS, notes: scene.notes.filter((note) => note.event.dealEnded) };
  if (event.cardsPlayed) {
    const plays = [...(scene.end ? [] : scene.plays), event.cardsPlayed.play];
    return { ...NO_CARDS, plays, notes: moment.isJump ? [moment] : [] };
  }
  if (event.trickEnded || event.pileWon) return { end: event, notes };
  if (event.cardsMoved && scene.phase !== "PHASE_SHED") return { ...NO_CARDS, transfer: event.cardsMoved, notes: [] };
  const isOut = event.playerFinished && event.playerFinished.reason !== "FINISH_LAST_LEFT";
  return isOut || event.cardsMoved || event.cardsDiscarded || event.dealEnded ? { notes } : {};
}

/** The cards that came to a player's hand since they last played or passed. */
export function newCards(moments, player) {
  const isReset = ({ event }) =>
    event.dealStarted || event.handsMerged || (event.cardsPlayed?.play ?? event.passed)?.player === player;
  return moments.slice(moments.findLastIndex(isReset) + 1).flatMap(({ event: { cardsMoved, stockCardDrawn } }) => {
    if (cardsMoved?.receiver === player) return cardsMoved.cards;
    return stockCardDrawn?.card || [];
  });
}
