# Put DISCORD_TOKEN=... in a file named .env beside this one, then: docker compose up -d
name: tagscene

services:
  tagscene:
    build: .
    # So that the same command also upgrades, after a new download.
    pull_policy: build
    env_file: .env
    restart: unless-stopped
    # The commands in hand get 20 seconds, and a backup may be under way.
    stop_grace_period: 1m
    volumes:
      - data:/data
    logging:
      driver: local

volumes:
  data:
    name: tagscene
