trunkline:
  queues:
    backfills:
      lease: 4s # how soon a backfill comes back after a crash; short, so that the tour is
      max-attempts: 8
      backoff: { min: 30s, max: 30m }

spring.main.banner-mode: off
logging.level.root: warn
