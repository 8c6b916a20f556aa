"""The transports: gRPC, the WebSocket, REST, SSE, Connect and gRPC-Web, all built from one method table."""
