import { StrictMode, useEffect, useState } from "react";
import { createRoot } from "react-dom/client";
import { client } from "./client";
import { Home } from "./Home";
import { Table } from "./Table";

function App() {
  const [gameId, setGameId] = useState<string>();

  // The server knows where a guest sits, so a reload goes back to the table.
  useEffect(() => {
    const unmounted = new AbortController();
    client.listMyGames({}, { signal: unmounted.signal }).then(
      ({ games }) => {
        const unfinished = games.find((game) => game.endReason === "END_REASON_UNSPECIFIED");
        setGameId((current) => current ?? unfinished?.gameId);
      },
      (error) => unmounted.signal.aborted || console.error(error),
    );
    return () => unmounted.abort();
  }, []);

  return gameId ? <Table key={gameId} gameId={gameId} goTo={setGameId} /> : <Home goTo={setGameId} />;
}

createRoot(document.querySelector("main")!).render(
  <StrictMode>
    <App />
  </StrictMode>,
);
