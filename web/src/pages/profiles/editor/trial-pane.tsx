import type { Trial } from "@millrace/sdk/api";
import { stringifyJson } from "@millrace/sdk/json";
import type { VNode } from "preact";
import { useEffect, useId, useRef, useState } from "preact/hooks";
import type { Api } from "../../../api/client.ts";
import { formatSize } from "../../../i18n/format.ts";
import { useAction } from "../../../live/use-action.ts";
import { usePreview } from "../../../live/use-preview.ts";
import { Button } from "../../../parts/buttons.tsx";
import { Card } from "../../../parts/card.tsx";
import { Failure } from "../../../parts/failure.tsx";
import { useMay } from "../../../shell/me.ts";
import { NEW, useRoute } from "../../../shell/route.ts";
import { backupAsSample, type Sample, sampleOf, triedPart, tryOut, typedSample } from "./sample.ts";
import { t } from "./texts.ts";
import { TrialResult } from "./trial-result.tsx";

function SampleInput({
  profile,
  sample,
  onSample,
}: {
  profile: string;
  sample: Sample;
  onSample(sample: Sample): void;
}): VNode {
  const loading = useAction();
  const picker = useRef<HTMLInputElement>(null);
  const notes = useId();
  const job = useRoute().query.sample;
  const load = (read: (api: Api) => Promise<Sample>): void => void loading.run((api) => read(api).then(onSample));
  useEffect(() => void (job && load((api) => backupAsSample(api, profile, job))), [job]);

  function pick(input: HTMLInputElement): void {
    const [file] = input.files ?? [];
    if (file) load(() => sampleOf(file, file.name));
    input.value = "";
  }

  const buttons = (
    <div class="buttons">
      {profile !== NEW && (
        <Button
          label={t.newestBackup}
          busy={loading.busy}
          onClick={() => load((api) => backupAsSample(api, profile))}
        />
      )}
      <Button label={t.openFile} asks onClick={() => picker.current?.click()} />
      <input ref={picker} type="file" hidden onChange={(event) => pick(event.currentTarget)} />
    </div>
  );
  return (
    <Card title={t.sample} aside={buttons}>
      <Failure error={loading.error} />
      <div class="padded field">
        <textarea
          aria-label={t.sample}
          aria-describedby={notes}
          rows={6}
          wrap="off"
          spellcheck={false}
          placeholder={sample.text === undefined ? t.notText : t.pasteHere}
          value={sample.text ?? ""}
          onInput={(event) => onSample(typedSample(event.currentTarget.value))}
        />
        <small id={notes} class="quiet">
          {sample.source && `${sample.source}, ${formatSize(sample.bytes.size)}. `}
          {t.harmless}
        </small>
      </div>
    </Card>
  );
}

/** A sample, and what the profile makes of it: an admin's draft as it is typed, and for an operator the saved one. */
export function TrialPane({ name, spec }: { name: string; spec: unknown }): VNode {
  const administers = useMay("administer");
  const [{ sample, edition }, setSample] = useState({ sample: typedSample(""), edition: 0 });
  const draft = triedPart(spec);
  const key = sample.bytes.size > 0 ? `${edition} ${stringifyJson(draft)}` : undefined;
  const turns = useRef({ key, last: Promise.resolve() as Promise<unknown> });
  turns.current.key = key;

  // A trial may wait long for a thread, and a few of them at once would take all of the browser's connections.
  function inTurn(api: Api): Promise<Trial | undefined> {
    const run = async () =>
      turns.current.key === key
        ? tryOut(api, name === NEW ? "draft" : name, sample, administers ? draft : undefined)
        : undefined;
    const trial = turns.current.last.then(run, run);
    turns.current.last = trial;
    return trial;
  }

  const trial = usePreview(key, inTurn);
  return (
    <div class="stack trial">
      <SampleInput profile={name} sample={sample} onSample={(sample) => setSample({ sample, edition: edition + 1 })} />
      <TrialResult of={trial} name={name} />
    </div>
  );
}
