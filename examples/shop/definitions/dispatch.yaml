kind: flow
name: dispatch
spec:
  description: Picks the orders that have come in, and loads them on the van
  queue: dispatch
  keep: 1h
  steps:
    collect:
      activity: warehouse.collect
    pick:
      activity: warehouse.pick
      queue: warehouse
      after: [collect]
      forEach: "=steps.collect.output.orders"
      input: "=item"
    load:
      activity: warehouse.load
      after: [pick]
      input: { parcels: "=steps.pick.output", files: "=steps.collect.output.files" }
---
kind: rule
name: van
spec:
  description: A van leaves twice a minute
  group: warehouse
  schedule: { type: continuous, every: 30s }
  overlap: skip # two runs would collect the same orders
  task: { flow: dispatch }
