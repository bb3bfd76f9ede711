import type { FilesPreview as Preview } from "@millrace/sdk/api";
import { isFields } from "@millrace/sdk/json";
import type { VNode } from "preact";
import { useContext } from "preact/hooks";
import type { PanelProps } from "../../../definitions/panels.tsx";
import { formatSize } from "../../../i18n/format.ts";
import { usePreview } from "../../../live/use-preview.ts";
import { Scrolling } from "../../../parts/scrolling.tsx";
import { useMay } from "../../../shell/me.ts";
import { FILE_STATES, groupsText, t } from "../files-texts.ts";
import { PreviewBox } from "./preview-box.tsx";
import { SavedRule } from "./schedule-preview.tsx";

const LOOK_EVERY = 5000;
const MOST_FILES = 100;
const MOST_AWAITED = 5;
const TONES = { ready: "succeeded", waiting: "queued", faulty: "broken", processed: "cancelled" };

function Matches({ found: { files, sets, awaited, truncated } }: { found: Preview }): VNode {
  return (
    <>
      <p aria-live="polite">
        <strong>{t.setCount(sets.length)}</strong> <span class="quiet">{t.fileCount(files.length)}</span>
      </p>
      {awaited.slice(0, MOST_AWAITED).map((sentence) => (
        <p key={sentence} class="notice queued">
          {sentence}
        </p>
      ))}
      {files.length > 0 && (
        <Scrolling class="preview-list">
          <ul class="matches">
            {files.slice(0, MOST_FILES).map(({ path, name, size, groups, state, reason }) => (
              <li key={path}>
                <span title={path}>
                  {name}{" "}
                  <small class="quiet below">
                    {[formatSize(size), groupsText(groups), reason].filter(Boolean).join(" · ")}
                  </small>
                </span>
                <span class={`badge ${TONES[state]}`}>{FILE_STATES[state]}</span>
              </li>
            ))}
          </ul>
        </Scrolling>
      )}
      {(truncated || files.length > MOST_FILES || awaited.length > MOST_AWAITED) && <p class="quiet">{t.onlyFirst}</p>}
    </>
  );
}

/** What the draft's `files` would find now. Only an admin may look into the node's folders. */
export function FilesPreview({ spec: { files, timeZone } }: PanelProps): VNode | null {
  const wanted = useMay("administer") && isFields(files);
  const paths = isFields(files) && Array.isArray(files.paths) ? files.paths : [];
  const filledIn = paths.length > 0 && paths.every((path) => Object(path).directory);
  const request = { files, timeZone, rule: useContext(SavedRule)?.name };
  const preview = usePreview(
    wanted && filledIn ? JSON.stringify(request) : undefined,
    (api) => api.send<Preview>("POST", "/files/preview", request),
    LOOK_EVERY,
  );
  if (!wanted) return null;
  return (
    <PreviewBox title={t.matching} of={preview} unasked={!filledIn && t.fillInFolder}>
      {preview.value && <Matches found={preview.value} />}
    </PreviewBox>
  );
}
