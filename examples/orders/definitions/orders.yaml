kind: profile
name: orders
spec:
  receive:
    channel: sftp
    host: 127.0.0.1
    port: 7422
    user: partner
    hostKey: SHA256:AAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAA
    privateKey: { secret: partner-key }
    directory: outbox
    pattern: '(?i).*\.csv'
    interval: 1s
    settle: 1s
  parse:
    format: csv
    decimal: ","
    columns:
      [
        OrderNo,
        Customer,
        { name: Date, type: date },
        Article,
        { name: Qty, type: number },
        { name: Price, type: number },
      ]
    groupBy: OrderNo
  map:
    fields:
      id: OrderNo
      customer: Customer
      orderedOn: Date
      lines: { each: lines, fields: { sku: Article, quantity: Qty, price: Price } }
  deliver:
    - { channel: http, url: "http://127.0.0.1:7480/orders", per: record }
  backup: { index: true }
  # So that you soon see a job break. Without this line, it is tried for about a day.
  retry: { attempts: 2, initialDelay: 1s }
---
kind: service
name: api
spec:
  title: A stand-in for your order API
  launcher: api.mjs
  args: ["7480"]
