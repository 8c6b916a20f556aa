# Two replicas, Valkey and a proxy on one machine. See docs/deploy.md.
name: president

x-service: &service
  restart: unless-stopped
  security_opt: ["no-new-privileges:true"]
  logging:
    driver: local # Unlike the default, it rotates.

x-replica: &replica
  <<: *service
  build: ../..
  environment:
    PRESIDENT_API_KEY: ${PRESIDENT_API_KEY:?set it to a long random string}
    PRESIDENT_PUBLIC: ${PRESIDENT_PUBLIC:-false}
    PRESIDENT_JWKS_URL: ${PRESIDENT_JWKS_URL:-}
    PRESIDENT_JWT_SECRET: ${PRESIDENT_JWT_SECRET:-}
    PRESIDENT_JWT_ISSUER: ${PRESIDENT_JWT_ISSUER:-}
    PRESIDENT_JWT_AUDIENCE: ${PRESIDENT_JWT_AUDIENCE:-}
    PRESIDENT_CORS_ORIGIN: ${PRESIDENT_CORS_ORIGIN:-}
    PRESIDENT_REDIS_URL: redis://valkey:6379?scrub_aof=true
    # Docker gives the proxy an address in these ranges. Replicas publish no port, so no client connects directly.
    PRESIDENT_TRUSTED_PROXY: 10.0.0.0/8,172.16.0.0/12,192.168.0.0/16
    # Long enough for the proxy's next health check.
    PRESIDENT_DRAIN_DELAY: 2s
  # The drain delay, and then up to 15 s to finish calls and exit.
  stop_grace_period: 20s
  read_only: true
  tmpfs: [/tmp]
  cap_drop: [ALL]
  networks: [front, store]
  depends_on:
    valkey:
      condition: service_healthy

services:
  replica-1: *replica
  replica-2: *replica

  valkey:
    <<: *service
    image: valkey/valkey:9.1.2-alpine
    # At its limit, Valkey must refuse writes: eviction could delete half a game.
    # It takes no snapshots, since an erased name would stay in them.
    command: >-
      valkey-server --appendonly yes --appendfsync always --save ""
      --maxmemory ${VALKEY_MAXMEMORY:-1gb} --maxmemory-policy noeviction
    healthcheck:
      # Require PONG: while it loads its file, Valkey answers with an error.
      test: [CMD-SHELL, valkey-cli ping | grep -q PONG]
      interval: 2s
      start_period: 60s
    volumes: ["games:/data"]
    networks: [store]

  proxy:
    <<: *service
    image: caddy:2.11.2-alpine
    environment:
      PROXY_SITE: ${PROXY_SITE:-:80}
      HTTP_REPLICAS: replica-1:8080 replica-2:8080
      GRPC_REPLICAS: replica-1:50051 replica-2:50051
    ports:
      - ${PROXY_HTTP:-127.0.0.1:8080}:80
      - ${PROXY_HTTPS:-127.0.0.1:8443}:443
    sysctls:
      # Drops a client that acknowledges nothing for 13 s, and not 15 minutes. A replica can ping only WebSockets
      # through the proxy, so this is how it learns that another stream's client has gone.
      net.ipv4.tcp_retries2: 5
    working_dir: /etc/caddy
    volumes:
      - ./Caddyfile:/etc/caddy/Caddyfile:ro
      - ./empty-grpc-message.bin:/etc/caddy/empty-grpc-message.bin:ro
      - certificates:/data
    networks: [front]
    depends_on:
      replica-1:
        condition: service_healthy
      replica-2:
        condition: service_healthy

networks:
  front:
  store:
    internal: true

volumes:
  games:
  certificates:
