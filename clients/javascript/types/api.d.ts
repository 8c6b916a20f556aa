// Written by `make generate` from proto/. Edit the protos, not this file.

/** Each call of the API, except the streams. */
export interface Calls<Options> {
  /** Lists the games that can be played, with their rules. Anyone may call it. */
  listPresets(request?: ListPresetsRequest, options?: Options): Promise<ListPresetsResponse>;
  /**
   * Creates a game, which starts as soon as no seat is open, unless it has `hold`. For users and API keys, or for
   * anyone on a public server.
   */
  createGame(request?: CreateGameRequest, options?: Options): Promise<CreateGameResponse>;
  /** Returns the game as the caller may see it. */
  getGame(request: GetGameRequest, options?: Options): Promise<GetGameResponse>;
  /**
   * Takes a seat. It needs the invite code, unless the caller is the host or the game is listed. A person who has a
   * seat gets that one, and a person who left may take theirs back while a bot has it. In a game in play, anyone else
   * watches until the next deal, and then takes a bot's seat.
   */
  joinGame(request: JoinGameRequest, options?: Options): Promise<JoinGameResponse>;
  /**
   * Gives up the caller's seat, which opens or, once the game is playing, goes to a bot. Once the game is over, it
   * declines the rematch. For players and newcomers.
   */
  leaveGame(request: LeaveGameRequest, options?: Options): Promise<LeaveGameResponse>;
  /** Puts a bot in a seat, and removes its person or newcomer. That also renews the invite code. For the host. */
  seatBot(request: SeatBotRequest, options?: Options): Promise<SeatBotResponse>;
  /** Starts the game without waiting for open seats to fill. For the host. */
  startGame(request: StartGameRequest, options?: Options): Promise<StartGameResponse>;
  /** Stops the game early. For the host. */
  endGame(request: EndGameRequest, options?: Options): Promise<EndGameResponse>;
  /** Gives a seat's credential, for a new device or an EventSource. For that player or the host, also after the end. */
  issueCredential(request: IssueCredentialRequest, options?: Options): Promise<IssueCredentialResponse>;
  /** Has a bot play for the caller, until they turn it off or move. For players, with `allow_autoplay`. */
  setAutoplay(request: SetAutoplayRequest, options?: Options): Promise<SetAutoplayResponse>;
  /**
   * Offers or accepts the next game, with the same players and rules. Every caller gets the same next game. For
   * players, once this game is over.
   */
  rematch(request: RematchRequest, options?: Options): Promise<RematchResponse>;
  /** Answers a turn. It is always safe to retry: a repeat of the caller's latest move changes nothing. For players. */
  makeMove(request: MakeMoveRequest, options?: Options): Promise<MakeMoveResponse>;
  /** Returns the move that a bot would make for the caller. For the player on turn, with `allow_hints`. */
  suggestMove(request: SuggestMoveRequest, options?: Options): Promise<SuggestMoveResponse>;
  /** Returns a page of a game's events, or waits for the next. */
  listEvents(request: ListEventsRequest, options?: Options): Promise<ListEventsResponse>;
  /** Returns the finished deals with all their cards. For any viewer, but only the host if the game is scripted. */
  exportGame(request: ExportGameRequest, options?: Options): Promise<ExportGameResponse>;
  /**
   * Seats the caller with others who ask for the same queue, or the same pool and game. In a live match, whose turn
   * clock and wait are five minutes or less, a person has one seat at a time. For whoever may create games.
   */
  quickJoin(request?: QuickJoinRequest, options?: Options): Promise<QuickJoinResponse>;
  /** Lists the games in which the caller has a seat or is promised one, newest first. For users and guests. */
  listMyGames(request?: ListMyGamesRequest, options?: Options): Promise<ListMyGamesResponse>;
  /** Lists the listed lobbies, newest first, if a person is seated or a key made them. For whoever may create games. */
  listOpenGames(request?: ListOpenGamesRequest, options?: Options): Promise<ListOpenGamesResponse>;
  /** Finds the game that an invite code is for. Anyone may call it. */
  getInvite(request: GetInviteRequest, options?: Options): Promise<GetInviteResponse>;
  /**
   * Sends an emote or a line of chat to the streams that are open now with `include_signals`. Spectators get it only in
   * a listed game. For players.
   */
  sendSignal(request: SendSignalRequest, options?: Options): Promise<SendSignalResponse>;
  /**
   * Pauses or resumes a game in play. Bots wait, the turn keeps its time left, and moves get GAME_PAUSED. For the host.
   */
  setPaused(request: SetPausedRequest, options?: Options): Promise<SetPausedResponse>;
  /** Lists the queues that the operator has defined for QuickJoin. Anyone may call it. */
  listQueues(request?: ListQueuesRequest, options?: Options): Promise<ListQueuesResponse>;
  /** Makes a guest: a person with no account. Nothing is stored until the guest sits down. Anyone may call it. */
  createGuest(request?: CreateGuestRequest, options?: Options): Promise<CreateGuestResponse>;
  /**
   * Erases the caller's name, metadata and id, as ForgetPlayer does. It lifts no ban, and the platform's feed keeps the
   * id in reports and in the results of games that a key or a queue made. Call it again after any failure. For users
   * and guests.
   */
  forgetMe(request?: ForgetMeRequest, options?: Options): Promise<ForgetMeResponse>;
  /**
   * Reports another person to the platform. A second report of the same person in a game changes nothing. For players,
   * also after the end.
   */
  reportPlayer(request: ReportPlayerRequest, options?: Options): Promise<ReportPlayerResponse>;
  /** Lists games, newest first. */
  listGames(request?: ListGamesRequest, options?: Options): Promise<ListGamesResponse>;
  /** Removes all of a game but its feed entries. A game that is not over ends first. */
  deleteGame(request: DeleteGameRequest, options?: Options): Promise<DeleteGameResponse>;
  /** Reads every game's creation, start, deal results and end: at least once, and in order within a game. */
  readFeed(request?: ReadFeedRequest, options?: Options): Promise<ReadFeedResponse>;
  /**
   * Erases a person's name, metadata and id from every game and feed entry so far. Bots take over their seats in games
   * that are not over. Call it again after any failure.
   */
  forgetPlayer(request?: ForgetPlayerRequest, options?: Options): Promise<ForgetPlayerResponse>;
  /**
   * Bans a person, or lifts their ban. Bots take a banned person's seats in games that are not over, and a call that
   * would create a game for them or seat them gets BANNED. Call it again after any failure.
   */
  setBanned(request?: SetBannedRequest, options?: Options): Promise<SetBannedResponse>;
}

/** Who draws blind after collecting. */
export type BlindDraw =
  /** Not a valid choice. */
  | "BLIND_DRAW_UNSPECIFIED"
  /** Players who won no cards. */
  | "BLIND_DRAW_WON_NOTHING"
  /** Players who have no cards at all. */
  | "BLIND_DRAW_HOLDS_NOTHING";

/** How well a bot plays. No bot sees more than a player in its seat would. */
export type BotLevel =
  /** No bot. */
  | "BOT_LEVEL_UNSPECIFIED"
  /** Makes any legal move. */
  | "BOT_LEVEL_RANDOM"
  /** Follows rules of thumb. */
  | "BOT_LEVEL_HEURISTIC"
  /** Searches by determinized Monte Carlo. On a busy server it plays as BOT_LEVEL_HEURISTIC. */
  | "BOT_LEVEL_SEARCH";

/** Takes cards from a hand, and out of the deal. */
export interface CardsDiscarded {
  /** Who discarded. */
  readonly player: number;
  /** The cards, which everyone sees. */
  readonly cards: readonly string[];
  /** Whether the server made this move for a person who was away or out of time. */
  readonly automatic: boolean;
}

/** Moves cards from one hand to another. */
export interface CardsMoved {
  /** MOVE_ACTION_GIVE for the giver's move, or MOVE_ACTION_DRAW for the receiver's. */
  readonly action: MoveAction;
  /** Who lost the cards. */
  readonly giver: number;
  /** Who got them. */
  readonly receiver: number;
  /** How many cards. */
  readonly count: number;
  /** For a draw, the positions named. */
  readonly positions: readonly number[];
  /** The cards. Only for the two players concerned. */
  readonly cards: readonly string[];
  /** Whether the server made this move for a person who was away or out of time. */
  readonly automatic: boolean;
}

/** Adds a play to the table. Its cards leave the player's hand or, if `from_stock`, the stock. */
export interface CardsPlayed {
  /** The play. */
  readonly play: Play;
  /** All the players who still count as having passed. */
  readonly passed: readonly number[];
  /** Whether the server made this move for a person who was away or out of time. */
  readonly automatic: boolean;
}

/** A family of legal moves: all of `required`, plus any `pick` cards of `pool`. */
export interface Choice {
  /** The action of these moves. */
  readonly action: MoveAction;
  /** Cards that the move must hold. Equal cards repeat. */
  readonly required: readonly string[];
  /** Cards to pick from. Equal cards repeat. */
  readonly pool: readonly string[];
  /** How many cards of `pool` to add or, for a draw, how many positions to name. */
  readonly pick: number;
  /** What to send as the move's `joker_as`. */
  readonly jokerAs: readonly string[];
  /** For a draw, the player drawn from. */
  readonly donor: number;
  /** For a draw, the size of the donor's hand: positions run from 0 to one less than this. */
  readonly positionCount: number;
}

/** When a player may complete four of the rank on top, whatever the size of the top play. */
export type Completion =
  /** Not a valid choice. */
  | "COMPLETION_UNSPECIFIED"
  /** Never. */
  | "COMPLETION_OFF"
  /** On their turn. */
  | "COMPLETION_IN_TURN"
  /** Out of turn too. Such moves are in `you.interrupts`. */
  | "COMPLETION_ANY_TIME";

/** Sets `contenders`. */
export interface ContestStarted {
  /** Who plays in this round, in order. */
  readonly contenders: readonly number[];
  /** The round, from 1. */
  readonly contestRound: number;
}

