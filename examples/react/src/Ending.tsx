import type { Game, Session } from "president-client";
import { client } from "./client";
import type { GoTo } from "./Table";
import { useAction } from "./useAction";

export function Ending({ session, game, goTo }: { session: Session; game: Game; goTo: GoTo }) {
  const { run, isBusy, problem } = useAction();
  const accept = () => client.rematch({ gameId: game.gameId }).then((next) => goTo(next.game.gameId));
  // Even if the server has no rematch to decline, the player gets to leave.
  const decline = () => session.declineRematch().finally(() => goTo(undefined));

  return (
    <>
      <h2>Game over</h2>
      <button disabled={isBusy} onClick={() => run(accept)}>
        {game.nextGameId ? "Accept the rematch" : "Offer a rematch"}
      </button>
      <button disabled={isBusy} onClick={() => run(decline)}>
        Leave
      </button>
      <p role="alert">{problem}</p>
    </>
  );
}
