import { type Fields, isFields, ownField } from "@millrace/sdk/json";
import { Plus } from "lucide";
import type { VNode } from "preact";
import { useEffect, useState } from "preact/hooks";
import type { PanelProps } from "../../../definitions/panels.tsx";
import { useForm } from "../../../forms/form-context.ts";
import { Group, Labelled } from "../../../forms/labelled.tsx";
import { Properties } from "../../../forms/object-input.tsx";
import { resolve, withField } from "../../../forms/schema.ts";
import { Button } from "../../../parts/buttons.tsx";
import { useMay } from "../../../shell/me.ts";
import { useRoute } from "../../../shell/route.ts";
import { boxesOf } from "../graph/boxes.ts";
import { canDraw, Graph } from "../graph/graph.tsx";
import { freeName, withStepRenamed } from "./step-edits.ts";
import { t } from "./texts.ts";

const ORDER = [
  "activity",
  "flow",
  "when",
  "forEach",
  "after",
  "input",
  "concurrency",
  "queue",
  "context",
  "priority",
  "timeout",
  "retry",
];

/** The step is renamed once the name is whole, since what is typed on the way may be another's. */
function StepName({ name, steps, onName }: { name: string; steps: Fields; onName(name: string): void }): VNode {
  const [typed, setTyped] = useState(name);
  const faultOf = (text: string): string | undefined =>
    text !== name && Object.hasOwn(steps, text) ? t.nameTaken : undefined;
  useEffect(() => setTyped(name), [name]);
  const field = {
    schema: {},
    path: ["name of a step"],
    label: t.stepName,
    required: true,
    value: typed,
    onChange() {},
  };
  return (
    <Labelled field={field} fault={faultOf(typed)}>
      {(control) => (
        <input
          {...control}
          ref={(element) => element?.setCustomValidity(faultOf(typed) ?? "")}
          required
          spellcheck={false}
          value={typed}
          onInput={({ currentTarget }) => setTyped(currentTarget.value)}
          onChange={({ currentTarget: { value } }) => value && !faultOf(value) && onName(value)}
        />
      )}
    </Labelled>
  );
}

/** The graph of the draft, and the form of one step at a time. */
export function StepsPanel({ spec, onChange }: PanelProps): VNode {
  const { root, faults } = useForm();
  const administers = useMay("administer");
  const steps = isFields(spec.steps) ? spec.steps : {};
  const names = Object.keys(steps);
  const [picked, setPicked] = useState(useRoute().query.step);
  // The form of a step is made anew for another step, but not for another name: that would lose the focus.
  const [turn, setTurn] = useState(0);
  const name = names.find((each) => each === picked) ?? names[0];
  const faulty = faults.flatMap(({ field }) => /^steps\.([^.]+)/.exec(field)?.[1] ?? []);
  const boxes = boxesOf(steps).map((box) => ({ ...box, faulty: faulty.includes(box.name) }));
  const schema = resolve(resolve(ownField(root.properties, "steps"), root).additionalProperties, root);
  const setSteps = (changed: Fields): void => onChange({ ...spec, steps: changed });

  function pick(step?: string): void {
    setPicked(step);
    setTurn(turn + 1);
  }
  useEffect(() => {
    if (faulty[0] && !faulty.includes(name ?? "")) pick(faulty[0]);
  }, [faulty.join()]);

  function add(): void {
    const added = freeName(steps);
    setSteps({ ...steps, [added]: { after: name === undefined ? [] : [name] } });
    pick(added);
  }
  function rename(to?: string): void {
    setSteps(withStepRenamed(steps, name as string, to));
    if (to === undefined) pick();
    else setPicked(to);
  }

  const group = { schema: {}, label: "", required: true, value: steps, onChange() {} };
  const step = name === undefined ? undefined : ownField(steps, name);
  return (
    <div class="stack steps-panel">
      <Group field={{ ...group, path: ["steps"] }}>
        <Graph boxes={boxes} current={name} hrefOf={() => location.hash} onPick={pick} />
      </Group>
      <div class="filters">
        {!canDraw(boxes) && (
          <select aria-label={t.stepShown} value={name} onChange={({ currentTarget }) => pick(currentTarget.value)}>
            {names.map((each) => (
              <option key={each}>{each}</option>
            ))}
          </select>
        )}
        {name !== undefined && <StepName name={name} steps={steps} onName={rename} />}
        {administers && (
          <div class="buttons">
            {name !== undefined && <Button label={t.removeStep} onClick={() => rename()} />}
            <Button label={t.addStep} icon={Plus} onClick={add} />
          </div>
        )}
      </div>
      {name !== undefined && (
        <Group key={turn} field={{ ...group, path: ["steps", { key: name }] }}>
          <Properties
            schema={schema}
            path={["steps", { key: name }]}
            only={[...new Set([...ORDER, ...Object.keys({ ...schema.properties, ...Object(step) })])]}
            value={step}
            onChange={(changed) => setSteps(withField(steps, name, changed))}
          />
        </Group>
      )}
    </div>
  );
}
