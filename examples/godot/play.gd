# Plays a whole game against two bots, on Godot 3. It knows no rules, and survives a restart of the server.
#
#     godot3-server --path examples/godot -s play.gd --url=http://localhost:8080 --preset=president
extends SceneTree

const OK_CODE = 0
const CODES_TO_RETRY = [8, 14] # RESOURCE_EXHAUSTED and UNAVAILABLE.
const SILENCE_SECONDS = 45.0 # Three heartbeats.
const BUFFER_KIB = 1024 # A long game's view may not fit in the default of 64.

var flags = {"url": "http://localhost:8080", "preset": "president", "deals": "1", "bot-delay": "0.1s"}
var game # The newest view.
var token
var sequence = 0
var socket
var failures = 0
var connect_in = INF # Seconds until the socket is given up, and a new one is opened.


func _initialize():
	randomize()
	for argument in OS.get_cmdline_args():
		var parts = argument.trim_prefix("--").split("=", true, 1)
		if parts.size() == 2:
			flags[parts[0]] = parts[1]
	call_deferred("create_game")


func _idle(delta):
	connect_in -= delta
	if connect_in <= 0:
		open_socket()
	if socket:
		socket.poll()


func create_game():
	var bot = {"bot": "BOT_LEVEL_HEURISTIC"}
	var body = {
		"preset": flags.preset,
		"players": [{"name": "Ada"}, bot, bot],
		"dealCount": int(flags.deals),
		"botDelay": flags["bot-delay"],
	}
	var http = HTTPRequest.new()
	root.add_child(http)
	http.connect("request_completed", self, "on_created")
	var headers = ["Content-Type: application/json"]
	if http.request(flags.url + "/v1/games", headers, true, HTTPClient.METHOD_POST, to_json(body)) != OK:
		fail("cannot call " + flags.url)


func on_created(result, status, _headers, body):
	if result != HTTPRequest.RESULT_SUCCESS:
		return fail("no answer from " + flags.url)
	if status != 200:
		return fail(body.get_string_from_utf8())
	var created = parse_json(body.get_string_from_utf8())
	game = created.game
	token = created.credentials[0].token
	print("game ", game.gameId)
	open_socket()


func open_socket():
	connect_in = SILENCE_SECONDS
	socket = WebSocketClient.new()
	socket.set_buffers(BUFFER_KIB, 1024, 64, 1024)
	socket.connect("connection_established", self, "on_open")
	socket.connect("data_received", self, "on_message")
	socket.connect("connection_closed", self, "reconnect_soon")
	socket.connect("connection_error", self, "reconnect_soon")
	if socket.connect_to_url("ws%s/v1/games/%s:play" % [flags.url.trim_prefix("http"), game.gameId]) != OK:
		reconnect_soon()


func reconnect_soon(_was_clean = false):
	socket.set_block_signals(true)
	connect_in = min(0.25 * pow(2, failures), 5) * rand_range(0.5, 1)
	failures += 1


func on_open(_protocol):
	send({"token": token, "watch": {"afterSequence": sequence, "includeGame": true}})


func on_message():
	var update = parse_json(socket.get_peer(1).get_packet().get_string_from_utf8())
	connect_in = SILENCE_SECONDS
	for event in update.events:
		sequence = event.sequence
		print(to_json(event))
	if update.has("end"):
		on_end(update.end)
	elif update.has("moveStatus"):
		on_move_status(update.moveStatus.status)
	elif update.has("game"):
		on_view(update.game)


# A new socket starts with a view too, so a move that was lost is sent again. Its turn number makes that safe.
func on_view(view):
	if view.sequence != game.sequence:
		failures = 0
	game = view
	sequence = game.sequence # Lower than before, after a `reset`.
	if game.you.choices:
		send({"move": {"turnNumber": game.turn.number, "move": move_from(game.you.choices[0])}})


func on_move_status(status):
	if status.code != OK_CODE:
		printerr(status.message)
	if int(status.code) in CODES_TO_RETRY:
		reconnect_soon()


func on_end(status):
	if int(status.code) in CODES_TO_RETRY:
		reconnect_soon()
	elif status.code != OK_CODE:
		fail(status.message)
	else:
		for player in game.players:
			print("%s: %d points" % [player.name, player.points])
		quit()


func move_from(choice):
	if choice.action == "MOVE_ACTION_DRAW":
		return {"action": choice.action, "positions": range(choice.pick)}
	var cards = choice.required.duplicate()
	for index in range(choice.pick):
		cards.append(choice.pool[index])
	return {"action": choice.action, "cards": cards, "jokerAs": choice.jokerAs}


func send(message):
	socket.get_peer(1).set_write_mode(WebSocketPeer.WRITE_MODE_TEXT)
	socket.get_peer(1).put_packet(to_json(message).to_utf8())


func fail(message):
	printerr(message)
	quit(1)
