import type { RunView } from "@millrace/sdk/api";
import { Play } from "lucide";
import type { VNode } from "preact";
import { DialogButton } from "../../parts/buttons.tsx";
import { lazy } from "../../parts/lazy.tsx";
import { t } from "./texts.ts";

const StartDialog = lazy(() => import("./start-dialog.tsx"));

/** With `like`, it offers the next revision of that run. */
export function StartButton({ flow, like, inRow }: { flow: string; like?: RunView; inRow?: boolean }): VNode {
  const prominent = !inRow && !like;
  return (
    <DialogButton
      label={like ? t.newRevision : t.start}
      of={inRow ? flow : undefined}
      icon={prominent ? Play : undefined}
      primary={prominent}
      dialog={(close) => <StartDialog name={flow} like={like} onClose={close} />}
    />
  );
}
