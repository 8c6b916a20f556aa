import { useState } from "react";

/** Runs what a button does, and keeps its error to show. */
export function useAction() {
  const [isBusy, setBusy] = useState(false);
  const [problem, setProblem] = useState("");

  async function run(action: () => Promise<unknown>) {
    setBusy(true);
    setProblem("");
    try {
      await action();
    } catch (error) {
      if (error instanceof Error && error.name !== "AbortError") setProblem(error.message);
    } finally {
      setBusy(false);
    }
  }

  return { run, isBusy, problem };
}
