import { useRef, useState } from "react";
import { client } from "./client";
import { useAction } from "./useAction";

export function Home({ goTo }: { goTo: (gameId: string) => void }) {
  const [name, setName] = useState("Guest");
  const search = useRef<AbortController>(null);
  const { run, isBusy, problem } = useAction();

  async function playNow() {
    const { signal } = (search.current = new AbortController());
    const { game } = await client.quickJoin({ name, game: { dealCount: 1 } }, { signal });
    goTo(game.gameId);
  }

  return (
    <>
      <h1>President</h1>
      <label>
        Name <input value={name} onChange={(event) => setName(event.target.value)} />
      </label>
      {isBusy ? (
        <button onClick={() => search.current?.abort()}>Cancel</button>
      ) : (
        <button onClick={() => run(playNow)}>Play now</button>
      )}
      <p role="alert">{problem}</p>
    </>
  );
}
