kind: queue
name: invoices
spec:
  activity: shop.invoice # the only activity it takes, and so the default queue for its jobs
  threads: { min: 0, max: 4 }
  retry: { attempts: 5, initialDelay: 10s, factor: 2, maxDelay: 10m }
  timeout: 30s
  keep: 30d
