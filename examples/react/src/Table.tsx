import type { Game, Session } from "president-client";
import { useSyncExternalStore } from "react";
import { client } from "./client";
import { Ending } from "./Ending";
import { face, Hand } from "./Hand";
import { useAction } from "./useAction";
import { useTable } from "./useTable";

export type GoTo = (gameId: string | undefined) => void;

export function Table({ gameId, goTo }: { gameId: string; goTo: GoTo }) {
  const table = useTable(gameId);
  if (!table) return <p role="status">Connecting…</p>;
  const { session, shown } = table;
  return (
    <>
      <Connection session={session} goTo={goTo} />
      {shown && <Seats game={shown} />}
      {shown?.status === "GAME_STATUS_WAITING" && <Lobby gameId={gameId} goTo={goTo} />}
      {shown?.status === "GAME_STATUS_PLAYING" && (
        <>
          <Trick game={shown} />
          <Hand session={session} shown={shown} />
        </>
      )}
      {shown && shown.endReason !== "END_REASON_UNSPECIFIED" && <Ending session={session} game={shown} goTo={goTo} />}
    </>
  );
}

function Connection({ session, goTo }: { session: Session; goTo: GoTo }) {
  const connection = useSyncExternalStore(session.subscribe, () => session.connection);
  if (!session.error) return <p role="status">{connection === "reconnecting" && "Reconnecting…"}</p>;
  return (
    <p role="alert">
      {session.error.message} <button onClick={() => goTo(undefined)}>Back</button>
    </p>
  );
}

function Seats({ game }: { game: Game }) {
  return (
    <ol aria-label="Players">
      {game.players.map(({ number, name, cardCount, points }) => (
        <li key={number} aria-current={number === game.turn?.player}>
          {name ? `${name}: ${cardCount} cards, ${points} points` : "Open seat"}
        </li>
      ))}
    </ol>
  );
}

function Lobby({ gameId, goTo }: { gameId: string; goTo: GoTo }) {
  const { run, isBusy, problem } = useAction();
  const leave = () => client.leaveGame({ gameId, onlyIfWaiting: true }).then(() => goTo(undefined));
  return (
    <>
      <h2>Waiting for players</h2>
      <button disabled={isBusy} onClick={() => run(leave)}>
        Leave
      </button>
      <p role="alert">{problem}</p>
    </>
  );
}

function Trick({ game }: { game: Game }) {
  return (
    <section aria-label="Table" className="cards">
      {game.table.at(-1)?.cards.map((card, index) => (
        <span key={`${game.table.length} ${index}`} className="card" data-card={card}>
          {face(card)}
        </span>
      ))}
    </section>
  );
}
