# A made-up bakery sends its orders as CSV files.
kind: service
name: bakery
spec:
  title: { en: Ordering bakery, cs: Objednávající pekárna, sk: Objednávajúca pekáreň }
  description:
    en: Stands in for a partner, and drops a file of orders into exchange/in
    cs: Zastupuje partnera a ukládá soubor objednávek do exchange/in
    sk: Zastupuje partnera a ukladá súbor objednávok do exchange/in
  activity: bakery.order
  every: 10s
---
# Each file is backed up, and becomes a JSON file of orders with their lines.
kind: profile
name: orders
spec:
  description: The bakery's orders, from CSV to JSON
  receive: { channel: folder, directory: exchange/in, pattern: '.*\.csv' }
  parse:
    format: csv
    columns: [OrderNo, Branch, Sku, { name: Qty, type: number }, { name: Price, type: number }]
    groupBy: OrderNo
  map:
    fields:
      orderId: OrderNo
      branch: Branch
      total: "=$round($sum(lines.(Qty * Price)), 2)"
      items: { each: lines, fields: { sku: Sku, quantity: Qty } }
  format: { format: json, indent: 2 }
  deliver:
    - { channel: folder, directory: exchange/out, name: "{stem}-{jobId}.json" }
  onRecordError: reject # a faulty order is set aside, and the others go on
  backup: { days: 1, index: true }
  throttle: "on"
  queue: imports
