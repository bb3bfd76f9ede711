kind: settings
name: settings
spec:
  variables: { inbox: inbox, archive: archive }
---
kind: rule
name: statements
spec:
  schedule: { type: continuous, every: 1s }
  files:
    paths:
      - directory: ${inbox}/bank
        pattern: '(?<day>\d{8})_(?:[a-z]{2})\.txt'
        count: 3
        semaphore: _sem
    group: true
    after: { copyTo: "${archive}/bank", delete: true }
  task: { flow: nightly, batch: { key: "=day" } }
---
kind: flow
name: nightly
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