/** Describes a new game. */
export interface CreateGameRequest {
  /** The name of a preset, in any letter case. The default is "president". */
  readonly preset?: string;
  /** Options that override the preset's. */
  readonly rules?: RulesInput;
  /** The seats, numbered from 1 in this order. In a user's or guest's request, the first named person is the caller. */
  readonly players?: readonly NewPlayerInput[];
  /**
   * How many deals to play, up to 100. The default is 3, or as many as are scripted if that is more; with
   * `target_points` it is 100.
   */
  readonly dealCount?: number;
  /**
   * The time allowed for a move, up to a week; then the server passes, or makes the weakest move. The default is none.
   */
  readonly turnTimeout?: Duration;
  /** How long a bot waits before it moves, from 0 to a minute. The default is 0.6 s. */
  readonly botDelay?: Duration;
  /**
   * How long to hold back bots and the turn clock at each new deal, up to 10 minutes. The default is four bot delays.
   */
  readonly dealPause?: Duration;
  /** Whether callers without a credential may watch. The default is true, or false when the caller has an API key. */
  readonly allowSpectators?: boolean;
  /** Up to 32 notes, with keys of 1 to 64 characters and values of up to 256. Needs an API key. */
  readonly labels?: Readonly<Record<string, string>>;
  /** Deals laid out in advance, each in place of the shuffle of the deal at its position. */
  readonly scriptedDeals?: readonly ScriptedDealInput[];
  /** Makes a retry safe: a repeat takes effect once. 16 to 128 random characters, to be kept as secret as a token. */
  readonly requestId?: string;
  /** Starts the game this long after its creation, up to a day, or ends it if no person is seated by then. */
  readonly startAfter?: Duration;
  /** The level of the bots that take the open seats when `start_after` is up. The default is BOT_LEVEL_HEURISTIC. */
  readonly fillWith?: BotLevel;
  /**
   * Shows the lobby in ListOpenGames, and lets anyone who may create games join without the invite code. A listed game
   * cannot have scripted deals. Without an API key, `players` may name at most one person.
   */
  readonly listed?: boolean;
  /** Lets JoinGame take a bot's seat, with its points, when no seat is open. In play, that happens at the next deal. */
  readonly allowLateJoin?: boolean;
  /** Passes for a person who has no play, after `bot_delay`. This shows the others that they had none. */
  readonly autoPass?: boolean;
  /** Whether players may send signals. The default is true, or false when the caller has an API key. */
  readonly allowSignals?: boolean;
  /**
   * What Rematch does once the game is over. The default is REMATCH_AT_ONCE. In a listed game or a quick match, a
   * rematch is always by consent.
   */
  readonly rematch?: Rematch;
  /** Ends the game once every person has left, or is away through timeouts. The default is false. */
  readonly endWhenAbandoned?: boolean;
  /** Whether players may call SuggestMove. The default is true. */
  readonly allowHints?: boolean;
  /**
   * Whether a bot plays for a person who is away. The default is true. If false, SetAutoplay is refused, the server
   * passes or makes the weakest move at each of that person's deadlines, and a person who leaves cannot return.
   */
  readonly allowAutoplay?: boolean;
  /** Puts each turn that waits for a person in the platform's feed, for push notifications. Needs an API key. */
  readonly feedTurns?: boolean;
  /**
   * Points for first place, second and so on: up to 14 numbers, each from -1,000,000 to 1,000,000. Later places get 0.
   * By default, a player scores one for each player behind them.
   */
  readonly placePoints?: readonly number[];
  /** Ends the game after a deal in which one player alone leads, with this many points or more. */
  readonly targetPoints?: number;
  /**
   * The time allowed for a move of a person who is away, if no bot plays for them. The default is a tenth of
   * `turn_timeout`, and at least 2 s. It is never more than `turn_timeout`.
   */
  readonly awayTurnTimeout?: Duration;
  /**
   * If not 0, a person forfeits by missing this many turns in a row, or by losing their seat in any way, unless they
   * have gone out in the last deal. A bot takes the seat for good, and the game is never abandoned. With no
   * `turn_timeout`, the person on turn forfeits when the game would expire.
   */
  readonly forfeitAfter?: number;
  /** Keeps the game waiting when it is full, until StartGame or `start_after`. */
  readonly hold?: boolean;
}

/** The new game, and its secrets. */
export interface CreateGameResponse {
  /** The game as the host sees it: with no hand, unless the host is a user or guest who has a seat. */
  readonly game: Game;
  /**
   * Manages this game and its rematches. It sees no cards. If the host is a user or guest with a seat, it ends when
   * they lose that seat or its credential is revoked.
   */
  readonly hostToken: string;
  /** Lets people take open seats. */
  readonly inviteCode: string;
  /** A credential for each person named in the request. */
  readonly credentials: readonly Credential[];
}

/** Asks for a new guest. */
export type CreateGuestRequest = Readonly<Record<string, never>>;

/** A new guest. */
export interface CreateGuestResponse {
  /** The guest's credential. It does not expire, and cannot be recovered: keep it on the device. */
  readonly token: string;
}

/** One person's tokens for one seat. They stop working when they are revoked, or the person leaves or is removed. */
export interface Credential {
  /**
   * The seat's number now, or a newcomer's from the next deal. It can change at the start, if open seats are dropped.
   */
  readonly player: number;
  /** Sees the player's cards and moves for them. */
  readonly token: string;
  /** Sees the player's cards, and can change nothing. The only token accepted in a URL, as `?watch_token=`. */
  readonly watchToken: string;
}

/** Adds a result and its points, and sets titles and `seating`. */
export interface DealEnded {
  /** The outcome. */
  readonly result: DealResult;
  /** Each player's new title, by player number. */
  readonly titles: readonly Title[];
  /** Player numbers, clockwise round the table. */
  readonly seating: readonly number[];
}

/** The outcome of a deal. */
export interface DealResult {
  /** The deal, from 1. */
  readonly dealNumber: number;
  /** The players, from first place to last. */
  readonly finishOrder: readonly number[];
  /** The points that each earned in this deal, in the order of `finish_order`. */
  readonly points: readonly number[];
}

/** Begins a deal. Clears the table, `contenders`, `reversed`, `locked_suits`, won cards, passes and places. */
export interface DealStarted {
  /** The deal, from 1. */
  readonly dealNumber: number;
  /** Who dealt. */
  readonly dealer: number;
  /** Cards in each hand, by player number. */
  readonly cardCounts: readonly number[];
  /** Cards in the stock. */
  readonly stockCount: number;
  /** Each player's title, by player number. */
  readonly titles: readonly Title[];
  /** The viewer's own new hand. Only for players. */
  readonly hand: readonly string[];
}

/** Names a game to delete. */
export interface DeleteGameRequest {
  /** The game's id. */
  readonly gameId: string;
  /** If set, deleting a game that does not exist succeeds, which makes a retry safe. 16 to 128 random characters. */
  readonly requestId?: string;
}

/** The game is gone. */
export type DeleteGameResponse = Readonly<Record<string, never>>;

/** How a person came to lose their seat after the game had started. */
export type Departure =
  /** The person did not lose the seat. */
  | "DEPARTURE_UNSPECIFIED"
  /** They left. */
  | "DEPARTURE_LEFT"
  /** They were removed, banned or erased, or forfeited by missing turns. */
  | "DEPARTURE_REMOVED";

/** Asks to stop early. */
export interface EndGameRequest {
  /** The game's id. */
  readonly gameId: string;
  /** Makes a retry safe: a repeat takes effect once. 16 to 128 random characters, to be kept as secret as a token. */
  readonly requestId?: string;
  /** Why, for the platform's feed: up to 500 characters. Erasure does not reach it, so keep personal data out. */
  readonly note?: string;
}

/** The stopped game. */
export interface EndGameResponse {
  /** The game as the host sees it. */
  readonly game: Game;
}

/** Why a game ended. */
export type EndReason =
  /** It has not ended. */
  | "END_REASON_UNSPECIFIED"
  /** Every deal was played, or a player reached `target_points`. */
  | "END_REASON_COMPLETED"
  /** The host, or a key holder, ended it. */
  | "END_REASON_HOST"
  /** Nothing happened in it for too long, and it was removed. */
  | "END_REASON_EXPIRED"
  /** A key holder deleted it. */
  | "END_REASON_DELETED"
  /**
   * Nobody was seated at its `start_time`, its party did not come, the last person left its listed lobby, quick match
   * or rematch before the start or, with `end_when_abandoned`, nobody was left playing.
   */
  | "END_REASON_ABANDONED"
  /** Only one person of several had not forfeited, and is placed first; or the only person forfeited. */
  | "END_REASON_FORFEIT";

/**
 * Something that happened in a game. Each payload says how it changes the view, so that a view plus the events after it
 * gives the current view. A client that meets a payload it does not know fetches the game again.
 */
export interface Event {
  /** 1, 2, 3… without gaps, and the same for every viewer. */
  readonly sequence: number;
  /** When it happened. It becomes the game's `update_time`. */
  readonly time: Timestamp;
  /** A turn began. */
  readonly turnStarted?: TurnStarted;
  /** Cards went on the table. */
  readonly cardsPlayed?: CardsPlayed;
  /** A player passed. */
  readonly passed?: Passed;
  /** A shedding trick ended. */
  readonly trickEnded?: TrickEnded;
  /** A player drew from the stock. */
  readonly stockCardDrawn?: StockCardDrawn;
  /** A collecting trick ended. */
  readonly pileWon?: PileWon;
  /** A round of a contest began. */
  readonly contestStarted?: ContestStarted;
  /** Won cards joined the hands. */
  readonly handsMerged?: HandsMerged;
  /** Cards were given or drawn blind. */
  readonly cardsMoved?: CardsMoved;
  /** The order of ranks flipped. */
  readonly rankOrderReversed?: RankOrderReversed;
  /** The trick became bound to certain suits. */
  readonly suitsLocked?: SuitsLocked;
  /** A player lost their turn. */
  readonly turnSkipped?: TurnSkipped;
  /** A player took a place. */
  readonly playerFinished?: PlayerFinished;
  /** A part of the deal began. */
  readonly phaseStarted?: PhaseStarted;
  /** Cards were dealt. */
  readonly dealStarted?: DealStarted;
  /** A deal ended. */
  readonly dealEnded?: DealEnded;
  /** The game was created. */
  readonly gameCreated?: GameCreated;
  /** Something changed about who is in a seat. */
  readonly seatChanged?: SeatChanged;
  /** The game left the lobby. */
  readonly gameStarted?: GameStarted;
  /** The game is over. */
  readonly gameEnded?: GameEnded;
  /** A rematch was offered, or the offer was withdrawn. */
  readonly rematchCreated?: RematchCreated;
  /** The host paused or resumed the game. */
  readonly pauseChanged?: PauseChanged;
  /** A player discarded cards. */
  readonly cardsDiscarded?: CardsDiscarded;
  /** A quick match's party became whole. */
  readonly partyGathered?: PartyGathered;
}

/** Which cards the winners give back in the exchange. */
export type ExchangeReturn =
  /** Not a valid choice. */
  | "EXCHANGE_RETURN_UNSPECIFIED"
  /** Any. */
  | "EXCHANGE_RETURN_ANY"
  /** Their worst cards, counting those that they have just been given. */
  | "EXCHANGE_RETURN_WORST";

/** Asks for a game's record. */
export interface ExportGameRequest {
  /** The game's id. */
  readonly gameId: string;
  /**
   * Adds the deal in which the game was stopped, with every hand. Needs an API key, and a game that is over or, with
   * the scope `cards`, paused.
   */
  readonly includeUnfinishedDeal?: boolean;
  /** Adds each holder's `external_id`. Needs an API key. */
  readonly includeExternalIds?: boolean;
}

/** A game's record. */
export interface ExportGameResponse {
  /** The record, which `president replay` reads. */
  readonly record: GameRecord;
}

