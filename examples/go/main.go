// Plays a whole game against two bots, through a client that is generated from the OpenAPI document.
// It long-polls for its turn, and does not retry.
package main

import (
	"context"
	"errors"
	"fmt"
	"log"
	"os"

	"example.com/player/president"
)

func main() {
	config := president.NewConfiguration()
	config.Servers = president.ServerConfigurations{{URL: os.Args[1]}}
	games := president.NewAPIClient(config).GameServiceAPI

	bot := president.PlayerToSeat{Bot: president.PtrString("BOT_LEVEL_HEURISTIC")}
	created, _, err := games.CreateGame(context.Background()).CreateGameRequest(president.CreateGameRequest{
		Players:   []president.PlayerToSeat{{Name: president.PtrString("Ada")}, bot, bot},
		DealCount: president.PtrInt32(1),
		BotDelay:  president.PtrString("0s"),
	}).Execute()
	check(err)
	asAda := context.WithValue(context.Background(), president.ContextAccessToken, created.Credentials[0].Token)
	id := created.Game.GameId
	fmt.Println("game", id)

	for sequence := int32(0); ; {
		page, _, err := games.ListEvents(asAda, id).AfterSequence(sequence).Wait("25s").IncludeGame(true).Execute()
		check(err)
		sequence += int32(len(page.Events))
		if game := page.Game; game != nil && game.Status != "GAME_STATUS_PLAYING" {
			for _, player := range game.Players {
				fmt.Printf("%s: %d points\n", player.Name, player.Points)
			}
			return
		} else if game != nil && len(game.You.Choices) > 0 {
			request := president.MakeMoveRequest{TurnNumber: game.Turn.Number, Move: firstMove(game.You.Choices[0])}
			_, _, err = games.MakeMove(asAda, id).MakeMoveRequest(request).Execute()
			check(err)
		}
	}
}

// A choice is all of Required, plus any Pick cards of Pool.
func firstMove(choice president.Choice) president.Move {
	cards := append(choice.Required, choice.Pool[:choice.Pick]...)
	return president.Move{Action: &choice.Action, Cards: cards, JokerAs: choice.JokerAs}
}

func check(err error) {
	var refusal *president.GenericOpenAPIError
	if errors.As(err, &refusal) {
		log.Fatal(string(refusal.Body()))
	} else if err != nil {
		log.Fatal(err)
	}
}
