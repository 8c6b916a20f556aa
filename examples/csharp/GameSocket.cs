using System;
using System.IO;
using System.Net.WebSockets;
using System.Text;
using System.Threading;
using System.Threading.Tasks;

namespace President
{
    /// One player's stream of a game. It resumes after a break, and sends again a move that may have been lost.
    public class GameSocket
    {
        static readonly TimeSpan Silence = TimeSpan.FromSeconds(45); // Three heartbeats.

        /// Each event once, in order.
        public event Action<Event> EventHappened;
        /// The newest view.
        public event Action<Game> GameChanged;
        public event Action<string> MoveRefused;
        public event Action<string> Reconnecting;

        readonly Uri address;
        readonly string token;
        readonly SemaphoreSlim sending = new(1);
        ClientWebSocket socket;
        int sequence, failures, movedInTurn;
        string commitId = "", unansweredMove;

        public GameSocket(string server, string gameId, string token)
        {
            address = new Uri($"ws{server.Substring("http".Length)}/v1/games/{gameId}:play");
            this.token = token;
        }

        /// Returns when the game is over. Throws InvalidOperationException for an error that will not pass.
        public async Task Run(CancellationToken stop = default)
        {
            var random = new Random();
            while (true)
            {
                try
                {
                    await Follow(stop);
                    return;
                }
                catch (Exception error) when (error is WebSocketException or IOException or OperationCanceledException)
                {
                    stop.ThrowIfCancellationRequested();
                    Reconnecting?.Invoke(error.Message);
                }
                var longest = Math.Min(0.25 * Math.Pow(2, failures++), 5);
                await Task.Delay(TimeSpan.FromSeconds(longest * (1 + random.NextDouble()) / 2), stop);
            }
        }

        /// A repeat is safe, since the move names its turn. So a failure needs no handling: the next socket sends it.
        public async Task Send(int turnNumber, Move move)
        {
            movedInTurn = turnNumber;
            unansweredMove = $"{{\"move\": {{\"turnNumber\": {turnNumber}, \"move\": {Json.Write(move)}}}}}";
            try
            {
                await Write(unansweredMove);
            }
            catch (Exception error) when (error is WebSocketException or InvalidOperationException) { }
        }

        async Task Follow(CancellationToken stop)
        {
            using var quiet = CancellationTokenSource.CreateLinkedTokenSource(stop);
            using var opened = new ClientWebSocket();
            quiet.CancelAfter(Silence);
            await opened.ConnectAsync(address, quiet.Token);
            var cursor = $"\"afterSequence\": {sequence}, \"afterCommitId\": \"{commitId}\"";
            socket = opened;
            await Write($"{{\"token\": \"{token}\", \"watch\": {{{cursor}, \"includeGame\": true}}}}");
            if (unansweredMove != null) await Write(unansweredMove);
            while (!Take(await Read(quiet.Token))) quiet.CancelAfter(Silence);
        }

        /// Returns whether the game is over.
        bool Take(Update update)
        {
            foreach (var happened in update.events)
            {
                (sequence, failures) = (happened.sequence, 0);
                EventHappened?.Invoke(happened);
            }
            if (update.commitId != "") commitId = update.commitId;
            if (update.game.gameId != "")
            {
                sequence = update.game.sequence; // Lower than before, after a `reset`.
                if (update.game.turn.number != movedInTurn) unansweredMove = null;
                GameChanged?.Invoke(update.game);
            }
            var (answer, end) = (update.moveStatus.status, update.end);
            if (answer.WillPass || end.WillPass) throw new IOException(answer.message + end.message);
            if (end.IsError) throw new InvalidOperationException(end.message);
            if (answer.IsError)
            {
                unansweredMove = null;
                MoveRefused?.Invoke(answer.message);
            }
            return end.WasSent;
        }

        async Task<Update> Read(CancellationToken stop)
        {
            using var message = new MemoryStream();
            var buffer = new byte[16 * 1024];
            while (true)
            {
                var part = await socket.ReceiveAsync(new ArraySegment<byte>(buffer), stop);
                if (part.MessageType == WebSocketMessageType.Close) throw new IOException("the socket was closed");
                message.Write(buffer, 0, part.Count);
                if (part.EndOfMessage) return Json.Read<Update>(Encoding.UTF8.GetString(message.ToArray()));
            }
        }

        async Task Write(string message)
        {
            await sending.WaitAsync();
            try
            {
                var bytes = new ArraySegment<byte>(Encoding.UTF8.GetBytes(message));
                if (socket != null) await socket.SendAsync(bytes, WebSocketMessageType.Text, true, default);
            }
            finally
            {
                sending.Release();
            }
        }
    }
}