/** A milestone in one game, or a notice. `game_id` and `sequence` together identify a milestone, and `id` a notice. */
export interface FeedEntry {
  /** The game. */
  readonly gameId: string;
  /** The sequence of the event that it reports. */
  readonly sequence: number;
  /** When it happened. */
  readonly time: Timestamp;
  /** Which milestone or notice it is. */
  readonly kind: FeedEntryKind;
  /** The name of the game's preset. */
  readonly preset: string;
  /** The game's labels. */
  readonly labels: Readonly<Record<string, string>>;
  /** The seats at that moment, by player number. */
  readonly players: readonly FeedPlayer[];
  /** For the end of a deal, its outcome. */
  readonly result?: DealResult;
  /** For the end of the game, why it ended. */
  readonly endReason: EndReason;
  /** For a rematch, the game before it. A rematch inherits that game's labels, though a player created it. */
  readonly previousGameId: string;
  /** For a quick match and its rematches, the pool. Any user can name any pool. */
  readonly pool: string;
  /** Whether the game's creator laid out any deal. */
  readonly scripted: boolean;
  /** For the start of a turn, the turn. */
  readonly turn?: Turn;
  /**
   * The person whom the entry is about: who is to move, whose seat changed, or who was reported or erased. After a late
   * join, this differs from the seat's `external_id`.
   */
  readonly externalId: string;
  /** For a notice, its unique id. */
  readonly id: string;
  /** For a change of seats or a report, the seat. */
  readonly player: number;
  /** For a change of seats, what happened. */
  readonly seatChange: SeatChange;
  /** For a report, its reason and its sender. */
  readonly report?: Report;
  /** The operator's queue that made the game, which proves that its settings held. A rematch has none. */
  readonly queue: string;
  /** For a game that EndGame stopped, that call's `note`. It is a user's text: never treat it as markup. */
  readonly note: string;
}

/** The milestones of a game, and the notices. */
export type FeedEntryKind =
  /** Never sent. */
  | "FEED_ENTRY_KIND_UNSPECIFIED"
  /** The game was created. */
  | "FEED_ENTRY_KIND_GAME_CREATED"
  /** The game left the lobby. */
  | "FEED_ENTRY_KIND_GAME_STARTED"
  /** A deal was finished. */
  | "FEED_ENTRY_KIND_DEAL_ENDED"
  /** The game is over. Each game has one such entry. */
  | "FEED_ENTRY_KIND_GAME_ENDED"
  /** A person's turn began, other than one that `auto_pass` answers. Only with `feed_turns`. */
  | "FEED_ENTRY_KIND_TURN_STARTED"
  /** A notice: a seat changed, after the game was created. */
  | "FEED_ENTRY_KIND_SEAT_CHANGED"
  /** A notice: a player reported another. */
  | "FEED_ENTRY_KIND_PLAYER_REPORTED"
  /** A notice: a person called ForgetMe, so erase your own copy. It has no game. */
  | "FEED_ENTRY_KIND_PLAYER_FORGOTTEN";

/** A seat, without its name. */
export interface FeedPlayer {
  /** The player's number. */
  readonly number: number;
  /** Who is in the seat. */
  readonly kind: PlayerKind;
  /** For a bot, how well it plays. */
  readonly bot: BotLevel;
  /** The platform's own id for this person. It stays if a bot takes over in mid-game. */
  readonly externalId: string;
  /** Points over all finished deals. */
  readonly points: number;
  /** How the seat first lost its person. It is cleared if the person with this `external_id` gets the seat back. */
  readonly departure: Departure;
  /** Whether the person in the seat has turned autoplay on, or run out of time twice in a row. */
  readonly away: boolean;
  /** The seat's moves so far, apart from those of `auto_pass`. */
  readonly moves: number;
  /** How many of `moves` the server made: a bot's moves, and those made when time ran out. */
  readonly automaticMoves: number;
  /**
   * The standing by `points`, from 1, with those who forfeited last. Equal points share a place. 0 until a deal has
   * been finished or someone has forfeited.
   */
  readonly place: number;
  /** Whether the seat's person forfeited. The later the forfeit, the better the place. */
  readonly forfeited: boolean;
}

/** How a player came to finish. */
export type Finish =
  /** Never sent. */
  | "FINISH_UNSPECIFIED"
  /** They had no cards left. */
  | "FINISH_WENT_OUT"
  /** They had only jokers, which cannot be played alone. */
  | "FINISH_ONLY_JOKERS"
  /** They went out on a play that `foul_finish` forbids. */
  | "FINISH_FOUL"
  /** They were president, and someone else came first. */
  | "FINISH_PRESIDENT_FELL"
  /** Everyone else had finished. */
  | "FINISH_LAST_LEFT";

/** How many cards a follower plays. */
export type FollowCount =
  /** Not a valid choice. */
  | "FOLLOW_COUNT_UNSPECIFIED"
  /** As many as the top play. */
  | "FOLLOW_COUNT_EXACT"
  /** As many as the top play, or more. */
  | "FOLLOW_COUNT_AT_LEAST"
  /** As many as the top play, or more. A set of more cards may have any rank. */
  | "FOLLOW_COUNT_MORE_WINS";

/** Which ranks a follower may play. */
export type FollowRank =
  /** Not a valid choice. */
  | "FOLLOW_RANK_UNSPECIFIED"
  /** Only a higher rank. */
  | "FOLLOW_RANK_HIGHER"
  /** The same rank or a higher one. */
  | "FOLLOW_RANK_EQUAL_OR_HIGHER"
  /** The same rank or a higher one; the same rank skips the next player. */
  | "FOLLOW_RANK_EQUAL_SKIPS";

/** Asks to erase the caller. */
export interface ForgetMeRequest {
  /** Optional: this call is safe to retry without a request id. 16 to 128 random characters. */
  readonly requestId?: string;
}

/** The caller is erased. */
export type ForgetMeResponse = Readonly<Record<string, never>>;

/** Names a person to erase. */
export interface ForgetPlayerRequest {
  /** The platform's own id for the person, a user's `sub`, or a guest's id. An id that no game has is no error. */
  readonly externalId?: string;
  /** Optional: this call is safe to retry without a request id. 16 to 128 random characters. */
  readonly requestId?: string;
}

/** The person is erased. */
export type ForgetPlayerResponse = Readonly<Record<string, never>>;

/** A game, as one viewer sees it. Player numbers start at 1; 0 means nobody. */
export interface Game {
  /** The game's id. Anyone who has it may watch, if `allow_spectators`. */
  readonly gameId: string;
  /** The name of the preset that the rules started from. */
  readonly preset: string;
  /** The rules in force, with every field set. */
  readonly rules: Rules;
  /** How many deals the game has. With `target_points`, the game may end sooner. */
  readonly dealCount: number;
  /** Whether the game's creator laid out any deal, and so knows its cards. */
  readonly scripted: boolean;
  /** The time allowed for a move. Unset when there is no clock. */
  readonly turnTimeout?: Duration;
  /** How long a bot waits before it moves. */
  readonly botDelay: Duration;
  /** How long bots and the turn clock are held back at each new deal. */
  readonly dealPause: Duration;
  /** Whether callers without a credential may watch. */
  readonly allowSpectators: boolean;
  /** When the game was created. */
  readonly createTime: Timestamp;
  /** Whether the game is waiting, running or over. */
  readonly status: GameStatus;
  /** Why the game ended, once it has. */
  readonly endReason: EndReason;
  /** The last event that this view includes. */
  readonly sequence: number;
  /** Every seat, by player number. */
  readonly players: readonly Player[];
  /** Player numbers, clockwise round the table. */
  readonly seating: readonly number[];
  /** Who dealt this deal. */
  readonly dealer: number;
  /** The current deal, from 1; 0 before the start. */
  readonly dealNumber: number;
  /** The current part of the deal. Unspecified unless the game is playing. */
  readonly phase: Phase;
  /** This trick's plays, in order. */
  readonly table: readonly Play[];
  /** Cards left in the stock. */
  readonly stockCount: number;
  /** The players in a contest, in the order in which they play. */
  readonly contenders: readonly number[];
  /** Whether lower ranks now beat higher ones. */
  readonly reversed: boolean;
  /** The suits that the rest of this trick must have, of "C", "D", "H" and "S". Empty when there is no lock. */
  readonly lockedSuits: readonly string[];
  /** Who is to move. Unset when nobody is. */
  readonly turn?: Turn;
  /** The outcome of each finished deal. */
  readonly results: readonly DealResult[];
  /** What only this player sees. Unset for other viewers. */
  readonly you?: You;
  /** The code that lets people join. Only for the host. */
  readonly inviteCode: string;
  /** The platform's own notes on the game. Only with an API key. */
  readonly labels: Readonly<Record<string, string>>;
  /** The rematch, once a player has asked for one. Empty again if all who accepted it leave before it starts. */
  readonly nextGameId: string;
  /** How long after its creation the lobby starts by itself. Unset if it waits for its players or its host. */
  readonly startAfter?: Duration;
  /** When `start_after` is up. It does not change if the game starts sooner. */
  readonly startTime?: Timestamp;
  /** The level of the bots that take the open seats at `start_time`. */
  readonly fillWith: BotLevel;
  /** Whether the lobby is in ListOpenGames. */
  readonly listed: boolean;
  /** Whether a person may take a bot's seat. */
  readonly allowLateJoin: boolean;
  /** Whether the server passes for a person who has no play. */
  readonly autoPass: boolean;
  /** Whether players may send signals. */
  readonly allowSignals: boolean;
  /** What Rematch does once this game is over. */
  readonly rematch: Rematch;
  /** Whether the game ends once every person has left, or is away through timeouts. */
  readonly endWhenAbandoned: boolean;
  /** Whether this is a rematch by consent, whose open seats are kept for the players of the game before. */
  readonly seatsReserved: boolean;
  /** Whether players may call SuggestMove. Unset means true. */
  readonly allowHints?: boolean;
  /** Whether a bot plays for a person who is away, and a person who leaves may return. Unset means true. */
  readonly allowAutoplay?: boolean;
  /** Whether people's turns are put in the platform's feed. */
  readonly feedTurns: boolean;
  /** Whether the host has paused the game. */
  readonly paused: boolean;
  /** Points for first place, second and so on. If empty, a player scores one for each player behind them. */
  readonly placePoints: readonly number[];
  /** If not 0, the game ends after a deal in which one player alone leads, with this many points or more. */
  readonly targetPoints: number;
  /** The host's player number, or 0 if no player is the host. */
  readonly host: number;
  /** The operator's queue that made the game, which proves that its settings held. A rematch has none. */
  readonly queue: string;
  /** While a quick match waits for a party to be whole, the party's size. It has no `start_time` until then. */
  readonly partySize: number;
  /** The time allowed for a move of a person who is away, if no bot plays for them. If unset, `turn_timeout`. */
  readonly awayTurnTimeout?: Duration;
  /** If not 0, a person forfeits by missing this many turns in a row, or by losing their seat. */
  readonly forfeitAfter: number;
  /** Whether the game waits for StartGame or `start_time` even when it is full. */
  readonly hold: boolean;
  /** The time of the last event. */
  readonly updateTime?: Timestamp;
}

/** The first event of every game. */
export interface GameCreated {
  /** The view to start from. It has no `you`, which a later SeatChanged brings. */
  readonly game: Game;
}

/**
 * Sets `status` and `end_reason`, and clears `phase`, `turn`, `choices`, `interrupts` and `paused`. Streams end after
 * it. Only a rematch, a new credential or a new host can follow it.
 */
export interface GameEnded {
  /** Finished or aborted. */
  readonly status: GameStatus;
  /** Why the game ended. */
  readonly reason: EndReason;
}

