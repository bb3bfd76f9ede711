kind: calendar
name: bank-holidays
spec: { country: DE }
---
kind: rule
name: month-end
spec:
  timeZone: Europe/Berlin
  calendars: [bank-holidays]
  # It looks every five minutes of the month's last working day.
  schedule: { type: monthly, businessDays: [-1], from: "06:00", to: "22:00", repeat: 5m }
  files:
    paths:
      - directory: inbox
        pattern: '(?<day>\d{8})_[a-z]{2}\.txt'
        count: 3
        semaphore: _sem
    group: true
    expectBy: "18:00"
    after: { copyTo: archive, delete: true }
  task: { flow: closing, batch: { key: "=day" } }
---
kind: flow
name: closing
spec:
  parameters: { files: { type: array }, day: { type: string } }
  confirm: true
  steps:
    load: { activity: bank.load, forEach: "=parameters.files", input: { file: "=item" } }
    check: { activity: bank.check, after: [load], input: { day: "=parameters.day", loaded: "=steps.load.output" } }
    report:
      flow: reports
      after: [check]
      when: "=steps.check.output.rows > 0"
      input: { day: "=parameters.day", rows: "=steps.check.output.rows" }
---
kind: flow
name: reports
spec:
  parameters: { day: { type: string }, rows: { type: number } }
  steps:
    write: { activity: bank.report, input: { day: "=parameters.day", rows: "=parameters.rows" } }
