kind: settings
spec:
  smtp: { host: 127.0.0.1, port: 1025, from: Renewals <renewals@example.com> }
  # A policy is found on 32 mornings, and its key must outlast them.
  keepIdempotencyKeys: 90d
---
kind: queue
name: reminders
spec:
  activity: renewals.remind
  keep: 1d
---
kind: rule
name: renewals
spec:
  timeZone: Europe/Berlin
  schedule: { type: daily, from: "07:00" }
  task: { activity: renewals.find, input: { today: "=cycleDate" } }
  expectSuccessEvery: 2d