/** All that is needed to play a game's finished deals again. */
export interface GameRecord {
  /** The format of this record: 1. */
  readonly formatVersion: number;
  /** The game that it came from. */
  readonly gameId: string;
  /** The name of the preset that the rules started from. */
  readonly preset: string;
  /** The rules in force, with every field set. */
  readonly rules: Rules;
  /** The names of those who began the game, by player number. */
  readonly names: readonly string[];
  /** How many deals the game was to have. */
  readonly dealCount: number;
  /** The finished deals, in order. */
  readonly deals: readonly RecordedDeal[];
  /** Whether the game's creator laid out any deal. */
  readonly scripted: boolean;
  /** Why the game ended, if it has. */
  readonly endReason: EndReason;
  /** When the game was created. */
  readonly createTime?: Timestamp;
  /** When it left the lobby, if it has. */
  readonly startTime?: Timestamp;
  /** When it ended, if it has. */
  readonly endTime?: Timestamp;
  /**
   * Everyone who held a seat: first those who began the game, by player number, then later holders in order of arrival.
   */
  readonly holders: readonly SeatHolder[];
  /** The deal in which the game was stopped. Only with `include_unfinished_deal`. */
  readonly unfinishedDeal?: RecordedDeal;
  /** The game's `place_points`. */
  readonly placePoints: readonly number[];
  /** The game's `target_points`. */
  readonly targetPoints: number;
  /** Pauses, new credentials, and the seats that a key changed in play, in order. */
  readonly incidents: readonly Incident[];
}

/**
 * Sets `status` to playing. Open seats are dropped, the players and `host` are renumbered, and `seating` is 1, 2, 3…
 */
export interface GameStarted {
  /** The number that each player had in the lobby, by new number. */
  readonly lobbyNumbers: readonly number[];
}

/** Whether a game is waiting, playing or over. */
export type GameStatus =
  /** Never sent. As a filter, any status. */
  | "GAME_STATUS_UNSPECIFIED"
  /** Some seat is still open, or the game has `hold`. */
  | "GAME_STATUS_WAITING"
  /** Cards are being played. */
  | "GAME_STATUS_PLAYING"
  /** Every deal has been played, or a player has reached `target_points`. */
  | "GAME_STATUS_FINISHED"
  /** Stopped early. Points count finished deals. */
  | "GAME_STATUS_ABORTED";

/** Names a game. */
export interface GetGameRequest {
  /** The game's id, in any letter case. */
  readonly gameId: string;
}

/** A game. */
export interface GetGameResponse {
  /** The game as the caller may see it. */
  readonly game: Game;
  /** The server's clock, which deadlines go by. */
  readonly serverTime: Timestamp;
  /** The `after_commit_id` that goes with `game.sequence`. */
  readonly commitId: string;
}

/** Names an invitation. */
export interface GetInviteRequest {
  /** A game's current invite code, in any letter case. Any other gets GAME_NOT_FOUND. */
  readonly inviteCode: string;
}

/** The game that an invitation is for. */
export interface GetInviteResponse {
  /** The game as a spectator sees it. If the game allows no spectators, only its settings, seats and results. */
  readonly game: Game;
}

/** One player's cards. */
export interface Hand {
  /** The cards, in any order. */
  readonly cards: readonly string[];
}

/** One player's cards. */
export interface HandInput {
  /** The cards, in any order. */
  readonly cards?: readonly string[];
}

/** Moves every player's won cards to their hand. */
export type HandsMerged = Readonly<Record<string, never>>;

/** Something other than a move that bears on a dispute. */
export interface Incident {
  /** When it happened. */
  readonly time?: Timestamp;
  /** The deal that was in play; 0 for the lobby. */
  readonly dealNumber: number;
  /** For a pause or its end, whether the game was paused by it. */
  readonly paused?: boolean;
  /** For a change to a seat, the seat. */
  readonly player: number;
  /** For a change to a seat, what happened. */
  readonly seatChange: SeatChange;
  /** Whether an API key did it. */
  readonly byKey: boolean;
  /** That key's name. Only with `include_external_ids`. */
  readonly key: string;
}

/** Asks for a seat's credential. */
export interface IssueCredentialRequest {
  /** The game's id. */
  readonly gameId: string;
  /** The seat. A player may send 0 for their own. */
  readonly player?: number;
  /**
   * Revokes the old credential and ends its streams. Everyone sees this as an event. It is implied when the host asks
   * for another player's credential.
   */
  readonly revokeOld?: boolean;
  /** Makes a retry safe: a repeat takes effect once. 16 to 128 random characters, to be kept as secret as a token. */
  readonly requestId?: string;
}

/** A seat's credential. */
export interface IssueCredentialResponse {
  /** The credential. */
  readonly credential: Credential;
  /** The current host token, if the seat is the host's. */
  readonly hostToken: string;
}

/** Asks for a seat. */
export interface JoinGameRequest {
  /** The game's id. */
  readonly gameId: string;
  /** The game's invite code, in any letter case. The host needs none. */
  readonly inviteCode?: string;
  /**
   * The person's name: 1 to 64 characters. A user or guest who is coming back keeps their name and metadata if they
   * send none.
   */
  readonly name?: string;
  /** The seat to take, or 0 for the first open one. Taking a bot's seat needs `allow_late_join`, or an API key. */
  readonly player?: number;
  /** The platform's own id for this person, up to 255 characters. Needs an API key. */
  readonly externalId?: string;
  /** Makes a retry safe: a repeat takes effect once. 16 to 128 random characters, to be kept as secret as a token. */
  readonly requestId?: string;
  /** Notes that everyone sees, such as an avatar: up to 1 KiB of keys and values, in UTF-8. */
  readonly metadata?: Readonly<Record<string, string>>;
}

/** The seat taken. */
export interface JoinGameResponse {
  /** The game as the new player sees it. A newcomer's view has no `you` until the next deal. */
  readonly game: Game;
  /** The new player's credential. A key without the scope `cards` gets none for a person who was seated already. */
  readonly credential: Credential;
}

/** Who leads first when there are titles. */
export type LaterLead =
  /** Not a valid choice. */
  | "LATER_LEAD_UNSPECIFIED"
  /** The president. */
  | "LATER_LEAD_PRESIDENT"
  /** The player who came last. */
  | "LATER_LEAD_LAST"
  /** The holder of `lead_card`. */
  | "LATER_LEAD_LEAD_CARD";

/** Gives up a seat. */
export interface LeaveGameRequest {
  /** The game's id. */
  readonly gameId: string;
  /** Makes a retry safe: a repeat takes effect once. 16 to 128 random characters, to be kept as secret as a token. */
  readonly requestId?: string;
  /** For cancelling a search: if the game has started, the call gets GAME_ALREADY_STARTED and changes nothing. */
  readonly onlyIfWaiting?: boolean;
}

/** The game after the caller has left. */
export interface LeaveGameResponse {
  /** The game as the caller sees it now. Unset if they may no longer watch it. */
  readonly game?: Game;
}

/** Asks for a page of events. */
export interface ListEventsRequest {
  /** The game's id. */
  readonly gameId: string;
  /**
   * Starts with the events after this one. The default is 0, for all. A value beyond the last event gets
   * CURSOR_EXPIRED.
   */
  readonly afterSequence?: number;
  /** The most events to return. The default is 200, and more than 1000 counts as 1000. */
  readonly pageSize?: number;
  /** How long to wait if there is no such event yet, such as "20s". More than a minute counts as a minute. */
  readonly wait?: Duration;
  /** Adds `game` to a page that brings the client up to date. */
  readonly includeGame?: boolean;
  /**
   * The `commit_id` that came with event `after_sequence`. If the server has lost that event, the call gets
   * CURSOR_EXPIRED.
   */
  readonly afterCommitId?: string;
}

/** A page of events. */
export interface ListEventsResponse {
  /** The events, in order, as the caller may see them. */
  readonly events: readonly Event[];
  /** Whether later events exist already. */
  readonly hasMore: boolean;
  /** The view after those events. With `include_game`, unless `has_more`. */
  readonly game?: Game;
  /** The `after_commit_id` that goes with the last event, or with `after_sequence` if the page is empty. */
  readonly commitId: string;
}

/** Asks for a page of games. A game must match every filter that is set. */
export interface ListGamesRequest {
  /** Only games with this status. */
  readonly status?: GameStatus;
  /** Only games with this label, written "key=value". */
  readonly label?: string;
  /** Only games in which this person has a seat, is promised one, or began in one. */
  readonly externalId?: string;
  /** The most games to return. The default is 50, and more than 200 counts as 200. */
  readonly pageSize?: number;
  /** The last page's `next_page_token`. The filters must be the same as for that page. */
  readonly pageToken?: string;
  /** Only games that have had no event for this long, such as "600s". */
  readonly idleFor?: Duration;
}

/** A page of games. */
export interface ListGamesResponse {
  /** The games, with no hands. A page may be short without being the last. */
  readonly games: readonly Game[];
  /** Fetches the next page. Empty on the last. */
  readonly nextPageToken: string;
}

/** Asks for a page of the caller's games. */
export interface ListMyGamesRequest {
  /** Only games with this status. */
  readonly status?: GameStatus;
  /** Only games in which it is the caller's turn. */
  readonly myTurn?: boolean;
  /** The most games to return. The default is 50, and more than 200 counts as 200. */
  readonly pageSize?: number;
  /** The last page's `next_page_token`. The filters must be the same as for that page. */
  readonly pageToken?: string;
  /** Adds `lost_seats`. */
  readonly includeLostSeats?: boolean;
}

/** A page of the caller's games. */
export interface ListMyGamesResponse {
  /** The games, each as the caller sees it. A page may be short without being the last. */
  readonly games: readonly Game[];
  /** Fetches the next page. Empty on the last. */
  readonly nextPageToken: string;
  /** Of the 20 newest games that the caller has been in, those in which they have no seat now. No filter applies. */
  readonly lostSeats: readonly LostSeat[];
}

/** Asks for a page of games to join. */
export interface ListOpenGamesRequest {
  /** Only games of this preset, in any letter case. */
  readonly preset?: string;
  /** The most games to return. The default is 50, and more than 200 counts as 200. */
  readonly pageSize?: number;
  /** The last page's `next_page_token`. The filters must be the same as for that page. */
  readonly pageToken?: string;
}

/** A page of games to join. */
export interface ListOpenGamesResponse {
  /** The games, as a spectator sees them. A page may be short without being the last. */
  readonly games: readonly Game[];
  /** Fetches the next page. Empty on the last. */
  readonly nextPageToken: string;
}

/** Asks for the presets. */
export type ListPresetsRequest = Readonly<Record<string, never>>;

/** The presets, and the options that they set. */
export interface ListPresetsResponse {
  /** Every preset, the default first. */
  readonly presets: readonly Preset[];
  /** Every option of `Rules`. */
  readonly options: readonly RuleOption[];
}

/** Asks for the queues. */
export type ListQueuesRequest = Readonly<Record<string, never>>;

/** The queues. */
export interface ListQueuesResponse {
  /** Every queue, in the operator's order. */
  readonly queues: readonly Queue[];
}

/** A seat that a person had, or was promised. */
export interface LostSeat {
  /** The game's id. */
  readonly gameId: string;
  /** The game's preset. */
  readonly preset: string;
  /** The seat. */
  readonly player: number;
  /** Why they no longer have it. */
  readonly cause: SeatLoss;
}

/** Makes a move. */
export interface MakeMoveRequest {
  /** The game's id. */
  readonly gameId: string;
  /** The turn that this move answers: `turn.number`. Required. */
  readonly turnNumber: number;
  /** The move. Required. */
  readonly move: MoveInput;
}

/** The game after a move. */
export interface MakeMoveResponse {
  /** The game as the player sees it. */
  readonly game: Game;
}

