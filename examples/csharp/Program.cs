// Plays a whole game against two bots, and knows no rules.
//
//     dotnet run --project examples/csharp -- http://localhost:8080 presidentin_koira

using System;
using System.Net.Http;
using System.Text;
using System.Threading.Tasks;
using President;

var (server, preset) = (args.Length > 0 ? args[0] : "http://localhost:8080", args.Length > 1 ? args[1] : "president");
try
{
    var created = await CreateGame();
    Console.WriteLine($"game {created.game.gameId}");
    var (socket, latest, answered) = (new GameSocket(server, created.game.gameId, created.credentials[0].token), created.game, 0);
    socket.EventHappened += happened => Console.WriteLine($"event {happened.sequence}");
    socket.MoveRefused += Console.Error.WriteLine;
    socket.Reconnecting += Complain;
    socket.GameChanged += async game =>
    {
        var isNewTurn = game.turn.number != answered || game.sequence < latest.sequence;
        latest = game;
        if (isNewTurn && game.you.choices.Length > 0) await socket.Send(answered = game.turn.number, game.you.choices[0].FirstMove());
    };
    await socket.Run();
    foreach (var player in latest.players) Console.WriteLine($"{player.name}: {player.points} points");
    return 0;
}
catch (InvalidOperationException refusal)
{
    Console.Error.WriteLine(refusal.Message);
    return 1;
}

// Every attempt has the same request id, so that a lost answer does not make a second game.
async Task<Created> CreateGame()
{
    const string bot = "{\"bot\": \"BOT_LEVEL_HEURISTIC\"}";
    var body = $"{{\"preset\": \"{preset}\", \"players\": [{{\"name\": \"Ada\"}}, {bot}, {bot}], \"dealCount\": 1, "
        + $"\"botDelay\": \"0.02s\", \"requestId\": \"{Guid.NewGuid()}\"}}";
    using var http = new HttpClient { Timeout = TimeSpan.FromSeconds(10) };
    for (var delay = 250; ; delay = Math.Min(2 * delay, 5000))
    {
        try
        {
            var response = await http.PostAsync($"{server}/v1/games", new StringContent(body, Encoding.UTF8, "application/json"));
            var text = await response.Content.ReadAsStringAsync();
            if (response.IsSuccessStatusCode) return Json.Read<Created>(text);
            if ((int)response.StatusCode is not (429 or >= 502)) throw new InvalidOperationException(text);
            Complain(text);
        }
        catch (Exception error) when (error is HttpRequestException or TaskCanceledException)
        {
            Complain(error.Message);
        }
        await Task.Delay(delay);
    }
}

static void Complain(string problem) => Console.Error.WriteLine($"{problem}; trying again");
