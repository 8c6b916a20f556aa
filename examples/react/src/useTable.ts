import { applyEvent, type Event, type Game, type Session } from "president-client";
import { useEffect, useState } from "react";
import { client } from "./client";

/** An event that is older than this is skipped, so that a reload does not replay the game. */
const MISSED_MS = 3000;

/** A game's session, and the view to draw, which lags behind `session.game` while events are animated. */
export function useTable(gameId: string) {
  const [table, setTable] = useState<{ session: Session; shown: Game | undefined }>();

  useEffect(() => {
    const session = client.session(gameId, { afterSequence: 0, stayAfterEnd: true });
    let shown: Game | undefined;
    let playing = Promise.resolve();
    let isMounted = true;
    const draw = () => isMounted && setTable({ session, shown });

    const unsubscribe = session.subscribe(({ game, events }) => {
      playing = playing.then(async () => {
        for (const event of events) {
          shown = applyEvent(shown, event) ?? game;
          const pauseMs = pauseAfter(event);
          if (!pauseMs || session.serverTime() - Date.parse(event.time) > MISSED_MS) continue;
          draw();
          await new Promise((resolve) => setTimeout(resolve, pauseMs));
        }
        shown = game;
        draw();
      });
    });

    const wake = () => document.hidden || session.reconnect();
    document.addEventListener("visibilitychange", wake);
    return () => {
      isMounted = false;
      document.removeEventListener("visibilitychange", wake);
      unsubscribe();
      session.close();
    };
  }, [gameId]);

  return table;
}

function pauseAfter(event: Event) {
  if (matchMedia("(prefers-reduced-motion)").matches) return 0;
  return event.dealStarted ? 1000 : event.cardsPlayed ? 400 : 0;
}