/**
 * A player's answer to a turn.
 *
 * A card is rank then suit: "3C", "10H", "QS", "AD", or "JK" for a joker. Requests may also spell cards as people type
 * them ("10h", "TH", "♥10", "joker").
 */
export interface Move {
  /** What the move does. */
  readonly action: MoveAction;
  /** The cards played, given or discarded, in any order. */
  readonly cards: readonly string[];
  /** The cards that its jokers stand for. It matters only for runs and suit locks; copy it from the choice. */
  readonly jokerAs: readonly string[];
  /** For a draw, the positions to take in the donor's shuffled hand, from 0. */
  readonly positions: readonly number[];
}

/** What a move does. */
export type MoveAction =
  /** Not a valid choice. */
  | "MOVE_ACTION_UNSPECIFIED"
  /** Put cards on the table. */
  | "MOVE_ACTION_PLAY"
  /** Let the turn go by. */
  | "MOVE_ACTION_PASS"
  /** Hand cards to another player: in the exchange, or under `seven_gives`. */
  | "MOVE_ACTION_GIVE"
  /** Take unseen cards from another player, in the blind draw. */
  | "MOVE_ACTION_DRAW"
  /** Put cards out of the deal, face up, under `ten_discards`. */
  | "MOVE_ACTION_DISCARD";

/**
 * A player's answer to a turn.
 *
 * A card is rank then suit: "3C", "10H", "QS", "AD", or "JK" for a joker. Requests may also spell cards as people type
 * them ("10h", "TH", "♥10", "joker").
 */
export interface MoveInput {
  /** What the move does. */
  readonly action?: MoveAction;
  /** The cards played, given or discarded, in any order. */
  readonly cards?: readonly string[];
  /** The cards that its jokers stand for. It matters only for runs and suit locks; copy it from the choice. */
  readonly jokerAs?: readonly string[];
  /** For a draw, the positions to take in the donor's shuffled hand, from 0. */
  readonly positions?: readonly number[];
}

/** The answer to a move. */
export interface MoveStatus {
  /** The turn that the move named. */
  readonly turnNumber: number;
  /** The error that MakeMove would give, or OK. */
  readonly status: Status;
}

/** A seat in a new game: a person (`name`), a `bot`, or neither for an open seat. */
export interface NewPlayer {
  /** The person's or bot's name: 1 to 64 characters. */
  readonly name: string;
  /** The platform's own id for this person, up to 255 characters. Needs an API key. */
  readonly externalId: string;
  /** Makes the seat a bot of this level. */
  readonly bot: BotLevel;
  /** Notes that everyone sees, such as an avatar: up to 1 KiB of keys and values, in UTF-8. */
  readonly metadata: Readonly<Record<string, string>>;
}

/** A seat in a new game: a person (`name`), a `bot`, or neither for an open seat. */
export interface NewPlayerInput {
  /** The person's or bot's name: 1 to 64 characters. */
  readonly name?: string;
  /** The platform's own id for this person, up to 255 characters. Needs an API key. */
  readonly externalId?: string;
  /** Makes the seat a bot of this level. */
  readonly bot?: BotLevel;
  /** Notes that everyone sees, such as an avatar: up to 1 KiB of keys and values, in UTF-8. */
  readonly metadata?: Readonly<Record<string, string>>;
}

/** A person who has joined a game in play, and watches until the next deal. */
export interface Newcomer {
  /** The name to show. It is a user's text: never treat it as markup. */
  readonly name: string;
  /** The app's own notes on the person. They are a user's text too. */
  readonly metadata: Readonly<Record<string, string>>;
  /** As in Player. */
  readonly personId: string;
}

/** The type of an option's value. */
export type OptionKind =
  /** Never sent. */
  | "OPTION_KIND_UNSPECIFIED"
  /** True or false. */
  | "OPTION_KIND_SWITCH"
  /** 0, or from `min` to `max`. */
  | "OPTION_KIND_NUMBER"
  /** One of `values`, which are the names of an enum. */
  | "OPTION_KIND_ENUM"
  /** One of `values`, which are cards or ranks. The first is empty, for none. */
  | "OPTION_KIND_TEXT";

/** Sets `start_time`, and clears `party_size` and `invite_code`. */
export interface PartyGathered {
  /** When bots take the seats that are still open. */
  readonly startTime?: Timestamp;
}

/** Sets a player's `passed`. */
export interface Passed {
  /** Who passed. */
  readonly player: number;
  /** Whether the server made this move for a person who was away, out of time or, with `auto_pass`, had no play. */
  readonly automatic: boolean;
}

/** Sets `paused` and `turn.deadline`. */
export interface PauseChanged {
  /** Whether the game is paused now. */
  readonly paused: boolean;
  /** On resuming a game with a clock, the turn's new deadline. */
  readonly deadline?: Timestamp;
}

/** The parts of a deal. */
export type Phase =
  /** No deal is being played. */
  | "PHASE_UNSPECIFIED"
  /** Players win cards in tricks, one card each. */
  | "PHASE_COLLECT"
  /** Players who tied in a collecting trick play on for the pile. */
  | "PHASE_CONTEST"
  /** Players who won no cards, or hold none, draw blind from the others. See `blind_draw`. */
  | "PHASE_DRAW"
  /** The best and the worst placed of the last deal trade cards. */
  | "PHASE_EXCHANGE"
  /** Players race to get rid of their cards. */
  | "PHASE_SHED";

/** Sets `phase`. */
export interface PhaseStarted {
  /** The part of the deal that began. */
  readonly phase: Phase;
}

/** Turns the cards on the table into won cards. Clears the table and `contenders`. */
export interface PileWon {
  /** Who got which cards: one share, unless the pile was split. */
  readonly shares: readonly Share[];
}

/** Cards put on the table together. */
export interface Play {
  /** Whose play it is. */
  readonly player: number;
  /** The cards. */
  readonly cards: readonly string[];
  /** The cards that its jokers stand for, where that matters. */
  readonly jokerAs: readonly string[];
  /** The round of the contest that it belongs to, from 1; 0 outside a contest. */
  readonly contestRound: number;
  /** Whether the card was turned up from the stock, not played from the hand. */
  readonly fromStock: boolean;
}

/** One message from a player. */
export interface PlayGameRequest {
  /** Opens the stream. On a WebSocket, its `game_id` may be left out. */
  readonly watch?: WatchGameRequest;
  /** Makes a move. */
  readonly move?: TurnMoveInput;
  /** Sends a signal. */
  readonly signal?: SignalInput;
  /**
   * The credential, in place of the `Authorization` header, which a browser's WebSocket cannot send. It is read only in
   * the first message.
   */
  readonly token?: string;
}

/** One message to a player. Without `confirm_moves`, an accepted move is answered only by its events. */
export interface PlayGameResponse {
  /** The next events, in order. */
  readonly events: readonly Event[];
  /**
   * The view after those events: at the start of a stream with no cursor, with `reset`, with `include_game`, and for a
   * user, guest or late joiner whenever a seat changes, since it may be theirs.
   */
  readonly game?: Game;
  /** Marks a message with no events, sent after 15 s of quiet. */
  readonly heartbeat: boolean;
  /** The events that the client has are not this game's history. Drop them, and go on from `game`. */
  readonly reset: boolean;
  /** The answer to a move that was refused or repeated or, with `confirm_moves`, to any move. The stream stays open. */
  readonly moveStatus?: MoveStatus;
  /** Who has a stream open: at the start, and on each change. Only with `include_signals`. */
  readonly presence?: Presence;
  /** A player's signal. Only with `include_signals`. */
  readonly signal?: Signal;
  /** The server's clock, which deadlines go by. With the stream's first `game`, and with each heartbeat. */
  readonly serverTime?: Timestamp;
  /** The error that SendSignal would give, for a signal that was refused. The stream stays open. */
  readonly signalStatus?: Status;
  /** Set only in a WebSocket's last message: code 0 if the game is over, or else the error that ended the stream. */
  readonly end?: Status;
  /**
   * Names the stored change that made the last event, with `events` or `game`. To resume, send it as `after_commit_id`.
   */
  readonly commitId: string;
}

/** A seat, and what everyone can see of whoever is in it. */
export interface Player {
  /** The player's number. It never changes once the game has started. */
  readonly number: number;
  /** Who is in the seat. */
  readonly kind: PlayerKind;
  /** The name to show. It is a user's text: never treat it as markup. */
  readonly name: string;
  /** For a bot, how well it plays. */
  readonly bot: BotLevel;
  /**
   * Whether this person has turned autoplay on, or run out of time twice in a row. With `allow_autoplay`, a bot plays.
   */
  readonly away: boolean;
  /** Cards in hand. */
  readonly cardCount: number;
  /** Cards won while collecting, and not yet in hand. */
  readonly wonCount: number;
  /** Whether the player counts as having passed. */
  readonly passed: boolean;
  /** The place taken in this deal, from 1; 0 while still in. */
  readonly place: number;
  /** The title held from the last finished deal. */
  readonly title: Title;
  /** Points over all finished deals. */
  readonly points: number;
  /** The platform's own id for this person. Only with an API key. It stays if a bot takes over in mid-game. */
  readonly externalId: string;
  /** The app's own notes on the player, such as an avatar. They are a user's text: never treat them as markup. */
  readonly metadata: Readonly<Record<string, string>>;
  /**
   * The same for this person in every game, for an app's lists of muted and blocked people. Empty for a bot, and for a
   * player who has only a seat's token.
   */
  readonly personId: string;
  /** Who takes this bot's seat at the next deal, if anyone. */
  readonly newcomer?: Newcomer;
  /** Whether the seat's person has forfeited. */
  readonly forfeited: boolean;
}

/** Sets a player's `place`. */
export interface PlayerFinished {
  /** Who finished. */
  readonly player: number;
  /** Their place, from 1. */
  readonly place: number;
  /** How they came to finish. */
  readonly reason: Finish;
  /** If not 0, the player's whole hand, of this many cards, leaves the deal. */
  readonly discarded: number;
}

/** Who is in a seat. */
export type PlayerKind =
  /** Never sent. */
  | "PLAYER_KIND_UNSPECIFIED"
  /** Nobody yet. */
  | "PLAYER_KIND_OPEN"
  /** A person, or any other client with a token. */
  | "PLAYER_KIND_PERSON"
  /** One of the server's bots. */
  | "PLAYER_KIND_BOT";

/** Which players are connected. It is not part of the game, and has no sequence. */
export interface Presence {
  /**
   * The players who have a stream open, on any replica. A player is dropped within 3 s of closing their last stream.
   */
  readonly connected: readonly number[];
}

/** A named set of rules. */
export interface Preset {
  /** What to send as `preset`, such as "presidentin_koira". */
  readonly name: string;
  /** The game's name, to show to people. */
  readonly title: string;
  /** What sets this game apart, in a sentence or two. */
  readonly description: string;
  /** The fewest players. With a `hand_size`, every preset takes two. */
  readonly minPlayers: number;
  /** The most players. */
  readonly maxPlayers: number;
  /** Its options, all set. */
  readonly rules: Rules;
}

