trunkline:
  migrate: false
  queues:
    invoices:
      max-attempts: 8
      backoff: { min: 30s, max: 30m }
      rate-limit: { count: 100, period: 1s }
      worker: { concurrency: 8, timeout: 5m }
    page-views:
      max-attempts: 3
  schedules:
    weekly-report:
      cron: 0 3 * * MON
      zone: Europe/London
      queue: reports
      body: '{"days": 7}'

spring:
  main.banner-mode: off
  jackson.property-naming-strategy: SNAKE_CASE
  jpa.hibernate.ddl-auto: create-only
management:
  tracing.sampling.probability: 1.0
