import { type Choice, fits, type Game, moveFrom, type Session } from "president-client";
import { useState, useSyncExternalStore } from "react";
import { useAction } from "./useAction";

const SUITS: Record<string, string> = { C: "♣", D: "♦", H: "♥", S: "♠" };

export const face = (card: string) => card.replace(/[CDHS]$/, (suit) => SUITS[suit] ?? suit);

export function Hand({ session, shown }: { session: Session; shown: Game }) {
  const live = useSyncExternalStore(session.subscribe, () => session.game);
  const [selection, setSelection] = useState({ turnNumber: 0, cards: [] as string[] });
  const { run, isBusy, problem } = useAction();

  // Moves are offered only once the animation has caught up.
  const choices = (shown.sequence === live?.sequence && !isBusy && live.you?.choices) || [];
  const turnNumber = live?.turn?.number ?? 0;
  const selected = selection.turnNumber === turnNumber ? selection.cards : [];
  const pass = choices.find((choice) => choice.action === "MOVE_ACTION_PASS");
  const play = choices.find((choice) => choice !== pass && fits(choice, selected));

  function toggle(card: string) {
    const cards = selected.includes(card) ? selected.filter((each) => each !== card) : [...selected, card];
    setSelection({ turnNumber, cards });
  }
  const move = (choice: Choice, cards: string[]) =>
    run(() => session.move({ turnNumber, move: moveFrom(choice, cards) }));

  return (
    <>
      <section aria-label="Your hand" className="cards">
        {shown.you?.hand.map((card, index) => (
          <button
            key={card}
            className="card"
            data-card={card}
            style={{ animationDelay: `${index * 40}ms` }}
            aria-pressed={selected.includes(card)}
            disabled={!choices.some(({ required, pool }) => required.includes(card) || pool.includes(card))}
            onClick={() => toggle(card)}
          >
            {face(card)}
          </button>
        ))}
      </section>
      <button disabled={!play} onClick={() => play && move(play, selected)}>
        Play
      </button>
      <button disabled={!pass} onClick={() => pass && move(pass, [])}>
        Pass
      </button>
      <p role="alert">{problem}</p>
    </>
  );
}