/** A quick match whose settings the operator has fixed. */
export interface Queue {
  /** What to send as QuickJoin's `queue`. */
  readonly name: string;
  /** The name to show. */
  readonly title: string;
  /** The number of seats at a table. */
  readonly players: number;
  /** The largest `party_size`. */
  readonly maxParty: number;
  /** How many entries of `avoid` count, from the first. */
  readonly maxAvoid?: number;
  /** The settings, with QuickJoin's defaults filled in. It has `labels` only with an API key. */
  readonly game?: CreateGameRequest;
  /** How many people are waiting at its tables. */
  readonly waiting: number;
}

/** Asks for a seat among strangers. */
export interface QuickJoinRequest {
  /** The person's name: 1 to 64 characters. */
  readonly name?: string;
  /** Notes that everyone sees, such as an avatar: up to 1 KiB of keys and values, in UTF-8. */
  readonly metadata?: Readonly<Record<string, string>>;
  /**
   * Only callers who name the same pool, such as a region, are matched. Up to 128 characters. Anyone can name any pool.
   */
  readonly pool?: string;
  /**
   * The game to play: open seats and bots, with no scripted deals, `listed`, `hold` or `allow_late_join`. Here the
   * defaults are four open seats, a `start_after` of 10 s, a `turn_timeout` of 30 s, a rematch by consent and
   * `end_when_abandoned`.
   */
  readonly game?: CreateGameRequest;
  /** Makes a retry safe: a repeat takes effect once. 16 to 128 random characters, to be kept as secret as a token. */
  readonly requestId?: string;
  /** The platform's own id for this person, up to 255 characters. Needs an API key. */
  readonly externalId?: string;
  /** The name of one of the operator's queues, in place of `pool` and `game`. */
  readonly queue?: string;
  /**
   * Opens a table with this many seats held for the caller and their friends, who join with the answer's `invite_code`.
   * At most half the seats, or the queue's `max_party`. The table ends if the party is not whole in five minutes.
   */
  readonly partySize?: number;
  /** Up to 200 `person_id`s of people whom the caller is not to be seated with. */
  readonly avoid?: readonly string[];
}

/** The seat found. */
export interface QuickJoinResponse {
  /** The game as the new player sees it. It has no host. */
  readonly game: Game;
  /** The new player's credential. A key without the scope `cards` gets none for a person who was seated already. */
  readonly credential: Credential;
  /** Lets friends take the seats that are held for a party, until it is whole. */
  readonly inviteCode: string;
}

/** The order of ranks, from low to high. */
export type RankOrder =
  /** Not a valid choice. */
  | "RANK_ORDER_UNSPECIFIED"
  /** Three up to ace, then two. */
  | "RANK_ORDER_TWO_HIGH"
  /** Two up to ace. */
  | "RANK_ORDER_ACE_HIGH";

/** Sets `reversed`. */
export interface RankOrderReversed {
  /** Whether lower ranks now beat higher ones. */
  readonly reversed: boolean;
}

/** Asks for the next entries. */
export interface ReadFeedRequest {
  /**
   * The last page's `cursor`, or empty for the oldest entry. Entries last seven days; a cursor that would skip some
   * gets CURSOR_EXPIRED.
   */
  readonly cursor?: string;
  /** The most entries to return. The default is 100, and more than 1000 counts as 1000. */
  readonly pageSize?: number;
  /** How long to wait if there is no new entry, such as "20s". More than a minute counts as a minute. */
  readonly wait?: Duration;
  /** Adds notices: changes of seats, reports, and people who erased themselves. */
  readonly includeNotices?: boolean;
}

/** A page of the feed. */
export interface ReadFeedResponse {
  /** The entries. Only an empty page means that the reader is up to date. */
  readonly entries: readonly FeedEntry[];
  /** The `cursor` for the next call. Store it in the same transaction as the effects of these entries. */
  readonly cursor: string;
}

/** One deal. */
export interface RecordedDeal {
  /** Who dealt. */
  readonly dealer: number;
  /** The hands as dealt, by player number. */
  readonly hands: readonly Hand[];
  /** The stock as dealt, top card first. */
  readonly stock: readonly string[];
  /** Every move, in order. */
  readonly moves: readonly RecordedMove[];
  /** The players, from first place to last. Empty for an unfinished deal. */
  readonly finishOrder: readonly number[];
}

/** One move, with the outcome of a blind draw. */
export interface RecordedMove {
  /** Who moved. */
  readonly player: number;
  /** The move. */
  readonly move: Move;
  /** For a blind draw, the cards that came up. */
  readonly drawnCards: readonly string[];
  /** Whether the server made this move for a person who was away, out of time or, with `auto_pass`, had no play. */
  readonly automatic: boolean;
  /** Who held the seat: a position in `holders`, from 1. It is 0 in a record that has no `holders`. */
  readonly holder: number;
  /** When the move was made. */
  readonly time?: Timestamp;
  /** For a move that was made when time ran out, whether the person had a stream open. */
  readonly connected?: boolean;
}

/** What Rematch does. */
export type Rematch =
  /** As REMATCH_AT_ONCE. */
  | "REMATCH_UNSPECIFIED"
  /** The first call seats everyone, and starts the next game. */
  | "REMATCH_AT_ONCE"
  /**
   * Each call seats its caller. The next game starts when all have accepted or declined, or else after 30 s or one
   * `turn_timeout`, whichever is longer. Bots take the other seats, until their players come.
   */
  | "REMATCH_BY_CONSENT"
  /** Rematch is refused. */
  | "REMATCH_OFF";

/** Sets `next_game_id`. */
export interface RematchCreated {
  /** The new game. Empty if the offer is withdrawn. */
  readonly nextGameId: string;
}

/** Asks to play again. */
export interface RematchRequest {
  /** The id of the game that is over. */
  readonly gameId: string;
  /** Optional: a rematch is safe to retry without a request id. 16 to 128 random characters. */
  readonly requestId?: string;
}

/** The rematch. */
export interface RematchResponse {
  /** The new game, as the player sees it. */
  readonly game: Game;
  /** The player's credential for the new game. */
  readonly credential: Credential;
}

/** One player's report of another. */
export interface Report {
  /** What the other did. */
  readonly reason: ReportReason;
  /** The sender's seat. */
  readonly player: number;
  /** The sender's id. */
  readonly externalId: string;
}

/** Reports a person. */
export interface ReportPlayerRequest {
  /** The game's id. */
  readonly gameId: string;
  /** The person's seat. If they have left it to a bot, the report is still about them. */
  readonly player?: number;
  /** What they did. The default is REPORT_REASON_OTHER. */
  readonly reason?: ReportReason;
  /** Optional: this call is safe to retry without a request id. 16 to 128 random characters. */
  readonly requestId?: string;
}

/** The report is in the platform's feed. */
export type ReportPlayerResponse = Readonly<Record<string, never>>;

/** Why a player reports another. */
export type ReportReason =
  /** As REPORT_REASON_OTHER. */
  | "REPORT_REASON_UNSPECIFIED"
  /** Insults, threats or spam in signals. */
  | "REPORT_REASON_ABUSE"
  /** An offensive name or avatar. */
  | "REPORT_REASON_OFFENSIVE_NAME"
  /** Cheating, such as playing as a team. */
  | "REPORT_REASON_CHEATING"
  /** Holding up the game on purpose. */
  | "REPORT_REASON_STALLING"
  /** Anything else. */
  | "REPORT_REASON_OTHER";

/** For how long a set of four or more reverses the order of ranks. */
export type Revolution =
  /** Not a valid choice. */
  | "REVOLUTION_UNSPECIFIED"
  /** The order is never reversed. */
  | "REVOLUTION_OFF"
  /** Until the trick ends. */
  | "REVOLUTION_TRICK"
  /** Until the deal ends, or another such set turns it back. */
  | "REVOLUTION_DEAL";

/** One field of `Rules` and what it takes, for building a form. */
export interface RuleOption {
  /** The field's name, such as "hand_size". */
  readonly name: string;
  /** Its name in JSON, such as "handSize". */
  readonly jsonName: string;
  /** The type of its value. */
  readonly kind: OptionKind;
  /** For a number, the lowest value besides 0, which is always allowed. */
  readonly min: number;
  /** For a number, the highest value. */
  readonly max: number;
  /** For an enum or a text, every value, as JSON has it. */
  readonly values: readonly string[];
}

/** The options of a game. In a request, each field that is set overrides the preset; in a response, all are set. */
export interface Rules {
  /** How many decks: 1 or 2. With 0, one deck for up to seven players, and two for eight or more. */
  readonly decks: number;
  /** Jokers in each deck, 0 to 2. */
  readonly jokers: number;
  /** Which rank is highest. */
  readonly rankOrder: RankOrder;
  /** Whether players win their cards in tricks before they shed them. Six players at most. */
  readonly collectPhase: boolean;
  /** Who draws blind from the others after collecting. */
  readonly blindDraw: BlindDraw;
  /** The card whose holder leads, such as "3C", or empty for the player next to the dealer. */
  readonly leadCard: string;
  /** Whether a leader chosen by `lead_card` must include it in the first play. */
  readonly mustPlayLeadCard: boolean;
  /** Who leads first when the last deal left titles. */
  readonly laterLead: LaterLead;
  /** How many cards a follower plays. */
  readonly followCount: FollowCount;
  /** Whether a player who passes is out of the trick. */
  readonly passLocks: boolean;
  /** Whether the highest rank ends the trick at once, unless the order is reversed. */
  readonly topRankClears: boolean;
  /** The largest set, which ends the trick at once: 2 to 12, or 0 for no limit. */
  readonly setLimit: number;
  /** Whether a single two may be played on anything, and ends the trick. */
  readonly twoClears: boolean;
  /** For how long a set of four or more reverses the order of ranks. */
  readonly revolution: Revolution;
  /** Cards that the last player and the president trade, 0 to 3. */
  readonly exchangeCount: number;
  /** Cards that the second-to-last and the second trade, 0 to 2. */
  readonly viceExchangeCount: number;
  /** Whether second and second-to-last place carry titles. */
  readonly viceTitles: boolean;
  /** Whether players sit in order of place after each deal. */
  readonly reseat: boolean;
  /** Wins in a row after which all titles go: 2 to 100, or 0 for never. */
  readonly titleResetStreak: number;
  /** Whether a follower may match the rank on the table. */
  readonly followRank: FollowRank;
  /** Whether jokers may form a set of their own, which outranks every other. */
  readonly loneJokers: boolean;
  /** Whether the maker of the top play also gets a turn before the trick ends. */
  readonly mayTopOwn: boolean;
  /** Whether three or more cards of a suit in sequence may be played. Needs FOLLOW_COUNT_EXACT and one deck. */
  readonly runs: boolean;
  /** Whether two plays in a row of the same suits bind the trick to them. Needs FOLLOW_COUNT_EXACT and one deck. */
  readonly suitLock: boolean;
  /** Whether a set of eights, or a run through the eight, ends the trick. */
  readonly eightClears: boolean;
  /** Whether the three of spades may be played on a single joker, and ends the trick. */
  readonly spadeThreeBeatsJoker: boolean;
  /** Whether each set of jacks flips the order of ranks for the rest of the trick. */
  readonly jackReverses: boolean;
  /** Whether four or more cards of one rank on top of the table end the trick. */
  readonly fourOnTableClears: boolean;
  /** Whether going out on a joker or on the strongest rank takes the worst free place. */
  readonly foulFinish: boolean;
  /** Whether the president takes the worst free place when someone else comes first. */
  readonly presidentFalls: boolean;
  /**
   * Cards dealt to each player, or 0 for the whole deck. The rest stay out of the deal, unseen. Setting it allows a
   * game of two players, and rules out `collect_phase`.
   */
  readonly handSize: number;
  /** When a player may add the natural cards that make four of the rank on top. Needs `four_on_table_clears`. */
  readonly completion: Completion;
  /** Which cards the winners give back in the exchange. */
  readonly exchangeReturn: ExchangeReturn;
  /** A rank, such as "5" or "J", or empty. Each card in a set of it skips one player. */
  readonly skipRank: string;
  /** Whether the maker of a set of sevens gives as many cards to the next player. */
  readonly sevenGives: boolean;
  /** Whether the maker of a set of tens discards as many cards. */
  readonly tenDiscards: boolean;
}

