// The fields that a player needs. Add others from the API reference, under their JSON names.
// Unity's JsonUtility never leaves an object null, so each has a value that shows that it was not sent.

using System;
using System.Linq;

namespace President
{
    [Serializable] public class Created { public Game game = new(); public Credential[] credentials = { }; }
    [Serializable] public class Credential { public string token = ""; }
    [Serializable] public class Seat { public string name = ""; public int points; }
    [Serializable] public class Turn { public int number; }
    [Serializable] public class You { public string[] hand = { }; public Choice[] choices = { }; }
    [Serializable] public class Event { public int sequence; }
    [Serializable] public class MoveStatus { public Status status = new(); }

    [Serializable]
    public class Game
    {
        public string gameId = "";
        public int sequence;
        public Seat[] players = { };
        public Turn turn = new();
        public You you = new();
    }

    [Serializable]
    public class Update
    {
        public Event[] events = { };
        public string commitId = "";
        public Game game = new();
        public MoveStatus moveStatus = new();
        public Status end = new();
    }

    [Serializable]
    public class Status
    {
        public int code = -1;
        public string message = "";

        public bool WasSent => code >= 0;
        public bool IsError => code > 0;
        public bool WillPass => code is 8 or 14; // RESOURCE_EXHAUSTED and UNAVAILABLE.
    }

    [Serializable]
    public class Move
    {
        public string action = "";
        public string[] cards = { }, jokerAs = { };
        public int[] positions = { };
    }

    /// All of `required`, plus any `pick` cards of `pool`.
    [Serializable]
    public class Choice
    {
        public string action = "";
        public string[] required = { }, pool = { }, jokerAs = { };
        public int pick;

        public Move FirstMove() => action == "MOVE_ACTION_DRAW"
            ? new Move { action = action, positions = Enumerable.Range(0, pick).ToArray() }
            : new Move { action = action, cards = required.Concat(pool.Take(pick)).ToArray(), jokerAs = jokerAs };
    }

    public static class Json
    {
#if UNITY_5_3_OR_NEWER
        public static T Read<T>(string text) => UnityEngine.JsonUtility.FromJson<T>(text);
        public static string Write<T>(T value) => UnityEngine.JsonUtility.ToJson(value);
#else
        static readonly System.Text.Json.JsonSerializerOptions Fields = new() { IncludeFields = true };
        public static T Read<T>(string text) => System.Text.Json.JsonSerializer.Deserialize<T>(text, Fields);
        public static string Write<T>(T value) => System.Text.Json.JsonSerializer.Serialize(value, Fields);
#endif
    }
}
