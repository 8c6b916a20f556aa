"""One deal of any preset as a PettingZoo environment. It needs `pip install pettingzoo`.

An agent builds a move by picking its cards, weakest first, and then taking the action `DONE`. With no card picked,
that passes, or lets a chance to jump in go by. A blind draw is made for the agent, and so is the choice of what a joker
stands for. The reward comes at the end: 1 for first place, down to -1 for last.
"""

from random import Random
from typing import Any, ClassVar

import numpy as np
from gymnasium import spaces
from pettingzoo import AECEnv

from president_engine import JOKER, Action, Cards, Move, Phase, Setup, apply, interrupts, new_game, preset, view
from president_engine.bots import legal_moves

DONE = JOKER + 1
MOST = 108
"""The upper bound of every count in an observation: the number of cards in two decks."""


class PresidentEnv(AECEnv):
    metadata: ClassVar = {"name": "president_v0", "render_modes": [], "is_parallelizable": False}

    def __init__(self, preset_name: str = "president", players: int = 4) -> None:
        self.setup, self.rng = Setup(preset(preset_name).rules, players, deal_count=1), Random()
        self.possible_agents = [f"player_{number}" for number in range(1, players + 1)]
        features = spaces.Box(0, MOST, (6 * DONE + 3 * players + len(Phase) + 1,), np.int8)
        observation = {"observation": features, "action_mask": spaces.Box(0, 1, (DONE + 1,), np.int8)}
        self.observation_spaces = {agent: spaces.Dict(observation) for agent in self.possible_agents}
        self.action_spaces = {agent: spaces.Discrete(DONE + 1) for agent in self.possible_agents}

    def observation_space(self, agent: str) -> spaces.Space:
        return self.observation_spaces[agent]

    def action_space(self, agent: str) -> spaces.Space:
        return self.action_spaces[agent]

    def reset(self, seed: int | None = None, options: dict[str, Any] | None = None) -> None:
        if seed is not None:
            self.rng.seed(seed)
        self.agents = self.possible_agents[:]
        self.rewards = dict.fromkeys(self.agents, 0.0)
        self._cumulative_rewards = dict.fromkeys(self.agents, 0.0)
        self.terminations = dict.fromkeys(self.agents, False)
        self.truncations = dict.fromkeys(self.agents, False)
        self.infos = {agent: {} for agent in self.agents}
        self.game, _ = new_game(self.setup, self.rng)
        self.shed: Cards = ()
        self._start_turn()

    def observe(self, agent: str) -> dict[str, np.ndarray]:
        """Counts of each card in six places, and then each player's standing, clockwise from the agent."""
        seen = view(self.game, self._player(agent))
        is_acting = agent == self.agent_selection and seen.turn is not None
        table = [card for play in seen.table for card in play.cards]
        top = seen.table[-1].cards if seen.table else ()
        lots = [seen.hand, seen.won_cards, self.picked if is_acting else (), top, table, self.shed]
        features = [lot.count(card) for lot in lots for card in range(DONE)]
        at = seen.seating.index(seen.viewer)
        for player in (seen.players[number - 1] for number in seen.seating[at:] + seen.seating[:at]):
            features += [player.card_count, player.passed, player.place]
        features += [seen.reversed, *(seen.phase is phase for phase in Phase)]
        mask = np.zeros(DONE + 1, np.int8)
        mask[self._legal_actions() if is_acting else []] = 1
        return {"observation": np.array(features, np.int8), "action_mask": mask}

    def step(self, action: int | None) -> None:
        if self.terminations[self.agent_selection]:
            self._was_dead_step(action)
        elif action not in self._legal_actions():
            raise ValueError(f"action {action} is not in the action mask")
        elif action != DONE:
            self.picked += (int(action),)
        elif move := self.moves[self.picked]:
            self._make(self._player(self.agent_selection), move)
        else:
            self._ask_next()

    def _legal_actions(self) -> list[int]:
        count = len(self.picked)
        return [(*cards, DONE)[count] for cards in self.moves if cards[:count] == self.picked]

    def _make(self, player: int, move: Move) -> None:
        self.shed += move.cards if self.game.phase is Phase.SHED and move.action is not Action.GIVE else ()
        self.game, _ = apply(self.game, player, move, self.rng)
        self._start_turn()

    def _start_turn(self) -> None:
        if (turn := self.game.turn) is None:
            for agent, place in zip(self.agents, self.game.places, strict=True):
                self.rewards[agent] = 1 - 2 * (place - 1) / (len(self.agents) - 1)
                self.terminations[agent] = True
            self._accumulate_rewards()
        elif self.game.phase is Phase.DRAW:
            self._make(turn.player, view(self.game, turn.player).choices[0].first_move())
        else:
            self.to_ask = [turn.player, *(player for player in self.game.seating if interrupts(self.game, player))]
            self._ask_next()

    def _ask_next(self) -> None:
        """Whoever may jump in is asked before the player on turn."""
        seen = view(self.game, self.to_ask.pop())
        self.agent_selection, self.picked = self.possible_agents[seen.viewer - 1], ()
        self.moves: dict[Cards, Move | None] = {(): None} if seen.interrupts else {}
        self.moves |= {seen.rules.ladder.weakest_first(move.cards): move for move in legal_moves(seen)}

    def _player(self, agent: str) -> int:
        return self.possible_agents.index(agent) + 1