/** The options of a game. In a request, each field that is set overrides the preset; in a response, all are set. */
export interface RulesInput {
  /** How many decks: 1 or 2. With 0, one deck for up to seven players, and two for eight or more. */
  readonly decks?: number;
  /** Jokers in each deck, 0 to 2. */
  readonly jokers?: number;
  /** Which rank is highest. */
  readonly rankOrder?: RankOrder;
  /** Whether players win their cards in tricks before they shed them. Six players at most. */
  readonly collectPhase?: boolean;
  /** Who draws blind from the others after collecting. */
  readonly blindDraw?: BlindDraw;
  /** The card whose holder leads, such as "3C", or empty for the player next to the dealer. */
  readonly leadCard?: string;
  /** Whether a leader chosen by `lead_card` must include it in the first play. */
  readonly mustPlayLeadCard?: boolean;
  /** Who leads first when the last deal left titles. */
  readonly laterLead?: LaterLead;
  /** How many cards a follower plays. */
  readonly followCount?: FollowCount;
  /** Whether a player who passes is out of the trick. */
  readonly passLocks?: boolean;
  /** Whether the highest rank ends the trick at once, unless the order is reversed. */
  readonly topRankClears?: boolean;
  /** The largest set, which ends the trick at once: 2 to 12, or 0 for no limit. */
  readonly setLimit?: number;
  /** Whether a single two may be played on anything, and ends the trick. */
  readonly twoClears?: boolean;
  /** For how long a set of four or more reverses the order of ranks. */
  readonly revolution?: Revolution;
  /** Cards that the last player and the president trade, 0 to 3. */
  readonly exchangeCount?: number;
  /** Cards that the second-to-last and the second trade, 0 to 2. */
  readonly viceExchangeCount?: number;
  /** Whether second and second-to-last place carry titles. */
  readonly viceTitles?: boolean;
  /** Whether players sit in order of place after each deal. */
  readonly reseat?: boolean;
  /** Wins in a row after which all titles go: 2 to 100, or 0 for never. */
  readonly titleResetStreak?: number;
  /** Whether a follower may match the rank on the table. */
  readonly followRank?: FollowRank;
  /** Whether jokers may form a set of their own, which outranks every other. */
  readonly loneJokers?: boolean;
  /** Whether the maker of the top play also gets a turn before the trick ends. */
  readonly mayTopOwn?: boolean;
  /** Whether three or more cards of a suit in sequence may be played. Needs FOLLOW_COUNT_EXACT and one deck. */
  readonly runs?: boolean;
  /** Whether two plays in a row of the same suits bind the trick to them. Needs FOLLOW_COUNT_EXACT and one deck. */
  readonly suitLock?: boolean;
  /** Whether a set of eights, or a run through the eight, ends the trick. */
  readonly eightClears?: boolean;
  /** Whether the three of spades may be played on a single joker, and ends the trick. */
  readonly spadeThreeBeatsJoker?: boolean;
  /** Whether each set of jacks flips the order of ranks for the rest of the trick. */
  readonly jackReverses?: boolean;
  /** Whether four or more cards of one rank on top of the table end the trick. */
  readonly fourOnTableClears?: boolean;
  /** Whether going out on a joker or on the strongest rank takes the worst free place. */
  readonly foulFinish?: boolean;
  /** Whether the president takes the worst free place when someone else comes first. */
  readonly presidentFalls?: boolean;
  /**
   * Cards dealt to each player, or 0 for the whole deck. The rest stay out of the deal, unseen. Setting it allows a
   * game of two players, and rules out `collect_phase`.
   */
  readonly handSize?: number;
  /** When a player may add the natural cards that make four of the rank on top. Needs `four_on_table_clears`. */
  readonly completion?: Completion;
  /** Which cards the winners give back in the exchange. */
  readonly exchangeReturn?: ExchangeReturn;
  /** A rank, such as "5" or "J", or empty. Each card in a set of it skips one player. */
  readonly skipRank?: string;
  /** Whether the maker of a set of sevens gives as many cards to the next player. */
  readonly sevenGives?: boolean;
  /** Whether the maker of a set of tens discards as many cards. */
  readonly tenDiscards?: boolean;
}

/** Cards laid out in advance, in place of a shuffle. It may use only part of the deck. */
export interface ScriptedDeal {
  /** Who deals. With 0, the highest number deals the first deal, and later deals follow the rules. */
  readonly dealer: number;
  /** A hand for each player, by number. None may be empty; with a stock, each holds three cards. */
  readonly hands: readonly Hand[];
  /** The stock, top card first. Only with `collect_phase`. */
  readonly stock: readonly string[];
}

/** Cards laid out in advance, in place of a shuffle. It may use only part of the deck. */
export interface ScriptedDealInput {
  /** Who deals. With 0, the highest number deals the first deal, and later deals follow the rules. */
  readonly dealer?: number;
  /** A hand for each player, by number. None may be empty; with a stock, each holds three cards. */
  readonly hands?: readonly HandInput[];
  /** The stock, top card first. Only with `collect_phase`. */
  readonly stock?: readonly string[];
}

/** Asks for a bot in a seat. */
export interface SeatBotRequest {
  /** The game's id. */
  readonly gameId: string;
  /** The seat, or 0 for the first open one. */
  readonly player?: number;
  /** The bot's level. The default is BOT_LEVEL_HEURISTIC. */
  readonly bot?: BotLevel;
  /** Makes a retry safe: a repeat takes effect once. 16 to 128 random characters, to be kept as secret as a token. */
  readonly requestId?: string;
  /** If set, the call gets SEAT_TAKEN unless the seat's player or newcomer has this name: it may have changed hands. */
  readonly expectedName?: string;
  /** In a lobby, opens the seat `player` instead: its person is removed, or its bot leaves. A rematch refuses this. */
  readonly leaveOpen?: boolean;
}

/** The game with its new bot. */
export interface SeatBotResponse {
  /**
   * The game as the host sees it, with the current invite code. A host who removed themself gets a spectator's view.
   */
  readonly game: Game;
}

/** What changed a seat. */
export type SeatChange =
  /** Never sent. */
  | "SEAT_CHANGE_UNSPECIFIED"
  /** A person took the seat: an open one, or a bot's. */
  | "SEAT_CHANGE_JOINED"
  /** The person left, or the host took a bot out of a lobby. */
  | "SEAT_CHANGE_LEFT"
  /** The host put a bot in an open seat, or in place of another bot. */
  | "SEAT_CHANGE_BOT_SEATED"
  /** The person was removed, banned or erased, or forfeited by missing turns. A bot took the seat, or it opened. */
  | "SEAT_CHANGE_REMOVED"
  /** The person turned autoplay on, or ran out of time twice in a row. */
  | "SEAT_CHANGE_WENT_AWAY"
  /** The person turned autoplay off, or moved. */
  | "SEAT_CHANGE_CAME_BACK"
  /** The person replaced their own credential. */
  | "SEAT_CHANGE_CREDENTIAL_RENEWED"
  /** The host took a new credential for this seat, and so can see its cards. The old one is revoked. */
  | "SEAT_CHANGE_CREDENTIAL_ISSUED_BY_HOST"
  /** A newcomer is to take the bot's seat at the next deal. */
  | "SEAT_CHANGE_PROMISED"
  /** The newcomer left, was removed, had closed their stream, or lost the seat to someone who took it at once. */
  | "SEAT_CHANGE_PROMISE_ENDED"
  /** The person became the host, in place of one who had no seat. */
  | "SEAT_CHANGE_BECAME_HOST"
  /** The person had gone out when they lost the seat, but the game went on to another deal, so they forfeit. */
  | "SEAT_CHANGE_FORFEITED"
  /** A key asked to seat the person again, and was given their credential, so it can see their cards. */
  | "SEAT_CHANGE_CREDENTIAL_SHOWN";

/**
 * Sets the game's `host`, and a player's `kind`, `name`, `bot`, `away`, `external_id`, `metadata`, `person_id`,
 * `newcomer` and `forfeited`.
 */
export interface SeatChanged {
  /** The seat. */
  readonly player: number;
  /** What brought the change about. */
  readonly change: SeatChange;
  /** Who is in the seat now. */
  readonly kind: PlayerKind;
  /** Their name. */
  readonly name: string;
  /** For a bot, how well it plays. */
  readonly bot: BotLevel;
  /** Whether this person is away. */
  readonly away: boolean;
  /** The platform's own id for this person. Only with an API key. */
  readonly externalId: string;
  /** The game's new invite code, if it was renewed. Only for the host. */
  readonly inviteCode: string;
  /** The app's own notes on whoever is in the seat now. */
  readonly metadata: Readonly<Record<string, string>>;
  /** Their `person_id`. */
  readonly personId: string;
  /** Who takes the seat at the next deal, if anyone. */
  readonly newcomer?: Newcomer;
  /** The game's `host` now. */
  readonly host: number;
  /** Whether the seat's person has forfeited. */
  readonly forfeited: boolean;
  /**
   * Whether this gave the viewer the seat that they have now. The view gains `you`, with no cards until the next deal.
   * In the middle of a deal, fetch the game instead.
   */
  readonly you: boolean;
}

/** One person's or bot's stay in a seat. */
export interface SeatHolder {
  /** The seat. */
  readonly player: number;
  /** Whether it is a person or a bot. */
  readonly kind: PlayerKind;
  /** Their name. */
  readonly name: string;
  /** For a bot, its level. */
  readonly bot: BotLevel;
  /** The platform's own id for this person. Only with `include_external_ids`. */
  readonly externalId: string;
  /** When the stay began. */
  readonly startTime?: Timestamp;
  /** When the next holder took over, if one has. */
  readonly endTime?: Timestamp;
  /** For a person, how the stay ended. */
  readonly departure: Departure;
  /** For a person, whether they forfeited. */
  readonly forfeited: boolean;
}

/** Why a person no longer has a seat. Only they are told. */
export type SeatLoss =
  /** The game is from a release that did not store the cause. */
  | "SEAT_LOSS_UNSPECIFIED"
  /** They left, or went to another quick match. */
  | "SEAT_LOSS_LEFT"
  /** The host or a key holder removed them. */
  | "SEAT_LOSS_REMOVED"
  /** They were banned. */
  | "SEAT_LOSS_BANNED"
  /** They forfeited by missing turns. */
  | "SEAT_LOSS_MISSED_TURNS"
  /** They had closed their stream, in a quick match that was waiting or when their promised seat came due. */
  | "SEAT_LOSS_DISCONNECTED"
  /** The seat that they were promised went to someone who took it at once. */
  | "SEAT_LOSS_TAKEN";

