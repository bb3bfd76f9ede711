kind: queue
name: invoices
spec:
  activity: shop.invoice # the only activity it takes, and so the default queue for its jobs
  threads: { min: 0, max: 4 }
  retry: { attempts: 5, initialDelay: 10s, factor: 2, maxDelay: 10m }
  timeout: 30s
  keep: 30d
---
kind: queue
name: imports
spec:
  keep: 1h
---
kind: queue
name: warehouse
spec:
  activity: warehouse.pick
  threads: { min: 0, max: 3 }
  retry: { attempts: 3, initialDelay: 2s }
  keep: 1h
---
kind: queue
name: dispatch
spec:
  keep: 1h
