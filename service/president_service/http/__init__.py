"""An HTTP/1.1 and WebSocket server, which bounds all that a client can make it hold or wait for."""