/** Sends a signal. */
export interface SendSignalRequest {
  /** The game's id. */
  readonly gameId: string;
  /** The app's own name for this kind of signal: 1 to 32 characters. */
  readonly kind?: string;
  /** Up to 280 characters. */
  readonly text?: string;
  /** Makes a prompt retry safe: a stream that has had the signal is not sent it again. 16 to 128 random characters. */
  readonly requestId?: string;
}

/** The signal was published. */
export type SendSignalResponse = Readonly<Record<string, never>>;

/** Turns autoplay on or off. */
export interface SetAutoplayRequest {
  /** The game's id. */
  readonly gameId: string;
  /** Whether a bot is to play for the caller. */
  readonly enabled?: boolean;
  /** Makes a retry safe: a repeat takes effect once. 16 to 128 random characters, to be kept as secret as a token. */
  readonly requestId?: string;
}

/** The game after the change. */
export interface SetAutoplayResponse {
  /** The game as the player sees it. */
  readonly game: Game;
}

/** Bans a person, or lifts their ban. */
export interface SetBannedRequest {
  /** The platform's own id for the person, a user's `sub`, or a guest's id. An id that no game has is no error. */
  readonly externalId?: string;
  /** Whether the person is to be banned. */
  readonly banned?: boolean;
  /** When the ban ends, which must be in the future. The default is never. */
  readonly until?: Timestamp;
  /** Optional: this call is safe to retry without a request id. 16 to 128 random characters. */
  readonly requestId?: string;
}

/** The ban is in force, or lifted. */
export type SetBannedResponse = Readonly<Record<string, never>>;

/** Pauses or resumes a game. */
export interface SetPausedRequest {
  /** The game's id. */
  readonly gameId: string;
  /** Whether the game is to be paused. */
  readonly paused?: boolean;
  /** Makes a retry safe: a repeat takes effect once. 16 to 128 random characters, to be kept as secret as a token. */
  readonly requestId?: string;
}

/** The game after the change. */
export interface SetPausedResponse {
  /** The game as the host sees it. */
  readonly game: Game;
}

/** One player's part of a pile. */
export interface Share {
  /** Who got the cards. */
  readonly player: number;
  /** The cards. */
  readonly cards: readonly string[];
}

/** An emote or a line of chat. It is not part of the game: it has no sequence, and is never stored. */
export interface Signal {
  /** Who sent it. The server sets this. */
  readonly player: number;
  /** The app's own name for this kind of signal: 1 to 32 characters. */
  readonly kind: string;
  /** Up to 280 characters. It is a user's text: never treat it as markup. */
  readonly text: string;
}

/** An emote or a line of chat. It is not part of the game: it has no sequence, and is never stored. */
export interface SignalInput {
  /** Who sent it. The server sets this. */
  readonly player?: number;
  /** The app's own name for this kind of signal: 1 to 32 characters. */
  readonly kind?: string;
  /** Up to 280 characters. It is a user's text: never treat it as markup. */
  readonly text?: string;
}

/** Asks to start now. */
export interface StartGameRequest {
  /** The game's id. */
  readonly gameId: string;
  /**
   * Fills the open seats with bots of this level. If unset, the open seats are dropped and the players are renumbered.
   * In a rematch by consent, bots always fill the open seats.
   */
  readonly bot?: BotLevel;
  /** Makes a retry safe: a repeat takes effect once. 16 to 128 random characters, to be kept as secret as a token. */
  readonly requestId?: string;
}

/** The started game. */
export interface StartGameResponse {
  /** The game as the host sees it. */
  readonly game: Game;
}

/** Moves the top card of the stock to a hand. */
export interface StockCardDrawn {
  /** Who drew. */
  readonly player: number;
  /** The card. Only for that player. */
  readonly card: string;
}

/** Asks for a hint. */
export interface SuggestMoveRequest {
  /** The game's id. */
  readonly gameId: string;
  /** The bot to ask. The default is BOT_LEVEL_HEURISTIC. */
  readonly bot?: BotLevel;
}

/** A hint, which can be sent to MakeMove as it is. */
export interface SuggestMoveResponse {
  /** The turn that the move answers. */
  readonly turnNumber: number;
  /** A legal move. */
  readonly move: Move;
}

/** Sets `locked_suits`. */
export interface SuitsLocked {
  /** The suits that the rest of the trick must have, of "C", "D", "H" and "S". */
  readonly suits: readonly string[];
}

/** What a place in the last deal is called. */
export type Title =
  /** No title. */
  | "TITLE_UNSPECIFIED"
  /** First place. */
  | "TITLE_PRESIDENT"
  /** Second place. */
  | "TITLE_VICE_PRESIDENT"
  /** Second-to-last place. */
  | "TITLE_VICE_LAST"
  /** Last place; in the Finnish game, the president's dog. */
  | "TITLE_LAST";

/** What ended a shedding trick. */
export type TrickEnd =
  /** Never sent. */
  | "TRICK_END_UNSPECIFIED"
  /** Nobody was left to play on the top play. */
  | "TRICK_END_ALL_PASSED"
  /** A set of `set_limit` cards. */
  | "TRICK_END_SET_LIMIT"
  /** The highest rank, under `top_rank_clears`. */
  | "TRICK_END_TOP_RANK"
  /** A single two, under `two_clears`. */
  | "TRICK_END_SINGLE_TWO"
  /** An eight, under `eight_clears`. */
  | "TRICK_END_EIGHT"
  /** The three of spades on a joker, under `spade_three_beats_joker`. */
  | "TRICK_END_SPADE_THREE"
  /** Four of a rank on top of the table, under `four_on_table_clears`. */
  | "TRICK_END_FOUR_ON_TABLE";

/** Clears the table, passes and `locked_suits`, and sets `reversed`. */
export interface TrickEnded {
  /** Who made the top play. */
  readonly winner: number;
  /** What ended the trick. */
  readonly reason: TrickEnd;
  /** Whether lower ranks beat higher ones in the next trick. */
  readonly reversed: boolean;
}

/** One player's turn to move. */
export interface Turn {
  /** What to send as `turn_number`. It counts from 1 through the whole game. */
  readonly number: number;
  /** Who is to move. */
  readonly player: number;
  /** When the server moves instead. Unset when there is no clock, and while the game is paused. */
  readonly deadline?: Timestamp;
  /** The player to draw from, or to give to. */
  readonly otherPlayer: number;
  /** For a draw, a gift or a discard, how many cards. */
  readonly count: number;
}

/** A move, and the turn that it answers. */
export interface TurnMoveInput {
  /** The turn: `turn.number`. Required. */
  readonly turnNumber: number;
  /** The move. Required. */
  readonly move: MoveInput;
}

/** Sets the `passed` of a player who did not get to move. */
export interface TurnSkipped {
  /** Who was skipped. */
  readonly player: number;
}

/** Sets `turn`, and the viewer's `choices` and `interrupts`. */
export interface TurnStarted {
  /** The new turn. */
  readonly turn: Turn;
  /** The legal moves. Only for the player on turn. */
  readonly choices: readonly Choice[];
  /** The viewer's own moves out of turn. */
  readonly interrupts: readonly Choice[];
}

/** Opens a stream. */
export interface WatchGameRequest {
  /** The game's id. */
  readonly gameId?: string;
  /** Starts with the events after this one; 0 for all. Without it, the stream starts with the current `game`. */
  readonly afterSequence?: number;
  /** Adds `game` to each message that brings the client up to date. */
  readonly includeGame?: boolean;
  /** Adds messages with `presence` and `signal`. */
  readonly includeSignals?: boolean;
  /** Keeps the stream open for five minutes after the game's end, for presence, signals and the rematch's id. */
  readonly stayAfterEnd?: boolean;
  /** In PlayGame, answers every move with a `move_status`. An accepted move's comes after its events. */
  readonly confirmMoves?: boolean;
  /**
   * The `commit_id` that came with event `after_sequence`. If the server has lost that event, the stream starts with
   * `reset`. Without it, a loss goes unnoticed once the game has made as many events again.
   */
  readonly afterCommitId?: string;
}

/** What a player sees that others do not. */
export interface You {
  /** The viewer's own number. */
  readonly player: number;
  /** The cards in hand, weakest first. */
  readonly hand: readonly string[];
  /** Cards won while collecting, which cannot be played yet. */
  readonly wonCards: readonly string[];
  /** Exactly the legal moves, weakest first and the pass last. Empty off turn. */
  readonly choices: readonly Choice[];
  /**
   * Exactly the moves that may be made out of turn, under COMPLETION_ANY_TIME. Send one with the current `turn.number`.
   */
  readonly interrupts: readonly Choice[];
}

/** The server's stable name for an error. */
export type Reason =
  | "ALREADY_PLAYING"
  | "BAD_CREDENTIAL"
  | "BAD_JOKER_AS"
  | "BAD_POSITION"
  | "BANNED"
  | "CARD_NOT_HELD"
  | "CREDENTIAL_EXPIRED"
  | "CURSOR_EXPIRED"
  | "GAME_ALREADY_STARTED"
  | "GAME_CORRUPT"
  | "GAME_FULL"
  | "GAME_NOT_FOUND"
  | "GAME_NOT_OVER"
  | "GAME_NOT_PLAYING"
  | "GAME_PAUSED"
  | "INTERNAL"
  | "INVALID_CURSOR"
  | "INVALID_PAGE_TOKEN"
  | "INVALID_PLAYER_COUNT"
  | "INVALID_RULES"
  | "INVALID_SCRIPTED_DEAL"
  | "JOKER_NEEDS_PARTNER"
  | "LEADER_MUST_PLAY"
  | "LEAD_CARD_REQUIRED"
  | "MALFORMED_REQUEST"
  | "METHOD_NOT_ALLOWED"
  | "MUST_GIVE_BEST"
  | "MUST_GIVE_WORST"
  | "NOT_ALLOWED"
  | "NOT_A_PERSON"
  | "NOT_A_SET"
  | "NOT_YOUR_TURN"
  | "OVERLOADED"
  | "PROVIDER_UNAVAILABLE"
  | "RANK_TOO_LOW"
  | "RATE_LIMITED"
  | "REQUEST_ID_REUSED"
  | "REQUEST_TIMEOUT"
  | "ROUTE_NOT_FOUND"
  | "SEAT_TAKEN"
  | "SET_TOO_LARGE"
  | "SHUTTING_DOWN"
  | "STALE_TURN"
  | "STORE_UNAVAILABLE"
  | "SUIT_LOCKED"
  | "TOO_LARGE"
  | "TOO_MANY_SEAT_CHANGES"
  | "UNKNOWN_CARD"
  | "UNKNOWN_PRESET"
  | "UNKNOWN_QUEUE"
  | "WRONG_ACTION"
  | "WRONG_COUNT";

/** Seconds, such as "1.5s". */
export type Duration = `${number}s`;

/** A time in RFC 3339, which `Date.parse` reads. */
export type Timestamp = string;

/** How a call turned out: a `google.rpc.Status`. */
export interface Status {
  /** The gRPC code: 0 for success. */
  readonly code: number;
  /** What went wrong, in English. */
  readonly message: string;
  /** An ErrorInfo, and a RetryInfo where a retry helps. */
  readonly details: readonly {
    readonly "@type": string;
    readonly reason?: Reason;
    readonly domain?: string;
    readonly metadata?: Readonly<Record<string, string>>;
    readonly retryDelay?: Duration;
  }[];
}
