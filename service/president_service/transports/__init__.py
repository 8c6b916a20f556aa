"""The transports: gRPC, REST, SSE, Connect and gRPC-Web, all built from one method table."""
